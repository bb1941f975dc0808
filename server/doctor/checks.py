"""Turns what each store finds in its files into lines for `doctor`."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from inner_life.server.briefing.sections import section_text
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.default_diary import notices_for_owner
from inner_life.server.doctor.connections import check_connections
from inner_life.server.doctor.finding import Finding
from inner_life.server.doctor.folders import unwritable_folders
from inner_life.server.doctor.lore import lore_facts
from inner_life.server.doctor.syncing import left_by_syncing
from inner_life.server.language import labelled, listed, phrase, tr, tr_count, with_aside
from inner_life.server.language.problems import explain, sentences
from inner_life.server.operations.turn import preview
from inner_life.server.settings import HOOK_BUDGET, TOOL_BUDGET
from inner_life.server.settings.keys import DEFAULT_PERSONA_SUBDIR
from inner_life.storage.files.workspace import any_case
from inner_life.storage.memory.notes import read_notes
from inner_life.storage.persona.sections import MEMORY, SECTIONS, Section
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import byte_size


class Check(NamedTuple):
    title: str
    run: Callable[[Character], Iterable[Finding]]
    toolset: str | None = None
    private: bool = False


def as_findings(problems: Iterable[Problem | str]) -> Iterator[Finding]:
    return (Finding(text, is_problem=True) for text in sentences(problems))


def _persona(character: Character) -> Iterator[Finding]:
    settings, folder = character.settings, character.persona.folder()
    offered = [section for section in SECTIONS if not (section.private and settings.shared)]
    texts = {section: text for section in offered if (text := section_text(character, section, []))}
    yield Finding(tr("in {folder}", folder=folder))
    for section in SECTIONS:
        if section in texts:
            size = byte_size(texts[section])
            yield Finding(
                tr_count("{file}: loads, {count} byte", "{file}: loads, {count} bytes", size, file=section.file)
            )
        elif os.path.exists(any_case(folder, section.name)):
            why = _why_skipped(section) if section in offered else tr("not for this audience")
            yield Finding(tr("{file}: skipped, {why}", file=section.file, why=why))
    if settings.persona_subdir != DEFAULT_PERSONA_SUBDIR and not os.path.isdir(settings.persona_folder):
        missing_folder = tr(
            "persona_subdir names {folder}, which is not a folder. Check its spelling.", folder=settings.persona_folder
        )
        yield Finding(missing_folder, is_problem=True)
    if character.persona.is_overlooked():
        yield Finding(tr("SOUL.md at the workspace's root loads only if you pass --workspace"))
    elif not texts:
        yield Finding(tr("nothing loads; `inner-life init DIR` makes a starter"))
    yield from _cuts(character, texts)
    yield from as_findings(character.persona.check())
    if not settings.shared:
        yield from as_findings(character.memory.check())


def _why_skipped(section: Section) -> str:
    return {"daily": tr("no dated note"), "heartbeat": tr("idle")}.get(section.key, tr("nothing to load"))


def _cuts(character: Character, texts: dict[Section, str]) -> Iterator[Finding]:
    settings = character.settings
    daily = [] if settings.shared else character.memory.daily(settings.daily_notes, [])
    if any(byte_size(file.text) > settings.daily_note_bytes for file in daily):
        yield Finding(tr("a daily note is cut to daily_note_bytes ({bytes:,})", bytes=settings.daily_note_bytes))
    for route, default in ((tr("the hook"), HOOK_BUDGET), ("wake_up", TOOL_BUDGET)):
        budget = settings.budget or default
        shown = preview(Caller(character, settings.audience), budget).shown
        if cut := [
            section.file for section, text in texts.items() if section.key not in shown or shown[section.key].is_cut
        ]:
            yield Finding(
                tr(
                    "cut in {route}, unless connect raised its budget of {budget:,} bytes: {files}",
                    route=route,
                    budget=budget,
                    files=listed(cut),
                )
            )
        pins = [note for note in read_notes(texts.get(MEMORY, "")) if note.is_pinned]
        if missing := sum(note.key not in (shown["memory"].given if "memory" in shown else ()) for note in pins):
            yield Finding(
                tr(
                    "Warning: the pinned notes alone don't fit in {route}: {missing} of {count} are left out. "
                    "Unpin or shorten some.",
                    route=route,
                    missing=missing,
                    count=len(pins),
                )
            )


def _life(character: Character) -> Iterator[Finding]:
    if not character.life.exists():
        yield Finding(tr("no .life/ folder, so nothing happens to the character"))
        return
    try:
        report = character.life.check()
    except Refusal as refusal:
        yield from as_findings([refusal.reason])
        return
    yield from as_findings(report.problems)
    for name in report.undated_folders:
        yield Finding(tr(".life/{name}: skipped, its name is not a date", name=name))
    yield Finding(
        tr(
            "{events} on {days}, {count} in the window",
            events=tr_count("{count} event", "{count} events", report.events),
            days=tr_count("{count} day", "{count} days", report.days),
            count=len(character.life.window(character.settings.window_hours).events),
        )
    )


def _diary(character: Character) -> Iterator[Finding]:
    report, root = character.diary.check(), character.diary.root
    yield from as_findings(report.problems)
    yield Finding(
        tr(
            "{entries} on {days}, in {folder}",
            entries=tr_count("{count} entry", "{count} entries", report.entries),
            days=tr_count("{count} day", "{count} days", report.days),
            folder=root,
        )
    )
    yield from map(Finding, notices_for_owner(character.settings))


def _folders(character: Character) -> Iterator[Finding]:
    closed = unwritable_folders(character)
    yield Finding(tr("some can't be written to") if closed else tr("all can be written to"))
    yield from as_findings(tr("{folder} is not a folder that can be written to.", folder=each) for each in closed)
    yield from as_findings(left_by_syncing(character))


def findings(check: Check, character: Character) -> Iterator[Finding]:
    """A check that fails is a problem itself, and the others still run."""
    try:
        yield from check.run(character)
    except (OSError, Refusal) as error:
        title, file = tr(check.title), error.filename if isinstance(error, OSError) else None
        yield Finding(labelled(with_aside(title, file) if file else title, explain(error)), is_problem=True)


CHECKS = (
    Check(phrase("Persona"), _persona, toolset="persona"),
    Check(phrase("Lore"), lambda it: (*map(Finding, lore_facts(it)), *as_findings(it.lore.check())), toolset="persona"),
    Check(phrase("Life"), _life, toolset="life"),
    Check(phrase("Diary"), _diary, toolset="diary", private=True),
    Check(phrase("Hosts"), check_connections),
    Check(phrase("Folders"), _folders),
)
