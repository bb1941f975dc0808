"""Changes to an event that has happened: the character's reaction, or taking it out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date

from inner_life.storage.files.durable import locked
from inner_life.storage.life.day_file import REMOVED, REPLACED_REACTIONS, key_in
from inner_life.storage.life.editing import DayEdit
from inner_life.storage.life.events import Event
from inner_life.storage.life.finding import require_past
from inner_life.storage.life.folders import LifeFolders
from inner_life.storage.problems import Problem, Refusal


def react(life: LifeFolders, event_id: str, fields: Mapping[str, str], day: date | None, done: bool | None) -> Event:
    """Merge `fields` into an event's reaction. Any words that they replace move to a list that no model is shown."""
    now = life.clock.now().isoformat(timespec="seconds")
    with _changing(life, event_id, day) as (edit, event):
        replaced = {name: old for name, old in event.react.items() if name in fields and fields[name] != old}
        if replaced:
            edit.add_to_list(REPLACED_REACTIONS, [{"id": event.id, **replaced, "replaced_at": now}])

        changes: dict[str, object] = dict(fields)
        is_new_action = "action" in fields and fields["action"] != event.react.get("action")
        if done is not None:
            changes["done"] = done
        elif event.is_done and is_new_action:
            changes["done"] = False
        changes["updated_at"] = now
        _merge_reaction(edit, event, changes)
    return event


def remove(life: LifeFolders, event_id: str, day: date | None) -> Event:
    """Move an event to its file's list of removed ones, so that nothing is lost and its id stays taken."""
    with _changing(life, event_id, day) as (edit, event):
        edit.remove(event)
        edit.add_to_list(REMOVED, [event.raw])
    return event


@contextmanager
def _changing(life: LifeFolders, event_id: str, day: date | None) -> Iterator[tuple[DayEdit, Event]]:
    """Open a past event's file under the life's lock, and save it when the block ends."""
    found = require_past(life, event_id, day)
    with locked(life.root):
        edit = DayEdit(life, found.folder)
        current = edit.read()
        same = [event for event in (*current.plans, *current.events) if event.key() == found.event.key()]
        if not same:
            raise Refusal(Problem("event_just_changed"), kind="conflict")
        yield edit, same[-1]
        edit.save()


def _merge_reaction(edit: DayEdit, event: Event, changes: dict[str, object]) -> None:
    key = key_in(event.raw, "react")
    route = [*edit.route_to(event), key]
    old = event.raw.get(key)
    if isinstance(old, dict):
        for name, value in changes.items():
            edit.put([*route, key_in(old, name)], value)
    elif "feeling" in event.react:  # The reaction was bare text, which counts as the feeling.
        edit.put(route, {"feeling": old, **changes})
    else:
        edit.put(route, changes)
