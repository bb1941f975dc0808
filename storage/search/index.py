"""Keeps a search cache in step with the files that it is made from. Any number of processes may share the cache."""

import math
import re
import sqlite3
import time
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import TypeVar

from inner_life.storage.clock import split_date
from inner_life.storage.files.database import DisposableDatabase
from inner_life.storage.files.tree import Files
from inner_life.storage.files.watch import Watch
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search import tables
from inner_life.storage.search.documents import (
    GrowingSource,
    LargeSource,
    Loaded,
    Progress,
    Ref,
    Source,
    Unit,
    no_progress,
)
from inner_life.storage.search.erasing import discard_caches, drop_dead_words
from inner_life.storage.search.storing import Batch, merge_segments
from inner_life.storage.search.tables import StoredUnit

T = TypeVar("T")

# One transaction is short enough that other processes get their turn, and that few unwritten pages are held in memory.
_BATCH_SECONDS = 0.15
# In a very large cache each commit rewrites much of an index, so a long build of one commits less often.
_LARGE_CACHE_BYTES = 80_000_000
_LONG_BUILD_SECONDS = 12
_LONG_BATCH_SECONDS = 1.5
_UNITS_WORTH_REPORTING = 20
_UNITS_WORTH_MERGING = 1000
# How long to wait for a cache that another process holds. One that stores nothing for so long has been stopped.
_WAIT_SECONDS = 3
_WAIT_SECONDS_WITH_A_TIME_LIMIT = 0.1
# While other processes write to the cache, it is compared with all the files this often.
_COMPARE_SECONDS = 4
# With a time limit, a source of more units than this is scanned only when its signal changes, or after an hour.
_FEW_UNITS = 400
_RESCAN_SECONDS = 3600
# Counts the batches stored, so that a copy from the past shows as one. This field of the header is free for our use.
_REVISION = "PRAGMA application_id"


class SearchIndex:
    """A full-text index of some sources, which catches up with their files before it answers.

    With a `time_limit`, in seconds, it stops catching up after that long, and goes on at the next question. It may
    then miss what it had no time to read, and `is_stale` tells which hits it can't vouch for.
    """

    def __init__(
        self, folder: Path, name: str, watches: Iterable[Watch[Source]], *, time_limit: float = math.inf
    ) -> None:
        self._path = folder / f"{name}-{tables.VERSION}.sqlite3"
        self._watches = {watch.watched.name: watch for watch in watches}
        self._time_limit = time_limit
        self._has_time_limit = time_limit < math.inf
        wait = _WAIT_SECONDS_WITH_A_TIME_LIMIT if self._has_time_limit else _WAIT_SECONDS
        self._database = DisposableDatabase(
            self._path, wait_seconds=wait, durable=True, patient=not self._has_time_limit
        )
        self._others = _OtherWriters()
        # The generation of the cache, for as long as it holds all that the watches have reported.
        self._in_step_with: int | None = None
        # What the last catching up found, which sources it didn't scan, and what it couldn't read.
        self._seen: dict[Unit, Files] = {}
        self._unscanned: dict[str, LargeSource] = {}
        self._problems: dict[Unit, Problem] = {}

    def catch_up(self, progress: Progress = no_progress) -> None:
        """Store what has changed in the files. Every question does this first."""
        self.ask(lambda database: None, progress)

    def problems(self, today: date = date.max) -> list[Problem]:
        """Return what was wrong with any unit at the last question, but for the units of days after `today`."""
        found = []
        for unit, problem in self._problems.items():
            dated = split_date(unit.key)
            if not dated or dated[0] <= today:
                found.append(problem)
        return found

    def erase_traces(self) -> None:
        """Leave no text that is gone from the files in this cache, and discard every other cache of its kind."""

        def work(database: sqlite3.Connection) -> None:
            for watch in self._watches.values():
                watch.everything(rescan=True)
            self._in_step_with = None
            self._catch_up(database, math.inf, no_progress)
            drop_dead_words(database)

        self._database.scrub(work)
        discard_caches(self._path.parent, kind=self._path.name.partition("-")[0], but=self._path)

    def ask(
        self, question: Callable[[sqlite3.Connection], T], progress: Progress = no_progress, *, skip: Unit | None = None
    ) -> T:
        """Catch up, and then run `question` on one consistent state of the cache. For this package only.

        `skip` is a recent unit that this question has no use for. Its changes are left for a later question to store.
        """
        deadline = time.monotonic() + self._time_limit

        def work(database: sqlite3.Connection) -> T:
            self._catch_up(database, deadline, progress, skip)
            with database:
                database.execute("BEGIN")
                self._problems = tables.problems(database)
                return question(database)

        return self._database.run(work)

    def follow_up(self, question: Callable[[sqlite3.Connection], T]) -> T:
        """Run a question that belongs with the one just asked, without catching up again if the cache is the same."""

        def work(database: sqlite3.Connection) -> T:
            if not self._others.has_seen(database):
                self._catch_up(database, time.monotonic() + self._time_limit, no_progress)
            return question(database)

        return self._database.run(work)

    def is_stale(self, database: sqlite3.Connection, ref: Ref) -> bool:
        """Return whether a document's file has changed since it was stored. For use within `ask`."""
        unit = Unit(ref.source, ref.unit)
        if unit not in self._seen and unit.source in self._unscanned:
            self._seen[unit] = self._unscanned[unit.source].files_of(unit.key)
        if unit not in self._seen:  # Its source was scanned, and it hadn't changed.
            return False
        files = self._seen[unit]
        return not files or tables.stored_unit(database, unit).stamp != _stamp(files)

    def _catch_up(
        self, database: sqlite3.Connection, deadline: float, progress: Progress, skip: Unit | None = None
    ) -> None:
        """Store the units that have changed, until the deadline, which is a reading of `time.monotonic`."""
        generation = tables.generation(database)
        must_compare = self._others.call_for_comparison(database) or self._in_step_with != generation
        self._in_step_with = None  # A failure below must not lose the changes that the watches hand over.
        self._seen, self._unscanned = {}, {}
        pending: list[Unit] = []
        signals = {}  # Read before the scans, so that a write during one shows as a new signal.
        for name, watch in self._watches.items():
            source = watch.watched
            if deadline < math.inf and isinstance(source, LargeSource):
                signals[name] = repr(source.signal())
                if _was_scanned_lately(database, name, signals[name]):
                    self._unscanned[name] = source
            if name in self._unscanned:
                seen = self._unscanned[name].recent_units()
                differing = _not_held(database, name, seen)
            elif must_compare:
                seen = differing = _differences(database, watch)
            else:
                seen = watch.take_changes()
                differing = _not_held(database, name, seen)
            self._seen |= {Unit(name, key): files for key, files in seen.items()}
            pending += [Unit(name, key) for key in differing]
        if must_compare:
            self._others.note_comparison()

        # On a slow disk the scans may have taken all the time. Storing still gets half, or it would never catch up.
        deadline = max(deadline, time.monotonic() + self._time_limit / 2)
        if not self._store_all(database, [unit for unit in pending if unit != skip], deadline, progress):
            return
        for name, signal in signals.items():
            if name not in self._unscanned:
                _record_scan(database, name, signal)
        if not self._unscanned and skip not in self._seen:
            self._in_step_with = generation

    def _store_all(self, database: sqlite3.Connection, units: list[Unit], deadline: float, progress: Progress) -> bool:
        """Store the units in batches. Return whether there was time for them all."""
        # Units are taken from the end. In a hurry the latest matter most, and otherwise rising numbers store fastest.
        pending = sorted(units, key=_recency, reverse=deadline == math.inf)
        total, started = len(pending), time.monotonic()
        while pending:
            if total >= _UNITS_WORTH_REPORTING:
                progress(total - len(pending), total)
            is_long_build = time.monotonic() - started > _LONG_BUILD_SECONDS and _is_large(database)
            self._store_batch(database, pending, _LONG_BATCH_SECONDS if is_long_build else _BATCH_SECONDS, deadline)
            if pending and time.monotonic() >= deadline:
                return False
        if total >= _UNITS_WORTH_MERGING and deadline == math.inf:
            merge_segments(database)
        if total >= _UNITS_WORTH_REPORTING:
            progress(total, total)
        return True

    def _store_batch(self, database: sqlite3.Connection, pending: list[Unit], seconds: float, deadline: float) -> None:
        """Store units from the end of `pending` in one transaction of about `seconds`, and take them off the list."""
        with database:
            database.execute("BEGIN IMMEDIATE")
            batch, changes_before = Batch(database), database.total_changes
            end_of_batch = min(time.monotonic() + seconds, deadline)
            while pending and self._store_unit(database, batch, pending[-1], deadline):
                pending.pop()
                if time.monotonic() >= end_of_batch:
                    break
            batch.finish()
            if database.total_changes != changes_before:
                self._others.note_own_write(database)

    def _store_unit(self, database: sqlite3.Connection, batch: Batch, unit: Unit, deadline: float) -> bool:
        """Store one unit, and return whether there was time for all of it."""
        files, stored = self._seen[unit], tables.stored_unit(database, unit)
        if _holds(stored, files):  # Another process stored it while we waited.
            return True
        return batch.store(unit, _stamp(files), self._load(unit, files, stored.bookmark), deadline)

    def _load(self, unit: Unit, files: Files, bookmark: str) -> Loaded:
        """Read a unit. One that can't be read has a problem and no documents, so that it doesn't cost every search."""
        if not files:
            return Loaded([])
        source = self._watches[unit.source].watched
        try:
            if bookmark and isinstance(source, GrowingSource):
                return source.load_rest(unit.key, files, bookmark)
            return source.load(unit.key, files)
        except Refusal as refusal:
            return Loaded([], refusal.problem)
        except ValueError as error:
            return Loaded([], Problem("unreadable", file=":".join(unit), cause=type(error).__name__))


class _OtherWriters:
    """Notices what other processes do to the cache, which our own watches can't tell us."""

    def __init__(self) -> None:
        self._last_write: tuple[sqlite3.Connection, int] | None = None
        self._revision = 0
        self._wrote_since_comparison = False
        self._compared_at = 0.0

    def call_for_comparison(self, database: sqlite3.Connection) -> bool:
        """Return whether the whole cache must now be compared with the files."""
        last_write = (database, database.execute("PRAGMA data_version").fetchone()[0])
        if last_write != self._last_write:
            revision_before = self._revision
            self._revision = database.execute(_REVISION).fetchone()[0]
            self._last_write = last_write
            self._wrote_since_comparison = True
            if self._revision <= revision_before:  # An older copy has been put in its place.
                return True
        # Another process may have stored a file that came and went without our seeing it.
        return self._wrote_since_comparison and not 0 <= time.time() - self._compared_at < _COMPARE_SECONDS

    def has_seen(self, database: sqlite3.Connection) -> bool:
        """Return whether the last catching up used this connection. There is a new one after anyone else's write."""
        return self._last_write is not None and self._last_write[0] is database

    def note_comparison(self) -> None:
        self._wrote_since_comparison = False
        self._compared_at = time.time()

    def note_own_write(self, database: sqlite3.Connection) -> None:
        self._revision = database.execute(_REVISION).fetchone()[0] + 1
        database.execute(f"{_REVISION} = {self._revision}")


def _is_large(database: sqlite3.Connection) -> bool:
    (size,) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    return bool(size > _LARGE_CACHE_BYTES)


def _recency(unit: Unit) -> tuple[bool, str]:
    """Return a key that sorts units by date. Those with none, such as `MEMORY.md`, count as the latest."""
    has_a_date = re.match(r"\d{4}-", unit.key)
    return not has_a_date, unit.key


def _stamp(files: Files) -> str:
    return repr([stamp for _, stamp in files]) if files else ""


def _holds(stored: StoredUnit, files: Files) -> bool:
    """Return whether the cache holds all of a unit whose files are these."""
    return bool(stored.is_complete) and stored.stamp == _stamp(files)


def _not_held(database: sqlite3.Connection, source: str, seen: dict[str, Files]) -> dict[str, Files]:
    """Return those of some units that the cache doesn't hold as they are."""
    stored = {key: tables.stored_unit(database, Unit(source, key)) for key in seen}
    return {key: files for key, files in seen.items() if not _holds(stored[key], files)}


def _differences(database: sqlite3.Connection, watch: Watch[Source]) -> dict[str, Files]:
    """Return the files of each unit that the cache doesn't hold as it is. A unit that is gone has none."""
    watch.take_changes()  # The comparison covers them.
    # In this order, a unit that is stored but not found is gone, rather than just written by someone else.
    stored = tables.stored_units(database, watch.watched.name)
    found = watch.everything()
    if stored.keys() - found.keys():
        found = watch.everything(rescan=True)
    gone: dict[str, Files] = {key: () for key in stored if key not in found}
    return gone | {key: files for key, files in found.items() if not _holds(stored.get(key, StoredUnit()), files)}


def _was_scanned_lately(database: sqlite3.Connection, source: str, signal: str) -> bool:
    scan = database.execute("SELECT at FROM scans WHERE source = ? AND signal = ?", (source, signal)).fetchone()
    return scan is not None and 0 <= time.time() - scan[0] < _RESCAN_SECONDS


def _record_scan(database: sqlite3.Connection, source: str, signal: str) -> None:
    """Spare the next turns a scan of this source, if it is large."""
    (units,) = database.execute("SELECT count(*) FROM units WHERE source = ?", (source,)).fetchone()
    if units > _FEW_UNITS:
        database.execute("REPLACE INTO scans VALUES (?, ?, ?)", (source, signal, time.time()))
