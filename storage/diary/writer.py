"""Adds entries to a diary. It never changes one that is there."""

import os
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.diary import format
from inner_life.storage.diary.days import Days
from inner_life.storage.diary.format import Entry
from inner_life.storage.diary.layout import Layout
from inner_life.storage.diary.plugin_index import IndexWriter, Row
from inner_life.storage.files.durable import (
    PRIVATE_FILE,
    PRIVATE_FOLDER,
    append_paragraph,
    locked,
    make_folder,
    replace_file,
)
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import decode, one_line, tidy

MAX_ENTRIES_A_DAY = 10_000
_SMALLEST_HEADER_BYTES = 8
_END_OF_DAY = "23:59"


class Receipt(NamedTuple):
    """What a write added: one entry, or several if the text was longer than one may be."""

    day: date
    entries: list[Entry]


class _Tally(NamedTuple):
    """How many entries a day had when its files had these sizes."""

    sizes: dict[str, int]
    entries: int


class DiaryWriter:
    def __init__(self, layout: Layout, days: Days, clock: Clock, *, max_bytes: int, index_limit: int) -> None:
        self._layout = layout
        self._days = days
        self._clock = clock
        self._max_bytes = max_bytes
        self._index = IndexWriter(layout.index, index_limit, self._newest_rows)
        self._last_tally = _Tally({}, 0)

    def write(self, text: str, kind: str, mood: str, tags: list[str], day: date | None) -> Receipt:
        """Add an entry to today, or to the end of an earlier `day`."""
        if day and day > self._clock.today():
            raise Refusal(Problem("day_to_come", day=day))
        entry = Entry(at="", kind=kind, mood=format.safe_mood(mood), tags=format.safe_tags(tags), text=_required(text))
        return self._append(entry, day)

    def amend(self, day: date, text: str, reason: str, mark: str) -> Receipt:
        """Add a correction to a day that has been written."""
        correction = f"{mark}{one_line(tidy(reason))}\n\n{_required(text)}"
        if not self._layout.has_page(day) and not self._days.paths(day):
            raise Refusal(Problem("nothing_to_amend", day=day), kind="not_found")
        return self._append(Entry(at="", kind="amend", mood="", tags=(), text=correction), day)

    def add_file(self, day: date, data: bytes) -> None:
        """Add a whole day from another diary. If the day has a file, this goes beside it, and the two read as one."""
        self._layout.create()
        with locked(self._layout.root):
            usual = self._layout.settle(day)
            path = usual
            numbers = count(2)
            while os.path.lexists(path):
                path = usual.with_stem(f"{day} ({next(numbers)})")
            make_folder(path.parent, PRIVATE_FOLDER)
            replace_file(path, data, PRIVATE_FILE)

    def rebuild_index(self) -> None:
        """Make `.index.jsonl` again from the day files."""
        with locked(self._layout.root):
            self._days.watch.everything(rescan=True)
            self._index.rebuild()

    def _append(self, whole: Entry, day: date | None) -> Receipt:
        """Give the entry its time, split it if it is too long, and append all of it in one write."""
        pieces = format.split_text(whole.text, self._max_bytes)
        self._layout.create()
        with locked(self._layout.root):
            now = self._clock.now()  # Under the lock, so that a page's times run in order.
            day = day or now.date()
            at = _END_OF_DAY if day < now.date() and whole.kind != "amend" else f"{now:%H:%M}"
            held = self._count_if_large(day, len(pieces))
            if held + len(pieces) > MAX_ENTRIES_A_DAY:
                raise Refusal(Problem("page_full", day=day, most=MAX_ENTRIES_A_DAY))

            entries = [whole._replace(at=at, text=piece) for piece in pieces]
            path = self._layout.settle(day)
            make_folder(path.parent, PRIVATE_FOLDER)
            markdown = "".join(map(format.render_entry, entries))
            append_paragraph(path, markdown, title=format.render_title(day), mode=PRIVATE_FILE)
            self._days.note_written(day)

            try:
                if held:
                    self._last_tally = _Tally(self._sizes(day), held + len(entries))
                self._index.add([format.summary(day, entry) for entry in entries])
            except OSError as error:  # The entry is safe. Failing now would make the caller write it twice.
                log_failure("Could not add an entry to the diary's index", error)
        return Receipt(day, entries)

    def _sizes(self, day: date) -> dict[str, int]:
        return {path: os.path.getsize(path) for path in self._layout.expected(day) if os.path.exists(path)}

    def _count_if_large(self, day: date, to_add: int) -> int:
        """Return the number of the day's entries, or 0 if its files are too small for the limit to matter."""
        sizes = self._sizes(day)
        if sum(sizes.values()) // _SMALLEST_HEADER_BYTES + to_add <= MAX_ENTRIES_A_DAY:
            return 0
        if self._last_tally.sizes == sizes:
            return self._last_tally.entries
        return sum(format.count_headers(decode(Path(path).read_bytes())[0]) for path in sizes)

    def _newest_rows(self, most: int) -> list[Row]:
        """Return the index's rows for the latest entries, oldest first."""
        return [format.summary(each.day, each.entry) for each in self._days.last_entries(most)]


def _required(text: str) -> str:
    cleaned = tidy(text)
    if not cleaned:
        raise Refusal(Problem("blank_text"))
    return cleaned
