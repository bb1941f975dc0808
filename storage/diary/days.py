"""Finds and reads the days of a diary, wherever in it their files are."""

import json
import os
import stat
from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.diary.format import Entry, parse_day
from inner_life.storage.diary.layout import Layout, day_of_file
from inner_life.storage.diary.order import merge
from inner_life.storage.diary.plugin_index import IndexFollower
from inner_life.storage.files.anchors import anchor, require_in_place
from inner_life.storage.files.tree import Files, FileTree, stamped
from inner_life.storage.files.watch import Watch
from inner_life.storage.problems import Problem, Refusal, cause_of
from inner_life.storage.search.documents import Document, Loaded
from inner_life.storage.text import decode


class Page(NamedTuple):
    day: date
    entries: list[Entry]
    problem: Problem | None = None


def _read_page(day: date, paths: list[str], clock: Clock) -> Page:
    parts, problem = [], None
    for path in paths:
        try:
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise Refusal(Problem("page_not_a_file", day=day), kind="broken")
            with open(path, "rb") as file:
                text, intact = decode(file.read())
        except OSError as error:
            if isinstance(error, FileNotFoundError) and not os.path.islink(path):
                continue
            raise Refusal(Problem("page_unreadable", day=day, cause=cause_of(error)), kind="broken") from None
        if not intact:
            problem = Problem("page_not_utf8", day=day)
        parts.append(parse_day(text, day))
    return Page(day, merge(day, parts, clock), problem)


def _key_of(path: str) -> str | None:
    day = day_of_file(path)
    return day.isoformat() if day else None


class Days:
    """The diary as a search source, whose units are keyed by ISO date."""

    name = "diary"

    def __init__(self, layout: Layout, clock: Clock) -> None:
        self._layout = layout
        self._clock = clock
        # A persona's dated notes aren't diary, should the two share a folder.
        self._tree = FileTree(layout.root, _key_of, lambda folder: os.path.basename(folder).lower() != "memory")
        self._index = IndexFollower(layout.index)
        self._written: set[str] = set()
        self.watch = Watch(self, self._tree)

    def paths(self, day: date) -> list[str]:
        return [path for path, _ in self._files_now(day, self.watch.files_of(day.isoformat()))]

    def page(self, day: date) -> Page | None:
        return self.read(day, paths) if (paths := self.paths(day)) else None

    def read(self, day: date, paths: list[str]) -> Page:
        # The original before its copies, so that its entries come first within a minute.
        return _read_page(day, sorted(paths, key=len), self._clock)

    def pages(self, first: date | None, last: date | None) -> Iterator[Page]:
        for day, paths in self.between(first, last):
            yield self.read(day, paths)

    def between(self, first: date | None, last: date | None, *, reverse: bool = False) -> list[tuple[date, list[str]]]:
        start, end = (first or date.min).isoformat(), (last or date.max).isoformat()
        chosen = sorted((item for item in self.watch.everything().items() if start <= item[0] <= end), reverse=reverse)
        return [(date.fromisoformat(key), [path for path, _ in files]) for key, files in chosen]

    def problems(self) -> list[Problem]:
        try:
            require_in_place(self._layout.root)
        except Refusal as refusal:
            return [refusal.problem]
        causes = {cause_of(error) for error in self._tree.failures}
        return [Problem("diary_unlistable", cause=cause) for cause in sorted(causes)]

    def note_written(self, day: date) -> None:
        self._written.add(day.isoformat())

    def scan_all(self) -> dict[str, Files]:
        anchor(self._layout.root)
        return self._tree.scan()

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        announced = self._index.new_dates()
        keys = {self._clock.today().isoformat(), *(announced or ())}
        while self._written:
            keys.add(self._written.pop())
        if announced is None:
            return None
        seen = {key: self._files_now(day, known.get(key, ())) for key in keys if (day := date_in_name(key))}
        # A row whose day has not grown was written under another salt, to a place we don't know.
        return None if any(_size(seen.get(key, ())) == _size(known.get(key, ())) for key in announced) else seen

    def load(self, key: str, files: Files) -> Loaded:
        page = self.read(date.fromisoformat(key), [path for path, _ in files])
        return Loaded(
            [_as_document(page.day, number, entry) for number, entry in enumerate(page.entries, 1)], page.problem
        )

    def _files_now(self, day: date, known: Files) -> Files:
        paths = [path for path, _ in known]
        for expected in self._layout.expected(day):
            # Where the file system ignores case, a known `.MD` is the expected `.md` as well.
            if expected not in paths and not any(_is_same(expected, path) for path in paths):
                paths.append(expected)
        return stamped(paths)


def _as_document(day: date, number: int, entry: Entry) -> Document:
    return Document(
        id=str(number),  # A page is only ever appended to.
        text=entry.text,
        day=day,
        at=entry.at,
        kind=entry.kind,
        labels=" ".join(filter(None, (entry.unknown_kind, entry.mood, *(f"#{tag}" for tag in entry.tags)))),
        extra=json.dumps([entry.mood, entry.tags], ensure_ascii=False) if entry.mood or entry.tags else "",
    )


def as_entry(document: Document) -> Entry:
    mood, tags = json.loads(document.extra) if document.extra else ("", ())
    return Entry(at=document.at, kind=document.kind, mood=mood, tags=tuple(tags), text=document.text)


def _is_same(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def _size(files: Files) -> int:
    return sum(stamp[0] for _, stamp in files)
