"""The one way into memory. Its files lie in the persona's folder."""

import os
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.files.conflicts import copies_among, original_name
from inner_life.storage.files.dated_names import Dated, DatedNames
from inner_life.storage.files.stamps import StampedCache, stamp_of
from inner_life.storage.files.workspace import OwnedFiles
from inner_life.storage.lazy import made_once
from inner_life.storage.memory import files as names
from inner_life.storage.memory.files import MemoryFiles
from inner_life.storage.memory.periods import Period
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY, MEMORY
from inner_life.storage.problems import Problem, Refusal

if TYPE_CHECKING:  # A quiet turn of the hook reads no note, so these load on first use.
    from inner_life.storage.memory.keeper import Keeper, Kept, NewNote
    from inner_life.storage.memory.notes import Note
    from inner_life.storage.search.documents import Source

# Dated notes are looked for in `MEMORY.md`, in this many undated files, and in the daily notes of this many days.
_WATCHED_TOPICS, _WATCHED_DAYS = 50, 45
_TITLE_BYTES = 20
_WORDS_OF_DATED_MARKS = ("due", "yearly", "到期", "截止", "期限", "提醒", "每年")


class MemoryFile(NamedTuple):
    path: Path
    text: str


class Reflection(NamedTuple):
    period: str
    text: str


class _Listing(NamedTuple):
    daily: DatedNames
    topics: list[str]
    copies: dict[str, str]


class Memory:
    def __init__(self, persona: Persona, clock: Clock) -> None:
        self.boundary = persona.boundary
        self._persona = persona
        self._clock = clock
        self._files = MemoryFiles(persona)
        self._listings = StampedCache(self._list, most=4)

    def folder(self) -> Path:
        return self._files.folder()

    def lasting(self, problems: list[Problem]) -> str:
        return self._persona.read(MEMORY, problems)

    def daily(self, days: int, problems: list[Problem]) -> list[MemoryFile]:
        """The files of the last few written days that have begun, oldest first."""
        today, chosen = self._clock.today(), list[tuple[date, str, Path]]()
        for folder, listing in self._folders(problems):
            seen: set[date] = set()
            for day, name in listing.daily.back_from(today):
                if day not in seen and len(seen) == days:
                    break
                if not os.path.isdir(folder / name):
                    seen.add(day)
                    chosen.append((day, name.lower(), folder / name))
        latest = sorted({day for day, *_ in chosen})[-days:]
        return self._read([path for day, _, path in sorted(chosen) if day in latest], problems)

    def written_months(self) -> set[tuple[int, int]]:
        """Each year and month that has a daily note."""
        return {month for _, listing in self._folders([]) for month in listing.daily.months()}

    def dated_notes(self, problems: list[Problem]) -> "list[Note]":
        """Those that are due or yearly."""
        found = []
        for path, text in self._read(self._watched(), []):
            lowered = text.lower()
            if any(word in lowered for word in _WORDS_OF_DATED_MARKS):
                notes = _notes_in(text)
                found += [note for note in notes if (note.marks.due or note.marks.yearly) and not note.is_struck_out]
                problems += self._unreadable_marks(path, notes)
        return found

    def notes_between(self, first: date, last: date) -> "list[tuple[date, Note]]":
        """The current notes of those days, from every file but the reflections."""
        found = []
        for path in self._current_files():
            name = self._files.name_of(path)
            file_day = names.file_day(name)
            if not names.is_within_folder(name, names.REFLECTIONS_FOLDER) and (
                not file_day or first <= file_day <= last
            ):
                dated = ((note.day(file_day), note) for note in _notes_in(self._persona.reader.text(path, [])))
                found += [(day, note) for day, note in dated if day and first <= day <= last]
        return found

    def lately_replaced(self) -> set[str]:
        """The keys of the notes replaced in the last two months that had any."""
        folder = self._files.subfolder(names.REPLACED_FOLDER)
        latest = [folder / name for name in self._persona.reader.names(folder, [])[-2:]]
        return self._keys(latest)

    def signal(self) -> object:
        return self._files.signal()

    def keys_in(self, units: Iterable[str]) -> dict[str, set[str]]:
        """Of the notes in each of those units whose file is still there."""
        from inner_life.storage.memory.notes import parse_notes

        paths = {unit: Path(files[0][0]) for unit in units if (files := self._files.files_of(unit))}
        texts = {unit: self._persona.reader.text(path, []) for unit, path in paths.items()}
        return {unit: {note.key for note in parse_notes(text, with_bare_headings=True)} for unit, text in texts.items()}

    def keys_of_today(self) -> set[str]:
        """Of the notes in the two files that a note can move to today."""
        return self._keys([self._files.lasting(), self._files.of_day(self._clock.today())])

    def daily_units(self, days: int) -> set[str]:
        return {self._files.unit_of(path) for path, _ in self.daily(days, [])}

    def days_noted(self) -> set[date]:
        """Those of the notes in `MEMORY.md` and the other files at the top of `memory/` that aren't daily notes."""
        topics = [folder / name for folder, listing in self._folders([]) for name in listing.topics[:_WATCHED_TOPICS]]
        files = ((names.file_day(path.name), text) for path, text in self._read([self._files.lasting(), *topics], []))
        return {day for file_day, text in files for note in _notes_in(text) if (day := note.day(file_day))}

    def has_daily_notes(self, first: date, last: date) -> bool:
        paths = (
            folder / name for folder, listing in self._folders([]) for _, name in listing.daily.between(first, last)
        )
        return any(_notes_in(self._persona.reader.text(path, [])) for path in paths)

    def remember(self, note: "NewNote", replaces: str = "") -> "Kept":
        return self._keeper.remember(note, replaces)

    def forget(self, ref: str) -> "tuple[Note, int]":
        return self._keeper.forget(ref)

    def reflect(self, period: Period, markdown: str) -> str:
        return self._keeper.reflect(period, markdown)

    def reflected(self) -> list[Period]:
        """The finished periods that have a reflection, oldest first, and a year after its months."""
        periods = (period for period in self._reflection_files([]) if period.last < self._clock.today())
        return sorted(periods, key=Period.order)

    def reflected_with_text(self) -> set[Period]:
        """Forgetting may have left a file with only its title. Just the short ones are read."""
        files = self._reflection_files([])
        short = [period for period, path in files.items() if (stamp_of(path) or (0,))[0] <= _TITLE_BYTES]
        written = {reflection.period for reflection in self.reflections(short)} if short else set()
        return {period for period in files if period not in short or str(period) in written}

    def reflections(
        self, periods: list[Period] | None = None, problems: list[Problem] | None = None
    ) -> list[Reflection]:
        problems = [] if problems is None else problems
        files, found = self._reflection_files(problems), []
        for period in self.reflected() if periods is None else periods:
            text = self._persona.reader.text(files[period], problems) if period in files else ""
            title, _, rest = text.partition("\n")
            is_titled = title.startswith("#") and Period.parse(title.lstrip("#")) == period
            found.append(Reflection(str(period), rest.strip() if is_titled else text))
        return [reflection for reflection in found if reflection.text]

    def source(self) -> "Source":
        from inner_life.storage.memory.source import MemorySource

        return MemorySource(self._files, self._clock)

    def owned_files(self) -> OwnedFiles:
        return self._persona.owned_files_in(MEMORY.name, DAILY.name)

    def check(self) -> list[Problem]:
        problems: list[Problem] = []
        self.lasting(problems)
        watched, today = set(self._watched()), self._clock.today()
        for path, text in self._read(self._current_files(), problems):
            notes = _notes_in(text)
            problems += self._unreadable_marks(path, notes)
            is_due = any(note.marks.yearly or (note.marks.due or date.min) >= today for note in notes)
            is_pinned = any(note.marks.pinned for note in notes)
            if (is_due and path not in watched) or (is_pinned and self._files.name_of(path)):
                problems.append(Problem("mark_out_of_place", file=self.boundary.name_of(path)))
            if not names.daily_day(path.name) and (day := names.file_day(self._files.name_of(path))) and day > today:
                problems.append(Problem("named_for_the_future", file=self.boundary.name_of(path), day=str(day)))
        self._folders(problems)
        for folder, _, files in os.walk(self._files.folder()) if self.boundary.allows(self._files.folder()) else ():
            problems += self._copies(Path(folder), copies_among(files))
        return problems

    @made_once
    def _keeper(self) -> "Keeper":
        from inner_life.storage.memory.keeper import Keeper

        return Keeper(self._files, self._clock)

    def _read(self, paths: list[Path], problems: list[Problem]) -> list[MemoryFile]:
        return [MemoryFile(path, text) for path in paths if (text := self._persona.reader.text(path, problems))]

    def _keys(self, paths: list[Path]) -> set[str]:
        return {note.key for _, text in self._read(paths, []) for note in _notes_in(text)}

    def _current_files(self) -> list[Path]:
        paths = (Path(path) for files in self._files.scan().values() for path, _ in files if os.path.isfile(path))
        return sorted(
            path for path in paths if not names.is_within_folder(self._files.name_of(path), names.REPLACED_FOLDER)
        )

    def _watched(self) -> list[Path]:
        paths, today = [self._files.lasting()], self._clock.today()
        for folder, listing in self._folders([]):
            recent = listing.daily.between(today - timedelta(days=_WATCHED_DAYS), today)
            paths += [folder / name for _, name in recent]
            paths += [
                folder / name for name in listing.topics[:_WATCHED_TOPICS] if (names.file_day(name) or today) <= today
            ]
        return paths

    def _folders(self, problems: list[Problem]) -> list[tuple[Path, _Listing]]:
        """`memory/` and `memory/daily/`."""
        found: list[tuple[Path, _Listing]] = []
        if top := self._persona.find(DAILY.name, problems):
            for folder in (top, self._files.subfolder(names.DAILY_FOLDER)):
                try:
                    listing = self._listings.get(folder)
                except Refusal as refusal:
                    problems.append(refusal.problem)
                    break
                if listing:
                    found.append((folder, listing))
                    problems += self._copies(folder, listing.copies)
        return found

    def _list(self, folder: Path) -> _Listing:
        everything = self.boundary.list_names(folder) if folder.is_dir() else []
        usual = [name for name in everything if name[10:] == ".md" and name[4] == name[7] == "-" and name[:2] == "20"]
        unusual = sorted(set(everything).difference(usual))
        copies = copies_among(everything) if any(map(original_name, unusual)) else {}
        others = (Dated(day, name) for name in unusual if name not in copies and (day := names.daily_day(name)))
        daily = DatedNames(usual, lambda name: name[:4] + name[5:7] + name[8:10], others)
        topics = [
            name for name in unusual if name[-3:].lower() == ".md" and not names.daily_day(name) and name not in copies
        ]
        return _Listing(daily=daily, topics=topics, copies=copies)

    def _copies(self, folder: Path, copies: dict[str, str]) -> Iterator[Problem]:
        for name, original in copies.items():
            if name[-3:].lower() == ".md":
                yield Problem("conflict_copy", file=self.boundary.name_of(folder / name), original=original)

    def _unreadable_marks(self, path: Path, notes: "list[Note]") -> list[Problem]:
        file = self.boundary.name_of(path)
        return [
            Problem("bad_mark", file=file, mark=note.marks.unreadable[:60]) for note in notes if note.marks.unreadable
        ]

    def _reflection_files(self, problems: list[Problem]) -> dict[Period, Path]:
        folder = self._files.subfolder(names.REFLECTIONS_FOLDER)
        listed = self._persona.reader.names(folder, problems) if folder.is_dir() else []
        return {
            period: folder / name
            for name in listed
            if name[-3:].lower() == ".md" and (period := Period.parse(name[:-3]))
        }


def _notes_in(text: str) -> "list[Note]":
    from inner_life.storage.memory.notes import read_notes

    return read_notes(text)
