"""Keeps a cache in step with the files that it is made from. Any number of processes may share it."""

import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from inner_life.storage.database import DisposableDatabase
from inner_life.storage.errors import Refusal
from inner_life.storage.search import tables
from inner_life.storage.search.documents import Loaded, Progress
from inner_life.storage.tree import Files
from inner_life.storage.watch import Watch

T = TypeVar("T")

# Short enough that other processes get their turn, and that an interrupted build loses little.
_BATCH_SECONDS = 0.4
_WORTH_REPORTING = 20
_COMPARE_SECONDS = 4


def _stamp(files: Files) -> str:
    return repr([stamp for _, stamp in files]) if files else ""


class SearchIndex:
    def __init__(self, folder: Path, name: str, watch: Watch, load: Callable[[str, Files], Loaded]) -> None:
        path = folder / f"{name}-{tables.VERSION}.sqlite3"
        self._database = DisposableDatabase(path, wait_seconds=20, durable=True)
        self._watch = watch
        self._load = load
        self._in_step_with: int | None = None
        self._writes_by_others, self._compared_at = 0, 0.0
        self.problems: list[tuple[str, str]] = []
        """The key and trouble of some units that didn't load cleanly, as of the last question."""

    def ask(self, question: Callable[[sqlite3.Connection], T], progress: Progress) -> T:
        def work(database: sqlite3.Connection) -> T:
            self._catch_up(database, progress)
            with database:
                database.execute("BEGIN")
                self.problems = tables.problems(database)
                return question(database)

        return self._database.run(work)

    def _catch_up(self, database: sqlite3.Connection, progress: Progress) -> None:
        birth = tables.birth(database)
        in_step, self._in_step_with = self._in_step_with == birth, None  # Until the changes are stored.
        changes = self._watch.take_changes()
        (writes_by_others,) = database.execute("PRAGMA data_version").fetchone()
        # Another process may have stored a file that came and went without our seeing it.
        if writes_by_others != self._writes_by_others and not 0 <= time.time() - self._compared_at < _COMPARE_SECONDS:
            in_step = False
        if not in_step:
            self._writes_by_others, self._compared_at = writes_by_others, time.time()
            # In this order, a key that is stored but not found is gone, rather than just written by someone else.
            stored = tables.stored_stamps(database)
            found = self._watch.everything(survey=bool(stored.keys() - self._watch.everything().keys()))
            changes = dict.fromkeys(stored.keys() - found.keys(), ())
            changes |= {key: files for key, files in found.items() if stored.get(key) != _stamp(files)}
        pending = sorted(changes.items(), reverse=True)
        while pending:
            if len(changes) >= _WORTH_REPORTING:
                progress(len(changes) - len(pending), len(changes))
            self._store_some(database, pending)
        if len(changes) >= _WORTH_REPORTING:
            progress(len(changes), len(changes))
        self._in_step_with = birth

    def _store_some(self, database: sqlite3.Connection, pending: list[tuple[str, Files]]) -> None:
        with database:
            database.execute("BEGIN IMMEDIATE")
            batch, deadline = tables.Batch(database), time.monotonic() + _BATCH_SECONDS
            while pending and time.monotonic() < deadline:
                key, files = pending.pop()
                if tables.stored_stamp(database, key) != _stamp(files):
                    batch.store(key, _stamp(files), self._load_or_report(key, files))
            batch.finish()

    def _load_or_report(self, key: str, files: Files) -> Loaded:
        try:
            return self._load(key, files) if files else Loaded([])
        except Refusal as refusal:
            return Loaded([], str(refusal))
