"""Finds an event that has happened, or a plan that was made, by its id."""

from datetime import date
from typing import NamedTuple

from inner_life.storage.life.events import Event
from inner_life.storage.life.folders import Folder, LifeFolders
from inner_life.storage.life.window import LOOK_BACK, past_events, past_events_and_plans, past_flaws
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Ref
from inner_life.storage.text import one_line

_SUGGESTED_IDS = 8
_MOST_FLAWS = 3


class FiledEvent(NamedTuple):
    folder: Folder
    event: Event


def find_past(life: LifeFolders, event_id: str, day: date | None = None) -> FiledEvent | None:
    """Return the newest past event or plan with that id, or that ref from `recall`, on `day` if one is given."""
    ref = Ref.parse(event_id)
    key = ref.id if ref and ref.source == "life" else None
    horizon = life.horizon()
    newest: FiledEvent | None = None
    for folder in life.back_from(date.max):
        if newest and newest.folder.day - folder.day > LOOK_BACK:
            break
        for event in reversed(past_events_and_plans(list(life.read([folder])), horizon)):
            is_named = event.id == event_id or (key is not None and event.key() == key)
            is_wanted = is_named and day in (None, life.clock.local(event.time).date(), folder.day)
            if is_wanted and (not newest or event.time > newest.event.time):
                newest = FiledEvent(folder, event)
    return newest


def require_past(life: LifeFolders, event_id: str, day: date | None) -> FiledEvent:
    """Like `find_past`, but refuse. A future event gets the same answer as none, so guessing ids reveals nothing."""
    if found := find_past(life, event_id, day):
        return found
    horizon = life.horizon()
    recent_days = list(life.read(life.latest(_SUGGESTED_IDS, life.clock.local(horizon).date())))
    recent_events = past_events(recent_days, horizon)[-_SUGGESTED_IDS:]
    problem = Problem(
        "no_such_event",
        id=one_line(event_id, 60),
        day=day,
        recent=[one_line(event.id, 60) for event in reversed(recent_events)],
        flaws=past_flaws(recent_days, horizon)[:_MOST_FLAWS],
    )
    raise Refusal(problem, kind="not_found")
