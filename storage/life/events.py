"""The events of one day, read from its file's JSON as models and people really write it. Pure."""

import json
import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from inner_life.storage.clock import Clock, find_zone, parse_moment, parse_offset
from inner_life.storage.life.day_file import PLANS, REMOVED, DayJson, by_plain_key, raw_events
from inner_life.storage.problems import Problem
from inner_life.storage.text import digest, encodable, one_line

IMPORTANT, LIFE_CHANGING = 4, 5
REACTION_FIELDS = ("feeling", "thought", "action")


class Event(NamedTuple):
    id: str
    time: datetime
    """In UTC, so that times compare rightly across a change of the clocks."""
    title: str
    description: str
    type: str
    actors: tuple[str, ...]
    location: str
    impact: str
    follows: tuple[str, ...]
    importance: int
    """From 1 to 5, or 0 if it has none."""
    react: dict[str, str]
    is_done: bool
    """Whether the action of its reaction has been carried out."""
    position: int
    """Its index in the file's list."""
    raw: dict[str, Any]
    is_plan: bool = False
    """A plan is something that the character said it would do. Its title and its action are both those words."""

    def key(self) -> str:
        """Return a name that outlasts changes to the event. It includes the time, since people reuse ids."""
        return digest(f"{self.time} {self.id}")[:8]

    def hiding(self, is_hidden: Callable[[str], bool]) -> "Event":
        """Return the event without each text of its reaction that `is_hidden`."""
        return self._replace(react={name: text for name, text in self.react.items() if not is_hidden(text)})

    def fingerprint(self) -> str:
        """Return a digest that changes when anything in the event does."""
        # It includes the time, since a daily routine at a bare "08:00" reads the same on every day.
        return digest(f"{self.time.timestamp()}{json.dumps(self.raw, sort_keys=True)}")


class Flaw(NamedTuple):
    """Why an event was skipped. It quotes nothing from the event, which may lie in the future."""

    problem: Problem
    time: datetime | None = None


class LifeDay(NamedTuple):
    day: date
    name: str
    """The file's path within the workspace."""
    begins: datetime
    summary: str
    events: list[Event]
    flaws: list[Flaw]
    removed: Sequence[Event] = ()
    plans: Sequence[Event] = ()


def read_day(document: DayJson, day: date, name: str, clock: Clock) -> LifeDay:
    """Read a day's file. An event that can't be read becomes a flaw, and costs no other."""
    top = by_plain_key(document) if isinstance(document, dict) else {}
    zone_name = _text(top.get("timezone"))
    zone = parse_offset(zone_name) or find_zone(zone_name) if zone_name else None
    file_clock = Clock(zone) if zone else clock
    zone_is_known = zone is not None or not zone_name

    def read_each(raws: Any) -> list[Event | Flaw]:
        return [
            _event(raw, position, day, file_clock, file=name, zone_is_known=zone_is_known)
            for position, raw in enumerate(raws if isinstance(raws, list) else [])
        ]

    found = read_each(raw_events(document))
    flaws = [each for each in found if isinstance(each, Flaw)]
    if top and not top.keys() & {"events", "worldsummary", PLANS}:
        flaws.append(Flaw(Problem("no_event_list", file=name)))
    midnight = _in_utc(datetime.combine(day, datetime.min.time()), file_clock)
    return LifeDay(
        day=day,
        name=name,
        begins=midnight or datetime.min.replace(tzinfo=UTC),
        summary=_text(top.get("worldsummary")),
        events=[each for each in found if isinstance(each, Event)],
        flaws=flaws,
        removed=[each for each in read_each(top.get(REMOVED)) if isinstance(each, Event)],
        plans=[_as_plan(each) for each in read_each(top.get(PLANS)) if isinstance(each, Event)],
    )


def _as_plan(event: Event) -> Event:
    return event._replace(is_plan=True, react={"action": event.title, **event.react})


def _event(raw: Any, position: int, day: date, clock: Clock, *, file: str, zone_is_known: bool) -> Event | Flaw:
    def flaw(kind: str, time: datetime | None = None, **facts: str) -> Flaw:
        return Flaw(Problem(kind, file=file, number=position + 1, **facts), time)

    if not isinstance(raw, dict):
        return flaw("event_not_an_object")
    fields = by_plain_key(raw)
    if not (written_time := _text(fields.get("time"))):
        return flaw("event_lacks", field="time")
    moment = parse_moment(written_time, day)
    time = _in_utc(moment, clock) if moment else None
    if moment is None or time is None:
        return flaw("event_bad_time")
    if moment.tzinfo is None and not zone_is_known:
        return flaw("event_bad_zone")
    identifier, title = one_line(_text(fields.get("id"))), one_line(_text(fields.get("title")))
    if not identifier or not title:
        return flaw("event_lacks", time, field="title" if identifier else "id")
    return Event(
        id=identifier,
        time=time,
        title=title,
        description=_text(fields.get("description")),
        type=one_line(_text(fields.get("type"))),
        actors=_names(fields.get("actors")),
        location=one_line(_text(fields.get("location"))),
        impact=_text(fields.get("impact")),
        follows=_names(fields.get("follows")),
        importance=_importance(fields.get("importance")),
        react=_reaction(fields.get("react")),
        is_done=_is_done(fields.get("react")),
        position=position,
        raw=raw,
    )


def _in_utc(moment: datetime, clock: Clock) -> datetime | None:
    if not 1900 < moment.year < 9000:
        return None
    try:
        return (moment if moment.tzinfo else clock.local(moment)).astimezone(UTC)
    except (OSError, OverflowError):  # Windows has no local time before 1970.
        return None


def _text(value: Any) -> str:
    """Return any JSON value as text, since a model may write a list or an object where text belongs."""
    if value is None:
        return ""
    if isinstance(value, str):
        return encodable(value).strip()
    if isinstance(value, list):
        return "; ".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        return "; ".join(f"{encodable(key)}: {_text(item)}" for key, item in value.items())
    return "" if isinstance(value, bool) else str(value)


def _names(value: Any) -> tuple[str, ...]:
    """Read one name or a list of them. Each may be an object with a `name`."""
    names = []
    for item in value if isinstance(value, list) else [value]:
        name = item.get("name", item) if isinstance(item, dict) else item
        names.append(one_line(_text(name)))
    return tuple(filter(None, names))


def _reaction(value: Any) -> dict[str, str]:
    """Read a reaction's texts. A reaction that is no object is the feeling."""
    fields = by_plain_key(value) if isinstance(value, dict) else {"feeling": value}
    texts = {name: _text(fields.get(name)) for name in REACTION_FIELDS}
    texts["updated_at"] = _text(fields.get("updatedat"))
    return {name: text for name, text in texts.items() if text}


def _importance(value: Any) -> int:
    number = re.match(r"\d{1,9}", _text(value))
    return min(int(number[0]), LIFE_CHANGING) if number else 0


def _is_done(reaction: Any) -> bool:
    return isinstance(reaction, dict) and str(by_plain_key(reaction).get("done")).lower() in ("true", "yes", "1")
