"""Finds and reads the days of a diary, wherever in its folder their files are."""

import json
import os
import stat
from collections.abc import Mapping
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
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Problem, Refusal, cause_of
from inner_life.storage.search.documents import Document, Hit, Loaded
from inner_life.storage.text import decode


class Page(NamedTuple):
    """One day's entries, from all of its files."""

    day: date
    entries: list[Entry]
    problem: Problem | None = None


class DatedEntry(NamedTuple):
    day: date
    entry: Entry


class Days:
    """The day files of one diary. It is also the diary's search source, in which a day's key is its ISO date."""

    name = "diary"

    def __init__(self, layout: Layout, clock: Clock) -> None:
        self._layout = layout
        self._clock = clock
        self._tree = FileTree(layout.root, _key_of, _may_hold_days)
        self._index = IndexFollower(layout.index)
        self._written: set[str] = set()
        self.watch = Watch(self, self._tree)

    def paths(self, day: date) -> list[str]:
        """Return the files that hold `day`."""
        known = self.watch.files_of(day.isoformat())
        return _paths_of(self._files_now(day, known))

    def between(self, first: date | None, last: date | None) -> dict[date, list[str]]:
        """Return the files of each day in the range, oldest day first. None leaves that end open."""
        start = (first or date.min).isoformat()
        end = (last or date.max).isoformat()
        known = self.watch.everything()
        return {date.fromisoformat(key): _paths_of(known[key]) for key in sorted(known) if start <= key <= end}

    def page(self, day: date) -> Page | None:
        """Return the day's page, or None if it has no file."""
        paths = self.paths(day)
        return self.read(day, paths) if paths else None

    def read(self, day: date, paths: list[str]) -> Page:
        """Return the page that these files make together. Refuse if one can't be read."""
        entries_of_each = []
        problem = None
        # The original has the shortest name. It goes first, so that its entries come first within a minute.
        for path in sorted(paths, key=len):
            text, is_intact = decode(_read_file(path, day))
            if not is_intact:
                problem = Problem("page_not_utf8", day=day)
            entries_of_each.append(parse_day(text, day))
        return Page(day, merge(day, entries_of_each, self._clock), problem)

    def last_entries(self, most: int, until: date | None = None) -> list[DatedEntry]:
        """Return the latest entries up to the day `until`, oldest first. A day that can't be read is passed over."""
        newest_first: list[DatedEntry] = []
        for day, paths in reversed(self.between(None, until).items()):
            if len(newest_first) >= most:
                break
            try:
                newest_first += [DatedEntry(day, entry) for entry in reversed(self.read(day, paths).entries)]
            except Refusal as refusal:
                log_failure("Could not read a day of the diary", refusal)
        return list(reversed(newest_first[:most]))

    def problems(self) -> list[Problem]:
        """Return why the last scan may have missed days."""
        try:
            require_in_place(self._layout.root)
        except Refusal as refusal:
            return [refusal.problem]
        causes = {cause_of(error) for error in self._tree.failures}
        return [Problem("diary_unlistable", cause=cause) for cause in sorted(causes)]

    def note_written(self, day: date) -> None:
        """Have the next look check this day, which we have just written to."""
        self._written.add(day.isoformat())

    def scan_all(self) -> dict[str, Files]:
        """Return the files of every day."""
        anchor(self._layout.root)
        return self._tree.scan()

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        """Return the files of today and of the days that a program wrote to, or None if that takes a full scan."""
        announced = self._index.new_dates()
        keys = {self._clock.today().isoformat()}
        while self._written:  # Another thread may be adding to it.
            keys.add(self._written.pop())
        if announced is None:
            return None
        seen = {}
        for key in keys | announced:
            if day := date_in_name(key):
                seen[key] = self._files_now(day, known.get(key, ()))
        # A day that the index announces, and that has not grown, was written under another salt.
        if any(_size(seen.get(key, ())) == _size(known.get(key, ())) for key in announced):
            return None
        return seen

    def load(self, key: str, files: Files) -> Loaded:
        """Return a day's entries as documents for the search index."""
        page = self.read(date.fromisoformat(key), _paths_of(files))
        documents = [_as_document(page.day, number, entry) for number, entry in enumerate(page.entries, 1)]
        return Loaded(documents, page.problem)

    def _files_now(self, day: date, known: Files) -> Files:
        """Return the day's known files as they now are, with any that has appeared in an expected place."""
        paths = _paths_of(known)
        for expected in self._layout.expected(day):
            # Where the file system ignores case, a known `.MD` is the expected `.md` as well.
            if expected not in paths and not any(_is_same_file(expected, path) for path in paths):
                paths.append(expected)
        return stamped(paths)


def as_entry(hit: Hit) -> Entry:
    """Return the entry that a hit from the search index stands for."""
    mood, tags = json.loads(hit.extra) if hit.extra else ("", ())
    return Entry(at=hit.at, kind=hit.kind, mood=mood, tags=tuple(tags), text=hit.text)


def _as_document(day: date, number: int, entry: Entry) -> Document:
    labels = [entry.unknown_kind, entry.mood, *(f"#{tag}" for tag in entry.tags)]
    return Document(
        id=str(number),  # A page is only ever appended to.
        text=entry.text,
        day=day,
        at=entry.at,
        kind=entry.kind,
        labels=" ".join(label for label in labels if label),
        extra=json.dumps([entry.mood, entry.tags], ensure_ascii=False) if entry.mood or entry.tags else "",
    )


def _read_file(path: str, day: date) -> bytes:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise Refusal(Problem("page_not_a_file", day=day), kind="broken")
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not os.path.islink(path):
            return b""  # It was deleted just now.
        raise Refusal(Problem("page_unreadable", day=day, cause=cause_of(error)), kind="broken") from None


def _key_of(path: str) -> str | None:
    day = day_of_file(path)
    return day.isoformat() if day else None


def _may_hold_days(folder: str) -> bool:
    """A persona's dated notes aren't diary, should the two share a folder."""
    return os.path.basename(folder).lower() != "memory"


def _paths_of(files: Files) -> list[str]:
    return [path for path, _ in files]


def _is_same_file(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def _size(files: Files) -> int:
    return sum(stamp[0] for _, stamp in files)  # A stamp begins with its file's size.
