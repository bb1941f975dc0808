"""The one way into memory: `MEMORY.md` and the folder `memory/`, which lie in the persona's folder."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.files.conflicts import copies_in
from inner_life.storage.files.workspace import OwnedFiles
from inner_life.storage.lazy import made_once
from inner_life.storage.memory.current import CurrentNotes, FiledNote, bad_mark
from inner_life.storage.memory.daily import DailyNotes, problems_of_copies
from inner_life.storage.memory.files import GISTS_FOLDER, MemoryFiles, is_markdown, is_outdated
from inner_life.storage.memory.listing import NoteList
from inner_life.storage.memory.notes import Note, parse_notes
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.reflections import Reflection, Reflections
from inner_life.storage.memory.withheld import Withheld
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY, MEMORY
from inner_life.storage.problems import Problem
from inner_life.storage.text import digest

if TYPE_CHECKING:
    from inner_life.storage.memory.catalog import NoteCatalog
    from inner_life.storage.memory.keeper import Keeper


class MemoryFile(NamedTuple):
    path: Path
    text: str


class Memory:
    def __init__(self, persona: Persona, clock: Clock, memo_folder: Path | None = None) -> None:
        """`memo_folder` is where `current_notes` may keep its cache."""
        self.files = MemoryFiles(persona)
        self.boundary = persona.boundary
        self._persona = persona
        self._clock = clock
        self._memo_folder = memo_folder
        self._daily = DailyNotes(self.files)
        self._note_list = NoteList(self.files)

    @property
    def keeper(self) -> "Keeper":
        """The way to write notes and reflections."""
        from inner_life.storage.memory.keeper import Keeper  # The hook only reads.

        return Keeper(self.files, self._clock)

    @made_once
    def catalog(self) -> "NoteCatalog":
        """Every note, for a server that lists them again and again."""
        from inner_life.storage.memory.catalog import NoteCatalog

        return NoteCatalog(self.files, self._clock)

    def folder(self) -> Path:
        return self.files.folder()

    def signal(self) -> object:
        return self.files.signal()

    def owned_files(self) -> OwnedFiles:
        return self._persona.owned_files_in(MEMORY.name, DAILY.name)

    def lasting(self, problems: list[Problem]) -> str:
        """Return the text of `MEMORY.md`."""
        return self._persona.read(MEMORY, problems)

    def daily(self, days: int, problems: list[Problem]) -> list[MemoryFile]:
        """Return the files of the last few days that have any, oldest first, without their withheld notes."""
        withheld = self.withheld()
        found = []
        for path in self._daily.latest(days, self._clock.today(), problems):
            if text := withheld.removed_from(self._persona.reader.text(path, problems)):
                found.append(MemoryFile(path, text))
        return found

    def current_notes(self) -> CurrentNotes:
        """Return a snapshot of the notes that hold now, in every file."""
        memo_name = f"outlines-{digest(str(self._persona.folder()))[:16]}.json"
        memo_path = self._memo_folder / memo_name if self._memo_folder else None
        today = self._clock.today()
        return CurrentNotes(self.files, today, self._note_list.as_of(today, memo_path))

    def outdated_notes(self) -> list[FiledNote]:
        """Return the notes that were replaced or set aside, the latest first."""
        found = []
        for path in sorted(self._every_file(), key=lambda path: path.name):
            name, file = self.files.name_of(path), self.files.shown(path)
            if is_outdated(name):
                found += [FiledNote.of(note, name, file, note.marks.noted) for note in self._notes_in(path)]
        return found[::-1]

    def gists(self, period: Period) -> list[Note]:
        """Return the gists of the conversations of a period."""
        folder = self.files.subfolder(GISTS_FOLDER)
        names = (name for name in self._persona.reader.names(folder, []) if is_markdown(name))
        notes = (note for name in names if name.startswith(str(period)) for note in self._notes_in(folder / name))
        return [note for note in notes if not self.withheld().holds(note.text)]

    def withheld(self) -> Withheld:
        """Return what must not come up unasked, since it holds something that was forgotten."""
        return Withheld.read(self.files)

    def story(self, problems: list[Problem]) -> Reflections:
        """Return the reflections."""
        return Reflections(self.files, self._clock.today(), problems)

    def reflected(self) -> list[Period]:
        return self.story([]).periods()

    def reflections(self, periods: list[Period], problems: list[Problem]) -> list[Reflection]:
        return self.story(problems).of(periods)

    def lately_replaced(self) -> set[str]:
        """Return the keys of the notes that became outdated in the last two months that had any."""
        paths = []
        for folder in self.files.replaced_folders():
            months = [name for name in self._persona.reader.names(folder, []) if name[0].isdigit()]
            paths += [folder / name for name in months[-2:]]
        return {note.key for path in paths for note in self._notes_in(path)}

    def keys_in(self, units: Iterable[str]) -> dict[str, set[str]]:
        """Return the keys of the notes in each of those units whose file is still there."""
        return {unit: self._keys_in(Path(path)) for unit in units for path, _ in self.files.files_of(unit)}

    def keys_anywhere(self) -> set[str]:
        """Return the keys of all the notes that aren't outdated. This reads every file."""
        paths = (path for path in self._every_file() if not is_outdated(self.files.name_of(path)))
        return {key for path in paths for key in self._keys_in(path)}

    def keys_of_today(self) -> set[str]:
        """Return the keys of the notes in the two files that a note can move to today."""
        paths = (self.files.lasting(), self.files.of_day(self._clock.today()))
        return {note.key for path in paths for note in self._notes_in(path)}

    def daily_units(self, days: int) -> set[str]:
        """Return the units of the files that `daily` gives."""
        return {self.files.unit_of(file.path) for file in self.daily(days, [])}

    def check(self) -> list[Problem]:
        """Return all that is wrong with memory's files, for `doctor`."""
        problems: list[Problem] = []
        self.lasting(problems)
        self._daily.latest(0, self._clock.today(), problems)
        for path in self._every_file():
            if not is_outdated(self.files.name_of(path)):
                notes = parse_notes(self._persona.reader.text(path, problems))
                problems += [bad_mark(self.files, path, note) for note in notes if note.marks.unreadable]
        if self.boundary.allows(self.files.folder()):
            for folder, _, names in os.walk(self.files.folder()):
                problems += problems_of_copies(self.files, Path(folder), copies_in(Path(folder), names))
        return problems

    def _every_file(self) -> list[Path]:
        return sorted(Path(path) for files in self.files.scan().values() for path, _ in files if os.path.isfile(path))

    def _notes_in(self, path: Path) -> list[Note]:
        return parse_notes(self._persona.reader.text(path, []))

    def _keys_in(self, path: Path) -> set[str]:
        """Return the keys of all in the file that a search can find, which includes a heading with nothing under it."""
        return {note.key for note in parse_notes(self._persona.reader.text(path, []), with_bare_headings=True)}
