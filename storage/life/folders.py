"""The day folders of `.life/`, and the reading of their files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.files.conflicts import is_copy_of, original_folder
from inner_life.storage.files.stamps import StampedCache
from inner_life.storage.files.tree import Files, stamped
from inner_life.storage.files.workspace import Workspace, any_case
from inner_life.storage.life.day_file import MAX_FILE_BYTES, parse_document
from inner_life.storage.life.events import Flaw, LifeDay, read_day
from inner_life.storage.problems import Problem, Refusal

EVENTS_NAME = "events.json"
_grace = ContextVar("grace", default=timedelta(minutes=5))
"""How far ahead an event may be, and still count as having happened."""


@contextmanager
def without_grace() -> Iterator[None]:
    """Within the block, the future begins at this very moment. Other threads and requests keep their grace."""
    token = _grace.set(timedelta())
    try:
        yield
    finally:
        _grace.reset(token)


class Folder(NamedTuple):
    day: date
    name: str


class _Listing(NamedTuple):
    folders: list[Folder]
    """Oldest first."""
    others: list[str]
    """The names that are no date."""


class LifeFolders:
    def __init__(self, workspace: Workspace, clock: Clock) -> None:
        self.workspace = workspace
        self.clock = clock
        self.root = workspace.root / ".life"
        self._listing = StampedCache(self._list, most=2)
        self._days = StampedCache(self.load, most=128)

    def exists(self) -> bool:
        return os.path.lexists(self.root)

    def horizon(self) -> datetime:
        """Return the time after which all is the future, which the character must never see."""
        return self.clock.instant() + _grace.get()

    def all(self) -> list[Folder]:
        """Return every day's folder, oldest first."""
        return self.between(date.min, date.max)

    def count(self) -> int:
        return len(self._listing_now().folders)

    def between(self, first: date, last: date) -> list[Folder]:
        return [folder for folder in self._listing_now().folders if first <= folder.day <= last]

    def back_from(self, last: date) -> Iterator[Folder]:
        return reversed(self.between(date.min, last))

    def latest(self, count: int, last: date = date.max) -> list[Folder]:
        """Return the last `count` folders up to the day `last`, oldest first."""
        return self.between(date.min, last)[-count:]

    def months(self) -> set[tuple[int, int]]:
        return {(folder.day.year, folder.day.month) for folder in self.all()}

    def file_of(self, folder: Folder) -> Path:
        return any_case(self.root / folder.name, EVENTS_NAME)

    def stamped_file_of(self, folder: Folder) -> Files:
        """Return the folder's file with its stamp, if it has one. The usual name is tried first, as that is quicker."""
        usual = os.path.join(self.root, folder.name, EVENTS_NAME)
        return stamped([usual]) or stamped([str(self.file_of(folder))])

    def read(self, folders: Iterable[Folder]) -> Iterator[LifeDay]:
        """Yield each folder's day. A file that can't be read is a day with one flaw and no events."""
        for folder in folders:
            path = self.file_of(folder)
            try:
                day = self._days.get(path)
            except Refusal as refusal:
                day = LifeDay(
                    day=folder.day,
                    name=self.workspace.name_of(path),
                    begins=datetime.max.replace(tzinfo=UTC),
                    summary="",
                    events=[],
                    flaws=[Flaw(refusal.problem)],
                )
            if day:
                yield day

    def copies(self, folders: list[Folder]) -> Iterator[Problem]:
        """Report sync services' copies: of `WORLD.md`, of any day that has begun, and of these folders' files."""
        today = self.clock.today()
        for name in self._listing_now().others:
            if name == "WORLD.md":
                continue
            original = original_folder(name) or ""
            day = date_in_name(original)
            if is_copy_of(name, "WORLD.md"):
                yield self._copy(self.root / name, "WORLD.md")
            elif day and day <= today:
                yield self._copy(self.root / name, original)
        for folder in folders:
            if folder.day <= today:
                yield from self._copies_of_events(self.root / folder.name)

    def load(self, path: Path) -> LifeDay:
        name = self.workspace.name_of(path)
        document = parse_document(self.workspace.read_bytes(path, MAX_FILE_BYTES), name)
        return read_day(document, date_in_name(path.parent.name) or date.min, name, self.clock)

    def _copies_of_events(self, folder: Path) -> list[Problem]:
        try:
            names = os.listdir(folder)
        except OSError:  # Reading its events reports the cause.
            return []
        return [self._copy(folder / name, EVENTS_NAME) for name in names if is_copy_of(name, EVENTS_NAME)]

    def _copy(self, path: Path, original: str) -> Problem:
        return Problem("conflict_copy", file=self.workspace.name_of(path), original=original)

    def _listing_now(self) -> _Listing:
        return self._listing.get(self.root) or _sort_names([])

    def _list(self, root: Path) -> _Listing:
        return _sort_names(self.workspace.list_names(root))


def _sort_names(names: list[str]) -> _Listing:
    """Tell the days' folders from the rest."""
    folders, others = [], []
    for name in names:
        if day := date_in_name(name):
            folders.append(Folder(day, name))
        else:
            others.append(name)
    return _Listing(sorted(folders), others)
