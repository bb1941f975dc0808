"""Finds an event that has happened by its id, and opens its file to change it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from inner_life.storage.files.durable import locked
from inner_life.storage.life.editing import open_document
from inner_life.storage.life.events import Event, read_day
from inner_life.storage.life.folders import Folder, LifeFolders
from inner_life.storage.life.window import LOOK_BACK, past_events, past_flaws
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Ref
from inner_life.storage.text import one_line

_SUGGESTED_IDS = 8


class OpenEvent(NamedTuple):
    event: Event
    path: Path
    text: str
    document: dict[str, Any] | list[Any]


@contextmanager
def changing(life: LifeFolders, event_id: str, day: date | None) -> Iterator[OpenEvent]:
    """Under the life's lock."""
    if not (found := find_past(life, event_id, day)):
        raise _no_such_event(life, event_id, day)
    folder, seen = found
    with locked(life.root):
        path = life.file_of(folder)
        text, document = open_document(life, path)
        current = read_day(document, folder.day, "", life.clock).events
        if not (same := [event for event in current if event.key() == seen.key()]):
            raise Refusal(Problem("event_just_changed"), kind="conflict")
        yield OpenEvent(event=same[-1], path=path, text=text, document=document)


def find_past(life: LifeFolders, event_id: str, day: date | None = None) -> tuple[Folder, Event] | None:
    """The newest event with that id or ref that has happened, on `day` if one is given."""
    key = ref.id if (ref := Ref.parse(event_id)) and ref.source == "life" else None
    horizon = life.horizon()
    newest: tuple[Folder, Event] | None = None
    for folder in life.back_from(date.max):
        if newest and newest[0].day - folder.day > LOOK_BACK:
            break
        for event in reversed(past_events(life.read([folder]), horizon)):
            is_named = event.id == event_id or (key is not None and event.key() == key)
            is_wanted = is_named and day in (None, life.clock.local(event.time).date(), folder.day)
            if is_wanted and (not newest or event.time > newest[1].time):
                newest = folder, event
    return newest


def _no_such_event(life: LifeFolders, event_id: str, day: date | None) -> Refusal:
    """The same answer for a future event as for none at all, so that guessing ids reveals nothing."""
    horizon = life.horizon()
    recent = list(life.read(life.latest(_SUGGESTED_IDS, life.clock.local(horizon).date())))
    ids = [one_line(event.id, 60) for event in reversed(past_events(recent, horizon)[-_SUGGESTED_IDS:])]
    return Refusal(
        Problem("no_such_event", id=one_line(event_id, 60), day=day, recent=ids, flaws=past_flaws(recent, horizon)[:3])
    )
