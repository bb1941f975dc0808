"""What a narrator needs to know of the story so far. Nothing here is from the future."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from inner_life.storage.life.events import Event
from inner_life.storage.life.folders import LifeFolders
from inner_life.storage.life.window import past_events

_RECENT_DAYS = 3
_CAST_DAYS = 30
_MOST_EMPTY_DAYS = 7


class WrittenDay(NamedTuple):
    day: date
    summary: str
    events: list[Event]


class History(NamedTuple):
    since: datetime | None
    """The time of the last event that has happened."""
    empty_days: list[date]
    """The latest few days after that one, up to today."""
    recent: list[WrittenDay]
    """Oldest first."""
    cast: dict[str, Event]
    """What last happened with each person, the latest first."""

    def hiding(self, is_hidden: Callable[[str], bool]) -> "History":
        """Return the history without each feeling, thought and action of its recent days that `is_hidden`."""
        recent = [day._replace(events=[event.hiding(is_hidden) for event in day.events]) for day in self.recent]
        return self._replace(recent=recent)


def read_history(life: LifeFolders) -> History:
    written = _latest_written_days(life)
    events = sorted((event for day in written for event in day.events), key=lambda event: event.time)
    cast: dict[str, Event] = {}
    for event in reversed(events):
        for name in event.actors:
            cast.setdefault(name, event)

    today = life.clock.today()
    since = life.clock.local(events[-1].time) if events else None
    missed = min((today - since.date()).days, _MOST_EMPTY_DAYS) if since else 1
    empty_days = [today - timedelta(days=back) for back in reversed(range(missed))]
    return History(since=since, empty_days=empty_days, recent=list(reversed(written[:_RECENT_DAYS])), cast=cast)


def _latest_written_days(life: LifeFolders) -> list[WrittenDay]:
    """Return the latest days that have a past event or a summary, newest first."""
    now, horizon = life.clock.instant(), life.horizon()
    written: dict[date, WrittenDay] = {}
    for day in life.read(life.back_from(life.clock.today() + timedelta(days=1))):
        if len(written) == _CAST_DAYS and day.day not in written:
            break
        events = past_events([day], horizon)
        summary = day.summary if day.begins <= now else ""
        if other := written.get(day.day):  # The same day, in a folder that spells it another way.
            summary = other.summary or summary
            events += other.events
        if events or summary:
            written[day.day] = WrittenDay(day.day, summary, events)
    return list(written.values())
