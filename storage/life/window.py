"""What the character knows of its life just now."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from inner_life.storage.life.events import IMPORTANT, Event, LifeDay
from inner_life.storage.life.folders import LifeFolders
from inner_life.storage.problems import Problem, Refusal

# An event is sometimes filed under an earlier day than its own.
LOOK_BACK = timedelta(days=31)
_OLDER_SUMMARIES_TRIED = 7
_STAYS_IN_MIND = timedelta(days=30)


class Window(NamedTuple):
    events: list[Event]
    summary: str
    summary_day: date | None
    intentions: list[Event]
    """Plans, and events whose reaction holds an action, that are neither done nor followed. Oldest first."""
    important: list[Event]
    """The last 30 days' events of importance 4, oldest first."""
    removed: list[Event]
    latest: datetime | None
    """The time of the last event that has happened, if that was within about a month."""
    problems: list[Problem]

    def hiding(self, is_hidden: Callable[[str], bool]) -> "Window":
        """Return the window without each feeling, thought and action that `is_hidden`."""
        return self._replace(
            events=[event.hiding(is_hidden) for event in self.events],
            intentions=[event for event in self.intentions if not is_hidden(event.react["action"])],
        )


def past_events(days: Iterable[LifeDay], horizon: datetime) -> list[Event]:
    """Return the events that have happened, oldest first."""
    events = [event for day in days for event in day.events if event.time <= horizon]
    return sorted(events, key=lambda event: event.time)


def past_events_and_plans(days: list[LifeDay], horizon: datetime) -> list[Event]:
    """Return the events that have happened and the plans that have been made, oldest first."""
    plans = [plan for day in days for plan in day.plans if plan.time <= horizon]
    return sorted(plans + past_events(days, horizon), key=lambda event: event.time)


def past_flaws(days: list[LifeDay], horizon: datetime) -> list[Problem]:
    """Return why events were skipped, the newest day's first. A future event's flaw would give that event away."""
    return [flaw.problem for day in reversed(days) for flaw in day.flaws if not flaw.time or flaw.time <= horizon]


def empty_window(*problems: Problem) -> Window:
    return Window(
        events=[],
        summary="",
        summary_day=None,
        intentions=[],
        important=[],
        removed=[],
        latest=None,
        problems=list(problems),
    )


def read_window(life: LifeFolders, hours: float) -> Window:
    """Read the events of the last `hours`, and what carries over from the month before them."""
    now, horizon = life.clock.instant(), life.horizon()
    opens = now - timedelta(hours=hours)
    first = life.clock.local(opens).date() - LOOK_BACK
    try:
        folders = life.between(first, life.clock.today() + timedelta(days=1))
        days = list(life.read(folders))
        copies = list(life.copies(folders))
        newest = _newest_summary(days, now)
        if newest is None:
            older = life.latest(_OLDER_SUMMARIES_TRIED, first - timedelta(days=1))
            newest = _newest_summary(life.read(older), now)
    except Refusal as refusal:
        return empty_window(refusal.problem)
    past = past_events(days, horizon)
    return Window(
        events=[event for event in past if event.time >= opens],
        summary=newest.summary if newest else "",
        summary_day=newest.day if newest else None,
        intentions=_open_intentions(past_events_and_plans(days, horizon), now),
        important=[event for event in past if event.importance == IMPORTANT and event.time >= now - _STAYS_IN_MIND],
        removed=[event for day in days for event in day.removed],
        latest=past[-1].time if past else None,
        problems=copies + past_flaws(days, horizon),
    )


def _newest_summary(days: Iterable[LifeDay], now: datetime) -> LifeDay | None:
    return next((day for day in reversed(list(days)) if day.summary and day.begins <= now), None)


def _open_intentions(past: list[Event], now: datetime) -> list[Event]:
    # Hand-written days reuse ids, so `follows` means the latest event that had the id.
    latest: dict[str, int] = {}
    followed: set[int] = set()
    for number, event in enumerate(past):
        followed.update(latest[earlier] for earlier in event.follows if earlier in latest)
        latest[event.id] = number
    since = now - _STAYS_IN_MIND
    return [
        event
        for number, event in enumerate(past)
        if "action" in event.react and not event.is_done and number not in followed and event.time >= since
    ]
