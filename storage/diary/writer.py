"""Adds entries to a diary."""

import os
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.diary import format
from inner_life.storage.diary.days import Days
from inner_life.storage.diary.format import Entry
from inner_life.storage.diary.layout import Layout
from inner_life.storage.diary.plugin_index import IndexWriter, Row
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, append_paragraph, locked, make_folder
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import decode, first_bytes, one_line, tidy

MAX_ENTRIES_A_DAY = 10_000
_SMALLEST_HEADER_BYTES = 8


class Receipt(NamedTuple):
    day: date
    entry: Entry
    truncated: bool


class DiaryWriter:
    def __init__(self, layout: Layout, days: Days, clock: Clock, *, max_bytes: int, index_limit: int) -> None:
        self._layout = layout
        self._days = days
        self._clock = clock
        self._max_bytes = max_bytes
        self._index = IndexWriter(layout.index, index_limit, self._newest_rows)
        self._counted: tuple[object, int] = (None, 0)

    def write(self, text: str, kind: str, mood: str, tags: list[str]) -> Receipt:
        return self._append(_required(text), kind=kind, mood=format.safe_mood(mood), tags=format.safe_tags(tags))

    def amend(self, day: date, text: str, reason: str, mark: str) -> Receipt:
        correction = _required(text)
        if not self._layout.has_page(day) and not self._days.paths(day):
            raise Refusal(Problem("nothing_to_amend", day=day), kind="not_found")
        return self._append(f"{mark}{one_line(tidy(reason))}\n\n{correction}", kind="amend", day=day)

    def rebuild_index(self) -> None:
        with locked(self._layout.root):
            self._index.rebuild()

    def _append(
        self, text: str, *, kind: str, mood: str = "", tags: tuple[str, ...] = (), day: date | None = None
    ) -> Receipt:
        body = first_bytes(text, self._max_bytes).rstrip()
        self._layout.create()
        with locked(self._layout.root):
            now = self._clock.now()  # Under the lock, so that a page's times run in order.
            day = day or now.date()
            entry = Entry(at=f"{now:%H:%M}", kind=kind, mood=mood, tags=tags, text=body)
            path = self._layout.settle(day)
            held = self._count(day)
            if held >= MAX_ENTRIES_A_DAY:
                raise Refusal(Problem("page_full", day=day, most=MAX_ENTRIES_A_DAY))
            make_folder(path.parent, PRIVATE_FOLDER)
            append_paragraph(path, format.render_entry(entry), title=format.render_title(day), mode=PRIVATE_FILE)
            self._days.note_written(day)
            # The entry is safe. Failing now would only make the caller write it twice.
            with suppress(OSError):
                if held:
                    self._counted = (self._sizes(day), held + 1)
                self._index.add(format.summary(day, entry))
        return Receipt(day, entry, truncated=body != text)

    def _sizes(self, day: date) -> dict[str, int]:
        sizes = {}
        for path in self._layout.expected(day):
            with suppress(FileNotFoundError, NotADirectoryError):
                sizes[path] = os.path.getsize(path)
        return sizes

    def _count(self, day: date) -> int:
        """The day's entries, or 0 while it is too small to be full."""
        sizes = self._sizes(day)
        if sum(sizes.values()) < MAX_ENTRIES_A_DAY * _SMALLEST_HEADER_BYTES:
            return 0
        if self._counted[0] == sizes:
            return self._counted[1]
        return sum(format.count_headers(decode(Path(path).read_bytes())[0]) for path in sizes)

    def _newest_rows(self, most: int) -> list[Row]:
        rows: list[Row] = []
        for day, paths in self._days.between(None, None, reverse=True):
            with suppress(Refusal):
                rows += [format.summary(day, entry) for entry in reversed(self._days.read(day, paths).entries)]
            if len(rows) >= most:
                break
        return rows[:most][::-1]


def _required(text: str) -> str:
    if cleaned := tidy(text):
        return cleaned
    raise Refusal(Problem("blank_text"))
