"""Adds a narrator's events to a day."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from inner_life.storage.clock import parse_moment
from inner_life.storage.files import jsontext
from inner_life.storage.files.durable import locked, make_folder
from inner_life.storage.life.editing import as_object, events_route, open_document, save
from inner_life.storage.life.events import key_in, read_day
from inner_life.storage.life.finding import find_past
from inner_life.storage.life.folders import Folder, LifeFolders
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line

Draft = Mapping[str, Any]
"""An event's fields, without an id."""


def write_day(life: LifeFolders, day: date, drafts: Sequence[Draft], summary: str | None) -> list[str]:
    """The id of each draft. A draft that is there already keeps the id it has."""
    if not 2000 <= day.year <= 2099:
        raise Refusal(Problem("year_out_of_range", day=day))
    times = [_checked_time(life, day, number, draft) for number, draft in enumerate(drafts, 1)]
    life.workspace.require(life.root)
    make_folder(life.root)
    with locked(life.root):
        folders = life.between(day, day) or [Folder(day, f"{day:%y%m%d}")]
        path = life.file_of(folders[0])
        text, document = open_document(life, path) if path.exists() else _new_document(life, day)
        written = [read_day(document, day, "", life.clock), *life.read(folders[1:])]
        ids = {(event.time.timestamp(), event.title): event.id for past in written for event in past.events}
        prefix = f"evt-{day:%y%m%d}-"
        # From the text, so that a skipped event's id isn't given out again either.
        removed = (event.id for past in written for event in past.removed)
        taken = re.findall(rf"{prefix}(\d{{1,9}})", " ".join((text, *ids.values(), *removed)))
        number = max(map(int, taken), default=0)
        added, answer = [], []
        for draft, time in zip(drafts, times, strict=True):
            identity = (time.timestamp(), one_line(draft["title"]))
            if identity not in ids:
                number += 1
                ids[identity] = f"{prefix}{number:03}"
                added.append({"id": ids[identity], **draft, "time": time.isoformat(), "react": None})
            answer.append(ids[identity])
        if summary and (old := written[0].summary):
            summary = None if summary in old else summary if old in summary else f"{old} {summary}"
        if (changed := _with(text, document, added, summary)) != text:
            save(life, path, changed)
    return answer


def _checked_time(life: LifeFolders, day: date, number: int, draft: Draft) -> datetime:
    def refuse(kind: str, **facts: object) -> Refusal:
        return Refusal(Problem(kind, number=number, title=one_line(draft["title"], 40), **facts))

    moment = parse_moment(draft["time"], day)
    if moment is None:
        raise refuse("draft_bad_time", time=one_line(draft["time"], 40))
    if abs(moment.year - day.year) > 1 or (time := life.clock.local(moment)).date() != day:
        raise refuse("draft_outside_day", day=day)
    if follows := draft.get("follows"):
        if not (found := find_past(life, follows)):
            raise refuse("draft_follows_nothing", follows=one_line(follows, 60))
        if found[1].time >= time and not _has_earlier(life, follows, time):
            raise refuse("draft_follows_later", follows=one_line(follows, 60))
    return time


def _has_earlier(life: LifeFolders, event_id: str, time: datetime) -> bool:
    days = life.read(life.back_from(time.date()))
    return any(event.id == event_id and event.time < time for day in days for event in day.events)


def _new_document(life: LifeFolders, day: date) -> tuple[str, dict[str, Any]]:
    zone = life.clock.zone_name()
    document = {"date": f"{day:%y%m%d}", **({"timezone": zone} if zone else {}), "world_summary": "", "events": []}
    return json.dumps(document, indent=2) + "\n", document


def _with(text: str, document: dict[str, Any] | list[Any], events: list[dict[str, Any]], summary: str | None) -> str:
    route = events_route(document)
    if isinstance(document, dict) and document.get(key_in(document, "events")) is None:
        text = jsontext.put(text, route, [])
    text = jsontext.extend(text, route, events)
    if summary and isinstance(document, list):
        text = as_object(text)
    if summary:
        key = key_in(document, "world_summary") if isinstance(document, dict) else "world_summary"
        text = jsontext.put(text, [key], summary)
    return text
