"""Lists the notes of every memory file in outline, and parses as few of the files as it can."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.files.stamps import Stamp
from inner_life.storage.files.tree import Files
from inner_life.storage.memory.files import (
    MemoryFiles,
    file_day,
    hidden_until,
    holds_current_notes,
    name_within,
)
from inner_life.storage.memory.marks import may_have_a_pin_or_date
from inner_life.storage.memory.notes import Note, parse_notes
from inner_life.storage.memory.outlines import Memo, Outline, load_memo, save_memo
from inner_life.storage.memory.words import DREAMING_HEADINGS

# A longer file is outlined note by note, so that a briefing needn't parse it all to give a few.
_LONGEST_WHOLE_FILE = 8000


class ListedFile(NamedTuple):
    name: str
    """Its path within `memory/`. Empty for `MEMORY.md`."""
    unit: str
    path: str
    stamp: Stamp


class Listed(NamedTuple):
    """The outline of a note, or of a whole file, with the file that it is in."""

    file: ListedFile
    outline: Outline


class NoteList:
    """Lists the outline of every note. It parses only the files that have changed since the memo was saved."""

    def __init__(self, files: MemoryFiles) -> None:
        self._files = files
        self._last: tuple[object, list[Listed]] = (None, [])

    def as_of(self, today: date, memo_path: Path | None) -> list[Listed]:
        """Return the outlines. It takes a `stat` for each file, or in a server on Linux none until one changes."""
        scanned = self._files.scan()
        state, listed = self._last
        if state == (today, scanned):
            self._files.guard()
        else:
            listed = self._list(self._in_order(scanned), today, memo_path)
            self._last = ((today, scanned), listed)
        return listed

    def _in_order(self, scanned: dict[str, Files]) -> list[ListedFile]:
        """Return the files in the order of their names, which puts `MEMORY.md` first."""
        folder = str(self._files.folder())
        return sorted(
            ListedFile(name_within(folder, path), unit, path, stamp)
            for unit, files in scanned.items()
            for path, stamp in files
        )

    def _list(self, files: list[ListedFile], today: date, memo_path: Path | None) -> list[Listed]:
        known = load_memo(memo_path) if memo_path else {}
        memo: Memo = {}
        listed = []
        for file in files:
            day = _day_of(file.unit)
            is_dated_ahead = day is not None and day > today
            if is_dated_ahead and hidden_until(file.name):
                continue
            key = f"{file.unit} {is_dated_ahead} {file.stamp}"
            memo[key] = known[key] if key in known else self._outlines_of(file, day, today)
            listed += [Listed(file, Outline(*outline)) for outline in memo[key]]
        if memo_path and memo.keys() != known.keys():
            save_memo(memo_path, memo)
        return listed

    def _outlines_of(self, file: ListedFile, day: date | None, today: date) -> list[list[object]]:
        """Return a file's outlines. Most days' files need only one, so that years of them are listed unparsed."""
        text = self._files.persona.reader.text_once(file.path)
        if day and day <= today and len(text) <= _LONGEST_WHOLE_FILE and not may_have_a_pin_or_date(text):
            return [[day.toordinal()]]
        return [list(Outline.of(note, learnt)) for note, learnt in current_notes_in(text, file.name, today)]


def _day_of(unit: str) -> date | None:
    """Return the date that a unit starts with, or None for one with none, such as `main` or a bare digest."""
    start, _, _ = unit.partition("~")
    return date.fromisoformat(start) if "-" in start else None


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
