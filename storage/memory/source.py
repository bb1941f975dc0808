"""Notes as documents for the search engine. A unit is a file."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.files.tree import Files, stamped
from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.memory import files as names
from inner_life.storage.memory.files import MemoryFiles
from inner_life.storage.memory.marks import Marks
from inner_life.storage.memory.notes import Note, parse_notes
from inner_life.storage.memory.periods import Period
from inner_life.storage.search.documents import Document, Loaded

SUMMARY = "summary"
"""The `kind` of a document that sums up others, such as a reflection or a conversation's gist, and so is no fact."""

_LONGEST_SUBJECT = 200
# A yearly note is found by its day in this many years around the one in which it was indexed.
_YEARS_BACK = 1
_YEARS_AHEAD = 10
# OpenClaw's "dreaming" quotes notes in its reports, among lines of bookkeeping. It writes them into a folder of their
# own, or into the daily note under one of these headings.
_DREAMING_HEADINGS = ("Light Sleep", "REM Sleep", "Deep Sleep")
_DREAMING_MARK = "<!-- openclaw:dreaming:"
_BOOKKEEPING = lazy_pattern(
    r"(?:confidence|evidence|recalls|status|score|note|theme):|(?:ranked|promoted|repaired) .*(?:candidate|artifact)"
    r"|no (?:notable updates|strong )|<!--",
    re.IGNORECASE,
)
_AROUND_A_QUOTATION = lazy_pattern(r"^Candidate: |\s*\[confidence=[^\]]*\]|\s*<!-- openclaw:[^>]*>")


class _File(NamedTuple):
    """What a file's name and place say of all its notes."""

    day: date | None
    topic: str
    hidden_until: date | None
    is_outdated: bool
    is_summary: bool


class MemorySource:
    name = names.SOURCE

    def __init__(self, files: MemoryFiles, clock: Clock) -> None:
        self._files = files
        self._clock = clock
        self._last_signal: object = None

    def scan_all(self) -> dict[str, Files]:
        return self._files.scan()

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        before = self._last_signal
        self._last_signal = self.signal()
        return self.recent_units() if before == self._last_signal else None

    def signal(self) -> object:
        return self._clock.today(), self._files.signal()

    def recent_units(self) -> dict[str, Files]:
        today = self._clock.today()
        paths = (self._files.lasting(), self._files.of_day(today), self._files.of_day(today - timedelta(days=1)))
        return {self._files.unit_of(path): stamped([str(path)]) for path in paths}

    def files_of(self, key: str) -> Files:
        return self._files.files_of(key)

    def load(self, key: str, files: Files) -> Loaded:
        path = Path(files[0][0])
        if path.is_dir():
            return Loaded([])
        text, problem = self._files.boundary.read_markdown(path)
        name = self._files.name_of(path)
        file = _describe(name)
        is_a_report = names.is_within_folder(name, names.DREAMING_FOLDER)
        has_a_report = _DREAMING_MARK in text

        documents = []
        for note in parse_notes(text, with_bare_headings=not file.is_outdated):
            if note.text == path.stem and not note.bullet:
                continue  # It is the file's title.
            document = self._as_document(note, file)
            if is_a_report or (has_a_report and any(above.text in _DREAMING_HEADINGS for above in note.above)):
                documents += _quotations(note, document)
            else:
                documents.append(document)
        return Loaded(documents, problem)

    def _as_document(self, note: Note, file: _File) -> Document:
        is_outdated = file.is_outdated or note.is_outdated
        # What stands above an outdated note says only when it was replaced.
        context = [] if is_outdated else [file.topic, *(each.text[:_LONGEST_SUBJECT] for each in note.subjects())]
        marked_days = [] if is_outdated else self._days_marked_in(note.marks)
        if file.day and not file.hidden_until:  # A plan, such as `trip-2031-05-01.md`, is about the day in its name.
            marked_days.append(file.day)
        return Document(
            id=note.id,
            text=note.text,
            day=note.day(file.day),
            kind=SUMMARY if file.is_summary else "",
            labels=" · ".join(label for label in (*context, *note.marks.cues) if label),
            hidden_until=self._start_of(file.hidden_until) if file.hidden_until else None,
            extra=note.marks.source,  # The ref of the message that it was taken from.
            outdated=is_outdated,
            aside=str(Marks(due=note.marks.due, yearly=note.marks.yearly)),
            marked_days=tuple(sorted(set(marked_days))),
        )

    def _days_marked_in(self, marks: Marks) -> list[date]:
        if not marks.dates():
            return []
        year = self._clock.today().year
        due_dates = [each for each in marks.dates() if isinstance(each, date)]
        return due_dates + marks.days_between(date(year - _YEARS_BACK, 1, 1), date(year + _YEARS_AHEAD, 12, 31))

    def _start_of(self, day: date) -> float | None:
        """Return the POSIX time at which a day starts, or None for a year that some systems can't tell that for."""
        if not 1971 < day.year < 3000:
            return None
        return self._clock.local(datetime.combine(day, time.min)).timestamp()


def _describe(name: str) -> _File:
    """`name` is the file's path within `memory/`."""
    is_outdated = names.is_outdated(name)
    is_summary = not is_outdated and not names.holds_current_notes(name)
    if names.is_within_folder(name, names.REFLECTIONS_FOLDER) and (period := Period.parse(Path(name).stem)):
        return _File(day=period.last, topic="", hidden_until=period.last, is_outdated=False, is_summary=True)
    return _File(names.file_day(name), names.topic_of(name), names.hidden_until(name), is_outdated, is_summary)


def _quotations(note: Note, document: Document) -> list[Document]:
    """Return the note that an item of a dreaming report quotes, or nothing if the item is bookkeeping."""
    if note.is_heading or _BOOKKEEPING.match(note.text):
        return []
    return [document._replace(text=_AROUND_A_QUOTATION.sub("", note.text), labels="", derived=True, marked_days=())]
