"""A SQLite file that holds nothing irreplaceable: it is made again when ruined, and done without when out of reach."""

import os
import sqlite3
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, TypeVar

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER
from inner_life.storage.log import log_failure

T = TypeVar("T")

_RETRY_DISK_SECONDS = 300
_WAIT_TO_EMPTY_SECONDS = 2
_MOST_FAILURES = 2
_HELD = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED}
_OUT_OF_REACH = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PROTOCOL,
}
_CORRUPT = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
# SQLite has no code of its own for tables that aren't as we made them.
_SIGNS_OF_DAMAGE = (
    "no such table",
    "no such column",
    "has no column",
    "values were supplied",
    "file format",
    "vtable constructor failed",
    "Could not decode",
)


def discard(path: Path) -> None:
    """Delete a database and its journal. Windows won't delete a file that is open elsewhere, so there it is emptied."""
    journal = path.with_name(f"{path.name}-journal")
    try:
        journal.unlink(missing_ok=True)
    except PermissionError:
        os.truncate(journal, 0)
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        with closing(sqlite3.connect(path, timeout=_WAIT_TO_EMPTY_SECONDS)) as connection:
            try:
                connection.execute("BEGIN EXCLUSIVE")  # So that no writer puts its pages back.
            except sqlite3.Error as error:
                log_failure("Could not lock a database before emptying it", error)
            os.truncate(path, 0)


class _FileState(NamedTuple):
    inode: int
    size: int
    modified: int
    changed: int


class _ConnectionHolder:
    """At most one open connection. Uses a rollback journal: damage to WAL's shared memory would kill the process."""

    def __init__(self) -> None:
        self.connection: sqlite3.Connection | None = None
        self._close: Callable[[], object] = lambda: None

    def open(self, place: Path | str, wait_seconds: float, durable: bool) -> sqlite3.Connection:
        if self.connection is None:
            connection = sqlite3.connect(place, timeout=wait_seconds, isolation_level=None, check_same_thread=False)
            self._close = weakref.finalize(self, connection.close)
            connection.execute(f"PRAGMA synchronous = {'NORMAL' if durable else 'OFF'}")
            connection.execute(f"PRAGMA fullfsync = {'ON' if durable else 'OFF'}")  # F_FULLFSYNC, on macOS.
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute("PRAGMA cache_spill = OFF")  # Or a long write shuts out readers, and waits for each.
            self.connection = connection
        return self.connection

    def close(self) -> None:
        self._close()
        self.connection = None


class DisposableDatabase:
    """Runs work on the file if it can, and on an empty database in memory if it can't.

    A file that another process holds is waited for once, for `wait_seconds`, and then done without until it is free.
    A `patient` database goes on waiting for as long as the holder keeps writing. A `durable` one syncs each commit.
    """

    def __init__(self, path: Path, *, wait_seconds: float, durable: bool, patient: bool = False) -> None:
        self._path = path
        self._wait_seconds = wait_seconds
        self._durable = durable
        self._patient = patient
        self._lock = threading.RLock()
        self._disk = _ConnectionHolder()
        self._memory = _ConnectionHolder()
        self._last_seen: _FileState | None = None
        self._was_held = False
        self._in_memory_until = 0.0

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Return what `work` returns.

        It may be called again, on an empty database. It gets a new connection after anyone else has written.
        """
        with self._lock:
            failures = 0
            while self._may_use_disk():
                try:
                    result = work(self._connect())
                except (sqlite3.DatabaseError, UnicodeDecodeError, OSError) as error:
                    if self._recover(error):
                        failures += 1
                    if failures == _MOST_FAILURES:
                        self._in_memory_until = time.monotonic() + _RETRY_DISK_SECONDS
                else:
                    self._last_seen = self._state()
                    self._memory.close()
                    return result
            return work(self._memory.open(":memory:", 0, durable=False))

    def scrub(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """Like `run`, and leaves no deleted row in the file. A file that can't be rewritten is discarded."""

        def work_and_vacuum(connection: sqlite3.Connection) -> None:
            work(connection)
            connection.execute("VACUUM")

        with self._lock:
            self.run(work_and_vacuum)
            if self._memory.connection and os.path.exists(self._path):
                discard(self._path)

    def close(self) -> None:
        self._disk.close()
        self._memory.close()

    def _may_use_disk(self) -> bool:
        has_a_home = os.path.isdir(self._path.parent.parent)  # We make only the file's own folder.
        if time.monotonic() < self._in_memory_until or not has_a_home:
            self._disk.close()
            return False
        self._was_held = self._was_held and self._is_held()
        return not self._was_held

    def _is_held(self) -> bool:
        """Return whether another connection has the file locked."""
        if not os.path.exists(self._path):
            return False
        try:
            with closing(sqlite3.connect(self._path, timeout=0)) as connection:
                connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            return _code_of(error) in _HELD
        return False

    def _recover(self, error: Exception) -> bool:
        """Prepare for another attempt, and return whether this one counts as a failure of the file.

        An error that is the work's own, and not the file's, is raised again.
        """
        before, now = self._last_seen, self._state()
        code = _code_of(error)
        if code in _HELD:
            self._disk.close()
            holder_is_writing = now != before
            self._was_held = not (self._patient and holder_is_writing)
            return not self._patient

        was_replaced = before is None or now is None or before.inode != now.inode
        if isinstance(error, OSError) or code in _OUT_OF_REACH or was_replaced:
            log_failure("Could not reach a database", error)
            self._disk.close()
            return True

        if not self._is_damaged(error):
            raise error
        log_failure("A database was damaged, and is made again", error)
        self._disk.close()
        try:
            discard(self._path)
        except (OSError, sqlite3.Error) as second_error:
            log_failure("Could not delete a damaged database", second_error)
        return True

    def _is_damaged(self, error: Exception) -> bool:
        if isinstance(error, UnicodeDecodeError) or _code_of(error) in _CORRUPT:
            return True
        if any(sign in str(error) for sign in _SIGNS_OF_DAMAGE) or not self._disk.connection:
            return True
        try:
            return bool(self._disk.connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok")
        except sqlite3.Error as second:
            return _code_of(second) in _CORRUPT

    def _state(self) -> _FileState | None:
        try:
            status = os.stat(self._path)
        except OSError:
            return None
        return _FileState(
            inode=status.st_ino, size=status.st_size, modified=status.st_mtime_ns, changed=status.st_ctime_ns
        )

    def _connect(self) -> sqlite3.Connection:
        state = self._state()
        if state is None:
            self._disk.close()
            self._path.parent.mkdir(PRIVATE_FOLDER, exist_ok=True)
            _create_private_file(self._path)
            state = self._state()
        elif state != self._last_seen:
            # SQLite trusts the pages that it has read while a counter in the file is the same, as it can be in a copy.
            self._disk.close()
        self._last_seen = state
        return self._disk.open(self._path, self._wait_seconds, self._durable)


def _create_private_file(path: Path) -> None:
    """SQLite would make the file readable by everyone."""
    try:
        path.touch(PRIVATE_FILE, exist_ok=False)
    except FileExistsError:  # Another process has just made it.
        return


def _code_of(error: Exception) -> int:
    """Return SQLite's primary result code, or 0 for an error that isn't SQLite's."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
