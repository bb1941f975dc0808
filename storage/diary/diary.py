"""The one way into a diary."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.diary.layout import SALT_NAME, Layout
from inner_life.storage.files.workspace import OwnedFiles, Workspace, is_within
from inner_life.storage.lazy import made_once
from inner_life.storage.problems import Problem, Refusal, cause_of

if TYPE_CHECKING:  # The hook asks only whether today has a page, so these load on first use.
    from inner_life.storage.diary.catalog import Calendar, Catalog
    from inner_life.storage.diary.days import Days, Page
    from inner_life.storage.diary.format import Entry
    from inner_life.storage.diary.writer import DiaryWriter, Receipt
    from inner_life.storage.search.documents import Progress
    from inner_life.storage.search.index import SearchIndex


class DiaryReport(NamedTuple):
    days: int
    entries: int
    problems: list[Problem]


class Diary:
    def __init__(self, layout: Layout, clock: Clock, *, max_bytes: int, index_limit: int, is_trusted: bool) -> None:
        self.root = layout.root
        self._layout = layout
        self._clock = clock
        self._max_bytes = max_bytes
        self._index_limit = index_limit
        self._is_trusted = is_trusted

    def write(self, text: str, *, kind: str, mood: str, tags: list[str]) -> "Receipt":
        return self._writer.write(text, kind, mood, tags)

    def amend(self, day: date, text: str, reason: str, *, mark: str) -> "Receipt":
        """`mark` opens the entry, in the character's language."""
        return self._writer.amend(day, text, reason, mark)

    def has_page(self, day: date) -> bool | None:
        """None if the diary can't be looked into."""
        try:
            return self._layout.has_page(day)
        except (OSError, Refusal):
            return None

    def has_salt(self) -> bool:
        try:
            return bool(self._layout.salt())
        except OSError:  # `check` reports it.
            return False

    def page(self, day: date) -> "Page | None":
        """None for a day that was never written. One that may be in a folder that can't be listed is refused."""
        if (page := self._days.page(day)) is None and (unlisted := self.unlisted()):
            raise Refusal(unlisted[0])
        return page

    def pages(self, first: date | None = None, last: date | None = None) -> "Iterator[Page]":
        return self._days.pages(first, last)

    def count_days(self, first: date | None = None, last: date | None = None) -> int:
        return len(self._days.between(first, last))

    def locate(self, day: date) -> tuple[str, bool]:
        """Where `day` is or will be, and whether it exists."""
        paths = self._days.paths(day)
        usual = str(self._layout.place(day))
        return min(paths, key=len) if paths and usual not in paths else usual, bool(paths)

    def recent(self, since: date, kind: str | None, limit: int, progress: "Progress") -> "list[tuple[date, Entry]]":
        return self._catalog.recent(since, kind, limit, progress)

    def stats(self, progress: "Progress") -> "tuple[dict[str, int], Calendar]":
        return self._catalog.stats(self._clock.today(), progress)

    @property
    def index(self) -> "SearchIndex":
        return self._catalog.index

    def unlisted(self) -> list[Problem]:
        """The folders that the last look couldn't list."""
        return self._days.problems()

    def problems(self) -> list[Problem]:
        """As of the index's last answer."""
        return self.unlisted() + self.index.problems()

    @property
    def cache_folder(self) -> Path:
        return self._layout.cache

    def make_room_for_caches(self) -> None:
        """They live in the diary's folder, which a character that never wrote doesn't have."""
        with suppress(OSError, Refusal):  # Then they live in memory.
            self._layout.create()

    def rebuild_plugin_index(self) -> None:
        self._writer.rebuild_index()

    def owned_files(self) -> OwnedFiles:
        return OwnedFiles(
            part="diary", root=self.root, tops=[self.root], boundary=Workspace(self.root, follow_links=True)
        )

    def check(self) -> DiaryReport:
        self.vet()
        entries, problems, days = 0, [], self._days.between(None, None)
        for day, _ in days:
            try:
                if page := self._days.page(day):
                    entries += len(page.entries)
                    problems += [page.problem] if page.problem else []
            except Refusal as refusal:
                problems.append(refusal.problem)
        try:
            self._layout.salt()
        except OSError as error:
            problems += [] if self.unlisted() else [Problem("unreadable", file=SALT_NAME, cause=cause_of(error))]
        return DiaryReport(days=len(days), entries=entries, problems=problems + self.unlisted())

    def vet(self) -> None:
        """A stranger's checkout may bring a diary whose links would have us read or write the user's own files."""
        if self._is_trusted:
            return
        for folder, folders, files in os.walk(self.root):
            for path in (os.path.join(folder, name) for name in (*folders, *files)):
                if os.path.islink(path) and not is_within(path, self.root):
                    raise Refusal(Problem("diary_link_leaves"), kind="broken")
        self._is_trusted = True

    def vet_caches(self) -> None:
        """Enough of `vet` for one who touches only the caches, at a cost that doesn't grow with the diary."""
        cache = self.cache_folder
        if not self._is_trusted and os.path.lexists(cache) and any(map(os.path.islink, (cache, *cache.glob("*")))):
            raise Refusal(Problem("diary_link_leaves"), kind="broken")

    @made_once
    def _days(self) -> "Days":
        from inner_life.storage.diary.days import Days

        return Days(self._layout, self._clock)

    @made_once
    def _catalog(self) -> "Catalog":
        from inner_life.storage.diary.catalog import Catalog

        return Catalog(self._layout, self._days, self._clock)

    @made_once
    def _writer(self) -> "DiaryWriter":
        from inner_life.storage.diary.writer import DiaryWriter

        return DiaryWriter(
            self._layout, self._days, self._clock, max_bytes=self._max_bytes, index_limit=self._index_limit
        )
