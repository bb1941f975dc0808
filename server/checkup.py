"""Looks through all of a character's files, for `doctor`."""

import os
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.server.delivery.courier import Courier
from inner_life.server.settings import HOOK_BUDGET, TOOL_BUDGET
from inner_life.server.stores import Stores
from inner_life.storage.clock import date_in_name
from inner_life.storage.diary.days import read_page
from inner_life.storage.errors import Refusal
from inner_life.storage.life.folders import EVENTS_NAME
from inner_life.storage.life.history import read_setting
from inner_life.storage.life.window import LOOK_BACK, read_window
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.persona.store import NOTE_WAS_CUT
from inner_life.storage.text import byte_size, counted, encodable
from inner_life.storage.workspace import any_case


class Finding(NamedTuple):
    text: str
    is_problem: bool = False


def check_persona(stores: Stores) -> Iterator[Finding]:
    shared, folder = stores.settings.shared, stores.persona.folder()
    courier = Courier(stores, shared=shared)
    persona = courier.persona
    yield Finding(f"in {folder}")
    for section in SECTIONS:
        if text := persona.texts.get(section):
            yield Finding(f"{section.file}: loads, {counted(byte_size(text), 'byte')}")
        elif any_case(folder, section.name).exists():
            why = {"daily": "no dated note", "heartbeat": "idle"}.get(section.key, "nothing to load")
            yield Finding(f"{section.file}: skipped, {'not for this audience' if section.private and shared else why}")
    if not persona.texts and any_case(stores.settings.workspace, "SOUL.md").exists() and not stores.settings.named:
        yield Finding("SOUL.md at the workspace's root loads only if you pass --workspace")
    elif not persona.texts:
        yield Finding("nothing loads; `inner-life init DIR` makes a starter")
    if any(section.key == "daily" and NOTE_WAS_CUT in text for section, text in persona.texts.items()):
        yield Finding(f"a daily note is cut to daily_note_bytes ({stores.settings.daily_note_bytes:,})")
    for route, default in (("the hook", HOOK_BUDGET), ("wake_up", TOOL_BUDGET)):
        briefing = courier.preview(budget := stores.settings.budget or default)
        if cut := [section.file for section, text in persona.texts.items() if text not in briefing]:
            yield Finding(f"cut in {route}, unless connect raised its budget of {budget:,} bytes: {', '.join(cut)}")
    yield from (Finding(problem, True) for problem in persona.problems)


def check_life(stores: Stores) -> Iterator[Finding]:
    life = stores.life
    if not life.exists():
        yield Finding("no .life/ folder, so nothing happens to the character")
        return
    try:
        folders = life.all()
    except Refusal as refusal:
        yield Finding(str(refusal), True)
        return
    events = 0
    for day in life.read(folders):
        events += len(day.events)
        yield from (Finding(flaw.message, True) for flaw in day.flaws)
        for event in day.events:
            if not timedelta(days=-1) <= (actual := stores.clock.local(event.time).date()) - day.day <= LOOK_BACK:
                place = f"{day.name}: event {event.position + 1} ({event.id})"
                yield Finding(
                    f"{place} is filed too far from its time to be delivered. Move it to {actual:%y%m%d}.", True
                )
    for name in sorted(os.listdir(life.root)):
        if not date_in_name(name) and any_case(life.root / name, EVENTS_NAME).exists():
            yield Finding(f".life/{encodable(name)}: skipped, its name is not a date")
    in_window = len(read_window(life, stores.settings.window_hours).events)
    yield Finding(f"{counted(events, 'event')} on {counted(len(folders), 'day')}, {in_window} in the window")
    if problem := read_setting(life)[1]:
        yield Finding(problem, True)


def check_diary(stores: Stores) -> Iterator[Finding]:
    stores.vet_diary()
    root = stores.layout.root
    nearest = next(folder for folder in (root, *root.parents) if os.path.lexists(folder))
    if not _is_writable_folder(nearest):
        yield Finding(f"{nearest} is not a folder that can be written to.", True)
    entries, days = 0, stores.days.between(None, None)
    for day, paths in days:
        try:
            page = read_page(day, paths)
        except Refusal as refusal:
            yield Finding(str(refusal), True)
            continue
        entries += len(page.entries)
        if page.problem:
            yield Finding(page.problem, True)
    yield from (Finding(problem, True) for problem in stores.days.problems())
    yield Finding(f"{counted(entries, 'entry', 'entries')} on {counted(len(days), 'day')}, in {root}")


def _is_writable_folder(path: Path) -> bool:
    return path.is_dir() and os.access(path, os.W_OK)
