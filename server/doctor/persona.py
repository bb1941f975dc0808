"""What `doctor` says of the persona: which files load, and which are too long for one delivery."""

import os
from collections.abc import Iterator

from inner_life.server.briefing.sections import section_text
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.doctor.finding import Finding, as_problems
from inner_life.server.language import listed, tr, tr_count
from inner_life.server.operations.turn import preview
from inner_life.server.roles import right_to_see
from inner_life.server.settings import HOOK_BUDGET, TOOL_BUDGET
from inner_life.server.settings.keys import DEFAULT_PERSONA_SUBDIR
from inner_life.storage.files.workspace import any_case
from inner_life.storage.persona.sections import SECTIONS, Section
from inner_life.storage.text import byte_size


def check_persona(character: Character) -> Iterator[Finding]:
    settings = character.settings
    caller = Caller(character, settings.audience)
    texts = {section: section_text(character, section, []) for section in SECTIONS if caller.may(right_to_see(section))}
    loaded = [section for section, text in texts.items() if text]

    yield Finding(tr("in {folder}", folder=character.persona.folder()))
    for section in SECTIONS:
        if section in loaded:
            size = byte_size(texts[section])
            line = tr_count("{file}: loads, {count} byte", "{file}: loads, {count} bytes", size, file=section.file)
            yield Finding(line)
        elif os.path.exists(any_case(character.persona.folder(), section.name)):
            why = _why_empty(section) if section in texts else tr("not for this audience")
            yield Finding(tr("{file}: skipped, {why}", file=section.file, why=why))

    if settings.persona_subdir != DEFAULT_PERSONA_SUBDIR and not os.path.isdir(settings.persona_folder):
        missing_folder = tr(
            "persona_subdir names {folder}, which is not a folder. Check its spelling.", folder=settings.persona_folder
        )
        yield Finding(missing_folder, is_problem=True)
    if character.persona.is_overlooked():
        yield Finding(tr("SOUL.md at the workspace's root loads only if you pass --workspace"))
    elif not loaded:
        yield Finding(tr("nothing loads; `inner-life init DIR` makes a starter"))

    yield from _too_long(caller, loaded)
    yield from as_problems(character.persona.check())
    if caller.may("see memory"):
        daily = character.memory.daily(settings.daily_notes, [])
        if any(byte_size(file.text) > settings.daily_note_bytes for file in daily):
            yield Finding(tr("a daily note is cut to daily_note_bytes ({bytes:,})", bytes=settings.daily_note_bytes))
        yield from as_problems(character.memory.check())


def _why_empty(section: Section) -> str:
    if section.key == "daily":
        return tr("no dated note")
    return tr("idle") if section.key == "heartbeat" else tr("nothing to load")


def _too_long(caller: Caller, loaded: list[Section]) -> Iterator[Finding]:
    """Yield a line for each route whose first delivery can't hold every file, with how the rest arrives."""
    budget = caller.character.settings.budget or HOOK_BUDGET
    if files := _cut_files(caller, loaded, budget):
        yield Finding(
            tr(
                "cut in the hook's first delivery of {budget:,} bytes: {files}. The persona and pinned notes go on in "
                "the next turns, and other notes are found by searching",
                budget=budget,
                files=listed(files),
            )
        )
    budget = caller.character.settings.budget or TOOL_BUDGET
    if files := _cut_files(caller, loaded, budget):
        yield Finding(
            tr(
                "cut in wake_up's {budget:,} bytes: {files}. The briefing tells the model how to read the rest",
                budget=budget,
                files=listed(files),
            )
        )


def _cut_files(caller: Caller, loaded: list[Section], budget: int) -> list[str]:
    shown = preview(caller, budget).shown
    return [section.file for section in loaded if section.key not in shown or shown[section.key].is_cut]
