"""Reads a persona's files, and adds to its memory."""

import os
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock, split_date
from inner_life.storage.durable import ORDINARY_FILE, append_paragraph, locked, make_folder
from inner_life.storage.errors import Refusal
from inner_life.storage.persona.heartbeat import is_idle
from inner_life.storage.persona.sections import SECTIONS, Section
from inner_life.storage.stamps import StampedCache
from inner_life.storage.text import byte_size, cut_middle, encodable, tidy
from inner_life.storage.workspace import MAX_TEXT_FILE, MIB, Workspace, any_case, pick_name

NOTE_WAS_CUT = "the whole note is"


class Persona(NamedTuple):
    texts: dict[Section, str]
    """The sections that aren't empty."""
    problems: list[str]


def note_day(name: str) -> date | None:
    found = split_date(name) if name.lower().endswith(".md") else None
    return found[0] if found else None


class PersonaStore:
    def __init__(
        self, workspace: Workspace, folder: Path, clock: Clock, *, root_may_serve: bool, notes: int, note_bytes: int
    ) -> None:
        # A folder that the owner set outside the workspace is a boundary of its own.
        self.boundary = (
            workspace if folder.is_relative_to(workspace.root) else Workspace(folder, workspace.follow_links)
        )
        self._workspace_root = workspace.root
        self._folder = folder
        self._root_may_serve = root_may_serve
        self._clock = clock
        self._notes = notes
        self._note_bytes = note_bytes
        self._names = StampedCache(self.boundary.list_names, most=4)
        self._dated_names = StampedCache(self._list_notes, most=4)
        self._files = StampedCache(self.boundary.read_markdown, most=64)

    def folder(self) -> Path:
        return self._workspace_root if self._root_may_serve and self._is_at_root() else self._folder

    def is_overlooked(self) -> bool:
        """Whether there is a persona at the workspace's root that we may not load."""
        return not self._root_may_serve and self._is_at_root()

    def memory_file(self) -> Path:
        return any_case(self.folder(), "MEMORY.md")

    def notes_folder(self) -> Path:
        return any_case(self.folder(), "memory")

    def load(self, *, shared: bool, sections: Sequence[Section] = SECTIONS) -> Persona:
        persona, folder = Persona({}, []), self.folder()
        try:
            names = self._names.get(folder) or []
        except Refusal as refusal:
            return Persona({}, [str(refusal)])
        for section in sections:
            if (section.private and shared) or not (name := pick_name(names, section.name)):
                continue
            read = self._read_notes if section.key == "daily" else self._read
            text = read(folder / name, persona.problems)
            if text and not (section.key == "heartbeat" and is_idle(text)):
                persona.texts[section] = text
        return persona

    def remember(self, text: str, *, lasting: bool) -> str:
        """Returns the file's name within the persona's folder."""
        if not (paragraph := tidy(text)):
            raise Refusal("text: is blank once control characters are removed. Give the words to remember.")
        today, folder = self._clock.today(), self.folder()
        path = self.memory_file() if lasting else any_case(self.notes_folder(), f"{today}.md")
        name = path.relative_to(folder).as_posix()
        self.boundary.require(path)
        if self.is_overlooked():
            raise Refusal("A new persona folder would hide the SOUL.md at the root. Its owner can pass --workspace.")
        make_folder(path.parent)
        with locked(folder):
            if (path.stat().st_size if path.exists() else 0) + byte_size(paragraph) + 3 > MAX_TEXT_FILE:
                raise Refusal(f"{name} would pass the limit of {MAX_TEXT_FILE // MIB} MiB. Its owner can split it.")
            append_paragraph(path, f"{paragraph}\n", title="" if lasting else f"# {today}\n\n", mode=ORDINARY_FILE)
        return name

    def _is_at_root(self) -> bool:
        return not self._folder.exists() and any_case(self._workspace_root, "SOUL.md").exists()

    def _read(self, path: Path, problems: list[str]) -> str:
        try:
            text, problem = self._files.get(path) or ("", "")
        except Refusal as refusal:
            text, problem = "", str(refusal)
        if problem:
            problems.append(problem)
        return text

    def _list_notes(self, folder: Path) -> list[tuple[date, str, str]]:
        names = self.boundary.list_names(folder) if folder.is_dir() else []
        # Sorted by the whole name within a day, as the plugin does.
        return sorted((day, name.lower(), name) for name in names if (day := note_day(name)))

    def _read_notes(self, folder: Path, problems: list[str]) -> str:
        try:
            dated = self._dated_names.get(folder) or []
        except Refusal as refusal:
            problems.append(str(refusal))
            return ""
        chosen: list[Path] = []
        for position in reversed(range(bisect_right(dated, self._clock.today(), key=lambda note: note[0]))):
            if len(chosen) == self._notes:
                break
            if not os.path.isdir(path := folder / dated[position][2]):
                chosen.append(path)
        notes = []
        for path in reversed(chosen):
            if text := self._read(path, problems):
                kept = cut_middle(text, self._note_bytes, f"{NOTE_WAS_CUT} {self.boundary.name_of(path)}")
                notes.append(f"### {encodable(path.name)}\n\n{kept}")
        return "\n\n".join(notes)
