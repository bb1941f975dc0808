"""Adds to a day: a narrator's events, or a plan that the character spoke of."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

from inner_life.storage.clock import parse_moment
from inner_life.storage.files.durable import locked, make_folder
from inner_life.storage.life.day_file import PLANS
from inner_life.storage.life.editing import DayEdit
from inner_life.storage.life.events import LifeDay
from inner_life.storage.life.finding import find_past
from inner_life.storage.life.folders import Folder, LifeFolders
from inner_life.storage.life.window import read_window
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line, tidy

EventDraft = Mapping[str, Any]
"""An event's fields, without an id."""


def write_day(life: LifeFolders, day: date, drafts: Sequence[EventDraft], summary: str) -> list[str]:
    """Add events to a day, and return each one's id. One with the time and title of an old event is that event."""
    _check_year(day)
    times = [_checked_time(life, day, number, draft) for number, draft in enumerate(drafts, 1)]
    with _adding_to(life, day) as (edit, written):
        known = {(event.time.timestamp(), event.title): event.id for each in written for event in each.events}
        free_ids = _free_ids(f"evt-{day:%y%m%d}-", edit, written)
        added, ids = [], []
        for draft, time in zip(drafts, times, strict=True):
            identity = (time.timestamp(), one_line(draft["title"]))
            if identity not in known:
                known[identity] = next(free_ids)
                added.append({"id": known[identity], **draft, "time": time.isoformat(), "react": None})
            ids.append(known[identity])
        edit.add_to_list("events", added)
        _add_summary(edit, written[0].summary, summary)
    return ids


def add_plan(life: LifeFolders, text: str, said_at: datetime) -> str:
    """Keep a plan as an open intention, and return its id. Adding it again, or while it is open, adds nothing."""
    text = one_line(tidy(text))
    if not text:
        raise Refusal(Problem("blank_text"))
    time = life.clock.local(said_at).replace(microsecond=0)
    _check_year(time.date())
    with _adding_to(life, time.date()) as (edit, written):
        that_day = [plan for each in written for plan in (*each.plans, *each.removed)]
        same_time = [plan for plan in that_day if plan.time.timestamp() == time.timestamp()]
        still_open = [plan for plan in read_window(life, hours=0).intentions if plan.is_plan]
        for plan in (*same_time, *still_open):
            if plan.title.casefold() == text.casefold():
                return plan.id
        plan_id = next(_free_ids(f"plan-{time:%y%m%d}-", edit, written))
        edit.add_to_list(PLANS, [{"id": plan_id, "time": time.isoformat(), "title": text}])
    return plan_id


@contextmanager
def _adding_to(life: LifeFolders, day: date) -> Iterator[tuple[DayEdit, list[LifeDay]]]:
    """Open a day's file under the life's lock, and save it if the block changes it.

    A day may have several folders, each spelling its date in another way. The list is what they hold, ours first.
    """
    life.workspace.require(life.root)
    make_folder(life.root)
    with locked(life.root):
        first, *others = life.between(day, day) or [Folder(day, f"{day:%y%m%d}")]
        edit = DayEdit(life, first)
        before = edit.text
        yield edit, [edit.read(), *life.read(others)]
        if edit.text != before:
            edit.save()


def _free_ids(prefix: str, edit: DayEdit, written: list[LifeDay]) -> Iterator[str]:
    """Yield ids that the day has never used. The file's text is searched too, for those of events that were skipped."""
    ids = [event.id for each in written for event in (*each.events, *each.removed, *each.plans)]
    numbers = re.findall(rf"{prefix}(\d{{1,9}})", " ".join([edit.text, *ids]))
    number = max(map(int, numbers), default=0)
    while True:
        number += 1
        yield f"{prefix}{number:03}"


def _add_summary(edit: DayEdit, old: str, new: str) -> None:
    """Add to the day's summary, without losing or repeating what it says."""
    if new not in old:
        edit.set_field("world_summary", new if old in new else f"{old} {new}")


def _check_year(day: date) -> None:
    if not 2000 <= day.year <= 2099:
        raise Refusal(Problem("year_out_of_range", day=day))


def _checked_time(life: LifeFolders, day: date, number: int, draft: EventDraft) -> datetime:
    """Return a draft's time, once sure that it is on `day` and after any event that the draft follows."""

    def refuse(kind: str, **facts: object) -> Refusal:
        return Refusal(Problem(kind, number=number, title=one_line(draft["title"], 40), **facts))

    moment = parse_moment(draft["time"], day)
    if moment is None:
        raise refuse("draft_bad_time", time=one_line(draft["time"], 40))
    # The year comes first, since a date near year 1 or 9999 overflows in another zone.
    if abs(moment.year - day.year) > 1 or life.clock.local(moment).date() != day:
        raise refuse("draft_outside_day", day=day)
    time = life.clock.local(moment)
    if follows := draft.get("follows"):
        found = find_past(life, follows)
        if found is None:
            raise refuse("draft_follows_nothing", follows=one_line(follows, 60))
        if found.event.time >= time and not _has_earlier(life, follows, time):
            raise refuse("draft_follows_later", follows=one_line(follows, 60))
    return time


def _has_earlier(life: LifeFolders, event_id: str, time: datetime) -> bool:
    """Return whether an event before `time` has that id. Hand-written days reuse ids."""
    days = life.read(life.back_from(time.date()))
    return any(event.id == event_id and event.time < time for day in days for event in day.events)
