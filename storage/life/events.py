"""An `events.json`, as models and people really write it. Pure."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any, NamedTuple

from inner_life.storage.clock import Clock, find_zone, parse_moment
from inner_life.storage.files.workspace import MIB
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import digest, encodable, one_line

MAX_FILE_BYTES = 8 * MIB
MAX_NESTING = 100
IMPORTANT, LIFE_CHANGING = 4, 5
REMOVED = "removed"
"""The key under which a file keeps the events that were taken out."""
REACTION_FIELDS = ("feeling", "thought", "action")

_OFFSET = r"(?:UTC|GMT)?\s*+([+-])(\d{1,2})(?::?([0-5]\d))?"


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
    raw: dict[str, Any]

    def key(self) -> str:
        """Outlasts a change to the event. With the time, since hand-written files repeat ids."""
        return digest(f"{self.time} {self.id}")[:8]

    def fingerprint(self) -> str:
        # With the time, since a daily routine at a bare "08:00" reads the same on every day.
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


def _plain_key(key: str) -> str:
    return key.lower().replace("_", "")


def key_in(fields: dict[str, Any], wanted: str) -> str:
    """`wanted` as this object spells it: `World_Summary` and `worldSummary` are both `world_summary`."""
    if wanted in fields:
        return wanted
    return next((key for key in fields if _plain_key(key) == _plain_key(wanted)), wanted)


def parse_document(data: bytes, name: str) -> tuple[str, dict[str, Any] | list[Any]]:
    """The file's text, with any BOM, and its value: an object, or a bare list of events."""
    too_deep = Refusal(Problem("too_deep", file=name, most=MAX_NESTING), kind="broken")
    try:
        text = data.decode()
        document = json.loads(text.removeprefix("\ufeff"))
    except UnicodeDecodeError:
        raise Refusal(Problem("not_utf8", file=name), kind="broken") from None
    except json.JSONDecodeError as error:
        raise Refusal(
            Problem("not_json", file=name, line=error.lineno, column=error.colno, cause=error.msg), kind="broken"
        ) from None
    except ValueError:
        raise Refusal(Problem("number_too_long", file=name), kind="broken") from None
    except RecursionError:
        raise too_deep from None
    if not isinstance(document, dict | list) or not isinstance(raw_events(document), list):
        raise Refusal(Problem("not_events", file=name), kind="broken")
    if text.count("{") + text.count("[") > MAX_NESTING and _is_too_deep(document):
        raise too_deep
    return text, document


def raw_events(document: dict[str, Any] | list[Any]) -> Any:
    if isinstance(document, list):
        return document
    events = document.get(key_in(document, "events"))
    return [] if events is None else events


def read_day(document: dict[str, Any] | list[Any], day: date, name: str, clock: Clock) -> LifeDay:
    top = _by_plain_key(document) if isinstance(document, dict) else {}
    zone_name = _text(top.get("timezone"))
    zone = _zone(zone_name) if zone_name else None
    file_clock = Clock(zone) if zone else clock
    events, flaws = [], []
    if isinstance(document, dict) and document and not top.keys() & {"events", "worldsummary"}:
        flaws.append(Flaw(Problem("no_event_list", file=name)))
    for position, raw in enumerate(raw_events(document)):
        found = _event(raw, position, day, file_clock, file=name, zone_is_known=bool(zone) or not zone_name)
        if isinstance(found, Event):
            events.append(found)
        else:
            flaws.append(found)
    aside = top[REMOVED] if isinstance(top.get(REMOVED), list) else []
    parsed = (
        _event(raw, position, day, file_clock, file=name, zone_is_known=True) for position, raw in enumerate(aside)
    )
    removed = [event for event in parsed if isinstance(event, Event)]
    begins = _in_utc(datetime.combine(day, datetime.min.time()), file_clock) or datetime.min.replace(tzinfo=UTC)
    return LifeDay(
        day=day,
        name=name,
        begins=begins,
        summary=_text(top.get("worldsummary")),
        events=events,
        flaws=flaws,
        removed=removed,
    )


def _event(raw: Any, position: int, day: date, clock: Clock, *, file: str, zone_is_known: bool) -> Event | Flaw:
    def flaw(kind: str, time: datetime | None = None, **facts: str) -> Flaw:
        return Flaw(Problem(kind, file=file, number=position + 1, **facts), time)

    if not isinstance(raw, dict):
        return flaw("event_not_an_object")
    fields = _by_plain_key(raw)
    if not (written_time := _text(fields.get("time"))):
        return flaw("event_lacks", field="time")
    moment = parse_moment(written_time, day)
    if moment is None or (time := _in_utc(moment, clock)) is None:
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


def _by_plain_key(fields: dict[str, Any]) -> dict[str, Any]:
    if (names := "".join(fields)).islower() and "_" not in names:
        return fields
    # The usual spelling wins, as it does in `key_in`.
    plain = {_plain_key(key): value for key, value in reversed(fields.items())}
    return plain | {_plain_key(key): fields[key] for key in (*plain, "world_summary", "updated_at") if key in fields}


def _in_utc(moment: datetime, clock: Clock) -> datetime | None:
    if not 1900 < moment.year < 9000:
        return None
    try:
        return (moment if moment.tzinfo else clock.local(moment)).astimezone(UTC)
    except (OSError, OverflowError):  # Windows has no local time before 1970.
        return None


def _zone(name: str) -> tzinfo | None:
    if (offset := re.fullmatch(_OFFSET, name.upper())) and int(offset[2]) < 15:
        return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * int(f"{offset[1]}1"))
    return find_zone(name)


def _text(value: Any) -> str:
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
    items = value if isinstance(value, list) else [value]
    names = (one_line(_text(item.get("name", item) if isinstance(item, dict) else item)) for item in items)
    return tuple(filter(None, names))


def _reaction(value: Any) -> dict[str, str]:
    fields = _by_plain_key(value) if isinstance(value, dict) else {"feeling": value}
    return {name: text for name in (*REACTION_FIELDS, "updated_at") if (text := _text(fields.get(_plain_key(name))))}


def _importance(value: Any) -> int:
    number = re.match(r"\d{1,9}", _text(value)) if value else None
    return min(int(number[0]), LIFE_CHANGING) if number else 0


def _is_done(reaction: Any) -> bool:
    return isinstance(reaction, dict) and str(reaction.get(key_in(reaction, "done"))).lower() in ("true", "yes", "1")


def _is_too_deep(document: object) -> bool:
    level: list[Any] = [document]
    for _ in range(MAX_NESTING):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return False
    return True
