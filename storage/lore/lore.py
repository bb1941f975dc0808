"""The one way into lore: the Markdown files under `lore/` in the persona's folder."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from inner_life.storage.files.conflicts import copies_in
from inner_life.storage.files.stamps import StampedCache
from inner_life.storage.files.workspace import MAX_TEXT_FILE, OwnedFiles, any_case
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.persona.persona import Persona
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import decode, one_line

if TYPE_CHECKING:
    from inner_life.storage.search.documents import Source

FOLDER = "lore"
_MAX_DEPTH = 4


class Lore:
    def __init__(self, persona: Persona) -> None:
        self.boundary = persona.boundary
        self._persona = persona
        self._books = StampedCache(self._read, most=1024)

    def folder(self) -> Path:
        return any_case(self._persona.folder(), FOLDER)

    def files(self, problems: list[Problem]) -> list[Path]:
        """Return the files of lore. A sync service's copy of one is left out, and reported."""
        folder = self._persona.find(FOLDER, [])
        return list(self._files_under(folder, problems, _MAX_DEPTH)) if folder else []

    def entries(self, problems: list[Problem]) -> list[LoreEntry]:
        """Return every entry, whether it is switched on or not."""
        return [entry for path in self.files(problems) for entry in self.entries_in(path, problems)]

    def entries_in(self, path: Path, problems: list[Problem]) -> Sequence[LoreEntry]:
        try:
            entries, flaws = self._books.get(path) or ([], [])
        except Refusal as refusal:
            entries, flaws = [], [refusal.problem]
        problems.extend(flaws)
        return entries

    def source(self) -> "Source":
        from inner_life.storage.lore.source import LoreSource

        return LoreSource(files=lambda: self.files([]), read=self._read)

    def owned_files(self) -> OwnedFiles:
        return self._persona.owned_files_in(FOLDER)

    def check(self) -> list[Problem]:
        problems: list[Problem] = []
        self.entries(problems)
        return problems

    def _read(self, path: Path) -> tuple[Sequence[LoreEntry], Sequence[Problem]]:
        name = self.boundary.name_of(path)
        text, intact = decode(self.boundary.read_bytes(path, MAX_TEXT_FILE))
        from inner_life.storage.lore.format import parse  # Most characters have no lore.

        entries, bad_lines = parse(text)
        flaws = [] if intact else [Problem("some_bytes_not_utf8", file=name)]
        flaws += [Problem("bad_line", file=name, line=number, text=one_line(line, 60)) for number, line in bad_lines]
        return entries, flaws

    def _files_under(self, folder: Path, problems: list[Problem], depth: int) -> Iterator[Path]:
        if not depth or not os.path.isdir(folder):
            return
        names = [name for name in self._persona.reader.names(folder, problems) if not name.startswith(".")]
        copies = self._copies_in(folder, names)
        for name in names:
            if name in copies:
                file = self.boundary.name_of(folder / name)
                problems.append(Problem("conflict_copy", file=file, original=copies[name]))
            elif name.lower().endswith(".md"):
                yield folder / name
            elif not os.path.islink(folder / name):
                yield from self._files_under(folder / name, problems, depth - 1)

    def _copies_in(self, folder: Path, names: list[str]) -> dict[str, str]:
        """Return each copy among the names, with its original.

        Any two files of lore share lines such as `always: yes`. So a name that leaves doubt, as `Chapter 2.md` does,
        is a copy's only if an entry agrees too.
        """
        return {
            name: original
            for name, original in copies_in(folder, names).items()
            if copies_in(folder, [name]) or self._share_an_entry(folder / name, folder / original)
        }

    def _share_an_entry(self, one: Path, other: Path) -> bool:
        entries = self.entries_in(one, [])
        texts, headings = {entry.text for entry in entries}, {(entry.title, entry.keys) for entry in entries}
        return any(
            entry.text in texts or (entry.title and (entry.title, entry.keys) in headings)
            for entry in self.entries_in(other, [])
        )
