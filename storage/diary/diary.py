"""The one way into a diary."""

import os
from collections.abc import Collection, Iterator
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.diary.layout import SALT_NAME, Layout
from inner_life.storage.files.workspace import OwnedFiles, Workspace, is_within, names_in
from inner_life.storage.lazy import made_once
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Problem, Refusal, cause_of

if TYPE_CHECKING:
    from inner_life.storage.diary.catalog import Calendar, Catalog, Correction
    from inner_life.storage.diary.days import DatedEntry, Days, Page
    from inner_life.storage.diary.format import Entry
    from inner_life.storage.diary.writer import DiaryWriter, Receipt
    from inner_life.storage.search.documents import Progress
    from inner_life.storage.search.index import SearchIndex


class DiaryReport(NamedTuple):
    """What `doctor` says of a diary."""

    days: int
    entries: int
    problems: list[Problem]


class Location(NamedTuple):
    path: str
    exists: bool


class Diary:
    """A diary's folder. One that a stranger's checkout chose isn't `is_trusted`, and must be vetted before use."""

    def __init__(self, layout: Layout, clock: Clock, *, max_bytes: int, index_limit: int, is_trusted: bool) -> None:
        self.root = layout.root
        self.cache_folder = layout.cache
        self._layout = layout
        self._clock = clock
        self._is_trusted = is_trusted
        self._max_bytes = max_bytes
        self._index_limit = index_limit

    def write(self, text: str, *, kind: str, mood: str, tags: list[str], day: date | None = None) -> "Receipt":
        """Add an entry to today, or to the end of an earlier `day`. A text over `max_bytes` becomes several."""
        return self._writer.write(text, kind, mood, tags, day)

    def amend(self, day: date, text: str, reason: str, *, mark: str) -> "Receipt":
        """Add a correction to `day`. `mark` opens it, in the character's language."""
        return self._writer.amend(day, text, reason, mark)

    def add_file(self, day: date, data: bytes) -> None:
        """Add a day's file from another diary. Call `rebuild_plugin_index` after the last."""
        self._writer.add_file(day, data)

    def rebuild_plugin_index(self) -> None:
        """Make `.index.jsonl` again, which also tells running servers to look through the folder."""
        self._writer.rebuild_index()

    def has_page(self, day: date) -> bool | None:
        """Return whether `day` has been written, or None if the diary can't be looked into."""
        try:
            return self._layout.has_page(day)
        except (OSError, Refusal):
            return None

    def looks_written(self) -> bool:
        """Return whether the folder holds more than caches and records, without looking through it."""
        try:
            return any(not name.startswith(".") for name in names_in(self.root))
        except OSError:
            return False

    def has_salt(self) -> bool:
        """Return whether there is a salt that can be read. `check` reports one that can't."""
        try:
            return bool(self._layout.salt())
        except OSError:
            return False

    def page(self, day: date) -> "Page | None":
        """Return the day's page, or None if it has none. Refuse if it may be in a folder that can't be listed."""
        page = self._days.page(day)
        if page is None and (problems := self.unlisted()):
            raise Refusal(problems[0], kind="broken")
        return page

    def pages(self, first: date | None = None, last: date | None = None) -> "Iterator[Page]":
        """Yield the pages in the range, oldest first."""
        for day, paths in self._days.between(first, last).items():
            yield self._days.read(day, paths)

    def day_files(self) -> dict[date, list[str]]:
        """Return the files of each day, oldest day first."""
        return self._days.between(None, None)

    def count_days(self, first: date | None = None, last: date | None = None) -> int:
        """Return how many days in the range have been written."""
        return len(self._days.between(first, last))

    def last_entries(self, most: int, *, until: date | None = None) -> "list[DatedEntry]":
        """Return the latest entries up to the day `until`, oldest first."""
        return self._days.last_entries(most, until)

    def locate(self, day: date) -> Location:
        """Return where `day` is, or where it would be written."""
        paths = self._days.paths(day)
        usual = str(self._layout.place(day))
        if paths and usual not in paths:
            return Location(min(paths, key=len), exists=True)
        return Location(usual, exists=bool(paths))

    def recent(self, since: date, kind: str | None, limit: int, progress: "Progress") -> "list[tuple[date, Entry]]":
        """Return the latest entries from `since` on, newest first."""
        return self._catalog.recent(since, kind, limit, progress)

    def corrections(self, days: Collection[date]) -> "list[Correction]":
        """Return the corrections that were added to these days, in the order in which they were written."""
        return self._catalog.corrections(days)

    def stats(self, progress: "Progress") -> "tuple[dict[str, int], Calendar]":
        """Return the number of entries of each kind, and facts about the days."""
        return self._catalog.stats(self._clock.today(), progress)

    @property
    def index(self) -> "SearchIndex":
        """The search index of the entries."""
        return self._catalog.index

    def unlisted(self) -> list[Problem]:
        """Return a problem for the folders that the last look couldn't list."""
        return self._days.problems()

    def problems(self) -> list[Problem]:
        """Return what was wrong when the index last answered."""
        return self.unlisted() + self.index.problems()

    def make_folder_for_caches(self) -> None:
        """Make the diary's folder, where the caches live. If it can't be made, they live in memory."""
        try:
            self._layout.create()
        except (OSError, Refusal) as error:
            log_failure("Could not make the diary's folder for the caches", error)

    def owned_files(self) -> OwnedFiles:
        """Return what a backup takes."""
        boundary = Workspace(self.root, follow_links=True)
        return OwnedFiles(part="diary", root=self.root, tops=[self.root], boundary=boundary)

    def check(self) -> DiaryReport:
        """Read every day, and report what was found."""
        self.vet()
        days = self.day_files()
        entries = 0
        problems = []
        for day, paths in days.items():
            try:
                page = self._days.read(day, paths)
            except Refusal as refusal:
                problems.append(refusal.problem)
                continue
            entries += len(page.entries)
            if page.problem:
                problems.append(page.problem)
        try:
            self._layout.salt()
        except OSError as error:
            if not self.unlisted():  # Which would be the cause.
                problems.append(Problem("unreadable", file=SALT_NAME, cause=cause_of(error)))
        return DiaryReport(days=len(days), entries=entries, problems=problems + self.unlisted())

    def vet(self) -> None:
        """Refuse an untrusted diary that holds a link out of it, by which we would read or write the user's files."""
        if self._is_trusted:
            return
        for folder, folders, files in os.walk(self.root):
            for name in (*folders, *files):
                path = os.path.join(folder, name)
                if os.path.islink(path) and not is_within(path, self.root):
                    raise Refusal(Problem("diary_link_leaves"), kind="broken")
        self._is_trusted = True

    def vet_caches(self) -> None:
        """Like `vet`, for a caller that touches only the caches and has no time to walk the whole diary."""
        if self._is_trusted or not os.path.lexists(self.cache_folder):
            return
        if any(os.path.islink(path) for path in (self.cache_folder, *self.cache_folder.glob("*"))):
            raise Refusal(Problem("diary_link_leaves"), kind="broken")

    # The hook neither reads nor writes entries, so these three are loaded on first use.

    @made_once
    def _days(self) -> "Days":
        from inner_life.storage.diary.days import Days

        return Days(self._layout, self._clock)

    @made_once
    def _writer(self) -> "DiaryWriter":
        from inner_life.storage.diary.writer import DiaryWriter

        return DiaryWriter(
            self._layout, self._days, self._clock, max_bytes=self._max_bytes, index_limit=self._index_limit
        )

    @made_once
    def _catalog(self) -> "Catalog":
        from inner_life.storage.diary.catalog import Catalog

        return Catalog(self._layout, self._days, self._clock)
