"""Turns what each store finds in its files into lines for `doctor`."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.default_diary import notices_for_owner
from inner_life.server.doctor.connections import check_connections
from inner_life.server.doctor.finding import Finding, as_problems
from inner_life.server.doctor.folders import unwritable_folders
from inner_life.server.doctor.jobs import job_findings
from inner_life.server.doctor.lore import lore_facts
from inner_life.server.doctor.persona import check_persona
from inner_life.server.doctor.syncing import left_by_syncing
from inner_life.server.keeping import keeping_problems, keeps_conversations
from inner_life.server.language import labelled, phrase, tr, tr_count, with_aside
from inner_life.server.language.problems import explain
from inner_life.server.roles import Right, may
from inner_life.storage.log import LOG_NAME
from inner_life.storage.problems import Refusal


class Check(NamedTuple):
    """One section of the report."""

    title: str
    run: Callable[[Character], Iterable[Finding]]
    toolset: str | None = None
    needs: Right = "see character"

    def applies_to(self, character: Character) -> bool:
        has_toolset = self.toolset is None or character.has(self.toolset)
        return has_toolset and may(character.settings.audience, self.needs)


def _lore(character: Character) -> Iterator[Finding]:
    yield from map(Finding, lore_facts(character))
    yield from as_problems(character.lore.check())


def _life(character: Character) -> Iterator[Finding]:
    if not character.life.exists():
        yield Finding(tr("no .life/ folder, so nothing happens to the character"))
        return
    try:
        report = character.life.check()
    except Refusal as refusal:
        yield from as_problems([refusal.reason])
        return
    yield from as_problems(report.problems)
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
    report = character.diary.check()
    yield from as_problems(report.problems)
    yield Finding(
        tr(
            "{entries} on {days}, in {folder}",
            entries=tr_count("{count} entry", "{count} entries", report.entries),
            days=tr_count("{count} day", "{count} days", report.days),
            folder=character.diary.root,
        )
    )
    yield from map(Finding, notices_for_owner(character.settings))


def _conversations(character: Character) -> Iterator[Finding]:
    if count := len(character.conversations.files()):
        folder = character.conversations.folder()
        yield Finding(tr_count("{count} file, in {folder}", "{count} files, in {folder}", count, folder=folder))
    problems = keeping_problems(character)
    if keeps_conversations(character):
        yield Finding(tr("new ones are kept"))
    elif not problems:
        yield Finding(
            tr("not kept. To keep them, put keep_conversations = true in inner-life.toml, and memory in its toolsets")
        )
    yield from as_problems(problems)


def _log(character: Character) -> Iterator[Finding]:
    path = character.settings.state_folder / LOG_NAME
    if os.path.exists(path):
        yield Finding(tr("failures that stopped nothing are in {file}, which holds no private text", file=path))
    else:
        yield Finding(tr("empty. A failure that stops nothing would go to {file}", file=path))


def _folders(character: Character) -> Iterator[Finding]:
    closed = unwritable_folders(character)
    yield Finding(tr("some can't be written to") if closed else tr("all can be written to"))
    yield from as_problems(tr("{folder} is not a folder that can be written to.", folder=each) for each in closed)
    yield from as_problems(left_by_syncing(character))


def findings(check: Check, character: Character) -> Iterator[Finding]:
    """Yield the check's findings. If it fails, that is one more problem, and the other checks still run."""
    try:
        yield from check.run(character)
    except (OSError, Refusal) as error:
        title = tr(check.title)
        if isinstance(error, OSError) and error.filename:
            title = with_aside(title, error.filename)
        yield Finding(labelled(title, explain(error)), is_problem=True)


CHECKS = (
    Check(phrase("Persona"), check_persona, toolset="persona"),
    Check(phrase("Lore"), _lore, toolset="persona"),
    Check(phrase("Life"), _life, toolset="life"),
    Check(phrase("Diary"), _diary, toolset="diary", needs="see diary"),
    Check(phrase("Conversations"), _conversations, needs="see memory"),
    Check(phrase("Jobs"), job_findings, needs="see memory"),
    Check(phrase("Hosts"), check_connections),
    Check(phrase("Folders"), _folders),
    Check(phrase("Log"), _log),
)
