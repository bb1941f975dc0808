"""The notes that hold now, from every file: not outdated ones, not reflections, and not those of a day to come."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.files.stamps import Stamp
from inner_life.storage.files.tree import Files
from inner_life.storage.memory.files import (
    KEY_LENGTH,
    LEARNT_FOLDER,
    SOURCE,
    MemoryFiles,
    file_day,
    hidden_until,
    holds_current_notes,
    is_daily,
    is_within_folder,
    name_within,
    unit_of,
)
from inner_life.storage.memory.marks import may_have_a_pin_or_date
from inner_life.storage.memory.notes import Note, parse_notes
from inner_life.storage.memory.outlines import Memo, Outline, load_memo, save_memo
from inner_life.storage.memory.subjects import identity_of, names, subject_of
from inner_life.storage.memory.withheld import Withheld
from inner_life.storage.memory.words import DREAMING_HEADINGS
from inner_life.storage.problems import Problem

# A briefing names a mark that can't be read, unless it is in a daily note older than this. `doctor` names them all.
_STILL_WORTH_MENDING = timedelta(days=45)
# A longer file is outlined note by note, so that a briefing needn't parse it all to give a few.
_LONGEST_WHOLE_FILE = 8000


class FiledNote(NamedTuple):
    """A note, with what its file says of it."""

    note: Note
    unit: str
    file: str
    """Within the persona's folder."""
    day: date | None
    subject: str
    """Such as "Noor", or "Pets · Bruno". Empty if it has none."""
    identity: str
    """What the `replaced_by` mark of an outdated note calls it."""

    @classmethod
    def of(cls, note: Note, name: str, file: str, day: date | None) -> "FiledNote":
        """`name` is the file's path within `memory/`, and `file` that within the persona's folder."""
        subject = subject_of(note, name)
        return cls(note, unit_of(name), file, day, " · ".join(subject), identity_of(note.key, subject))

    @property
    def ref(self) -> str:
        return f"{SOURCE}:{self.unit}:{self.note.id}"

    def identity_with(self, key: str) -> str:
        """Return the identity of a note with that key and this one's subject, such as its earlier wording."""
        return identity_of(key, tuple(self.subject.split(" · ")) if self.subject else ())


class _File(NamedTuple):
    name: str
    unit: str
    path: str
    stamp: Stamp


class _Listed(NamedTuple):
    file: _File
    outline: Outline


class NoteList:
    """Lists the outline of every note. It parses only the files that have changed since the memo was saved."""

    def __init__(self, files: MemoryFiles) -> None:
        self._files = files
        self._last: tuple[object, list[_Listed]] = (None, [])

    def as_of(self, today: date, memo_path: Path | None) -> list[_Listed]:
        """Return the outlines. It takes a `stat` for each file, or in a server on Linux none until one changes."""
        scanned = self._files.scan()
        state, listed = self._last
        if state == (today, scanned):
            self._files.guard()
        else:
            listed = self._list(self._in_order(scanned), today, memo_path)
            self._last = ((today, scanned), listed)
        return listed

    def _in_order(self, scanned: dict[str, Files]) -> list[_File]:
        """Return the files in the order of their names, which puts `MEMORY.md` first."""
        folder = str(self._files.folder())
        return sorted(
            _File(name_within(folder, path), unit, path, stamp)
            for unit, files in scanned.items()
            for path, stamp in files
        )

    def _list(self, files: list[_File], today: date, memo_path: Path | None) -> list[_Listed]:
        known = load_memo(memo_path) if memo_path else {}
        memo: Memo = {}
        listed = []
        for file in files:
            day = _day_of(file.unit)
            is_dated_ahead = day is not None and day > today
            if is_dated_ahead and hidden_until(file.name):
                continue
            key = f"{file.unit} {is_dated_ahead} {file.stamp}"
            memo[key] = known[key] if key in known else self._outlines_of(file, today)
            listed += [_Listed(file, Outline(*outline)) for outline in memo[key]]
        if memo_path and memo.keys() != known.keys():
            save_memo(memo_path, memo)
        return listed

    def _outlines_of(self, file: _File, today: date) -> list[list[object]]:
        """Return a file's outlines. Most days' files need only one, so that years of them are listed unparsed."""
        text = self._files.persona.reader.text_once(file.path)
        day = _day_of(file.unit)
        if day and day <= today and len(text) <= _LONGEST_WHOLE_FILE and not may_have_a_pin_or_date(text):
            return [[day.toordinal()]]
        return [list(Outline.of(note, day)) for note, day in current_notes_in(text, file.name, today)]


def _day_of(unit: str) -> date | None:
    """Return the date that a unit starts with, or None for one with none, such as `main` or a bare digest."""
    start, _, _ = unit.partition("~")
    return date.fromisoformat(start) if "-" in start else None


class CurrentNotes:
    """A snapshot. Only the notes that are asked for are read."""

    def __init__(self, files: MemoryFiles, today: date, listed: list[_Listed]) -> None:
        self._files = files
        self._today = today
        self._folder_name = files.folder().name
        self._lasting_name = files.lasting().name
        self._withheld = Withheld.read(files)
        self._texts: dict[str, str] = {}
        self._listed = listed

    def newest_first(self) -> Iterator[FiledNote]:
        """Yield every note that may come up unasked. Those with no date come last."""
        latest_written_first = self._listed[::-1]
        for each in sorted(latest_written_first, key=lambda each: each.outline.day, reverse=True):
            yield from self._not_withheld(reversed(self._notes_of(each)))

    def with_keys(self, keys: set[str], likely_days: set[date]) -> list[FiledNote]:
        """Return the notes that have one of these keys, and may come up unasked.

        The keys in a file that is listed whole aren't known, so only such files of `likely_days` are searched.
        """
        days = {day.toordinal() for day in likely_days}
        outlined = [each for each in self._listed if each.outline.id[:KEY_LENGTH] in keys]
        whole_files = [each for each in self._listed if each.outline.is_of_a_whole_file and each.outline.day in days]
        return [filed for filed in self._not_withheld(self._read(outlined + whole_files)) if filed.note.key in keys]

    def pinned(self) -> list[FiledNote]:
        """Return the notes that are pinned, themselves or by a heading. Those of `MEMORY.md` come first."""
        return list(self._read(each for each in self._listed if each.outline.is_pinned))

    def due_between(self, first: date, last: date) -> list[tuple[date, FiledNote]]:
        """Return each day on which a due or yearly note falls, with that note. Ticked and struck notes are left out."""
        dated = self._read(each for each in self._listed if each.outline.last_due >= first.toordinal())
        open_notes = (filed for filed in dated if not filed.note.is_struck_out)
        return [(day, filed) for filed in open_notes for day in filed.note.marks.days_between(first, last)]

    def between(self, first: date, last: date) -> Iterator[FiledNote]:
        """Yield the notes that were learnt on those days, and may come up unasked."""
        days = range(first.toordinal(), last.toordinal() + 1)
        return self._not_withheld(self._read(each for each in self._listed if each.outline.day in days))

    def days(self) -> set[date]:
        """Return the days that have a note, or a file that may hold one."""
        return {date.fromordinal(day) for day in {each.outline.day for each in self._listed} if day}

    def about(self, subject: str) -> list[FiledNote]:
        """Return the notes that are filed under a subject, or whose heading or file names it, newest first."""
        own_file = self._files.shown(self._files.of_subject(subject))
        return [filed for filed in self.newest_first() if filed.file == own_file or names(filed.subject, subject)]

    def subjects(self) -> list[str]:
        """Return the subjects under which learnt notes are filed."""
        learnt = (each for each in self._listed if is_within_folder(each.file.name, LEARNT_FOLDER))
        one_of_each_file = {each.file: each for each in learnt}
        return sorted({filed.subject for filed in self._read(one_of_each_file.values()) if filed.subject})

    def unreadable_marks(self) -> list[Problem]:
        """Return a problem for each mark whose date can't be read, except in old daily notes."""
        problems = []
        for each in self._listed:
            if each.outline.has_unreadable_mark and not self._is_old_daily_note(each.file):
                problems += [bad_mark(self._files, Path(each.file.path), filed.note) for filed in self._read([each])]
        return problems

    def _read(self, listed: Iterable[_Listed]) -> Iterator[FiledNote]:
        for each in listed:
            yield from self._notes_of(each)

    def _notes_of(self, listed: _Listed) -> list[FiledNote]:
        file, outline = listed
        text = self._text_of(file.path)
        if outline.is_of_a_whole_file:
            notes = [note for note, _ in current_notes_in(text, file.name, self._today)]
        else:
            note = outline.read(text)
            notes = [note] if note else []
        shown_as = f"{self._folder_name}/{file.name}" if file.name else self._lasting_name
        day = date.fromordinal(outline.day) if outline.day else None
        return [FiledNote.of(note, file.name, shown_as, day) for note in notes]

    def _text_of(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self._files.persona.reader.text(Path(path), [])
        return self._texts[path]

    def _not_withheld(self, notes: Iterable[FiledNote]) -> Iterator[FiledNote]:
        return (filed for filed in notes if filed.note.key not in self._withheld.keys)

    def _is_old_daily_note(self, file: _File) -> bool:
        day = file_day(file.name) if is_daily(file.name) else None
        return day is not None and self._today - day > _STILL_WORTH_MENDING


def current_notes_in(text: str, name: str, today: date) -> list[tuple[Note, date | None]]:
    """Return the notes that hold now in the text of the file with that name, each with the day it was learnt."""
    if not holds_current_notes(name):
        return []
    day = file_day(name)
    if day and day > today:  # A plan is named for its day, and was learnt before it.
        day = None
    notes = (note for note in parse_notes(text) if not (note.is_outdated or _is_bookkeeping(note, text)))
    return [(note, note.day(day)) for note in notes]


def _is_bookkeeping(note: Note, file_text: str) -> bool:
    """Return whether the note is a comment, or part of a report that OpenClaw wrote into a daily note."""
    if note.text.startswith("<!--") and note.text.endswith("-->"):
        return True
    return any(each.text.lower() in DREAMING_HEADINGS for each in note.above) and "openclaw:dreaming" in file_text


def bad_mark(files: MemoryFiles, path: Path, note: Note) -> Problem:
    return Problem("bad_mark", file=files.boundary.name_of(path), mark=note.marks.unreadable[:60])
