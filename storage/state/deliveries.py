"""What has been delivered to each conversation, shared by the hook and the servers. It holds digests, and no text."""

import json
import os
import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from inner_life.storage.clock import Clock
from inner_life.storage.files.database import DisposableDatabase
from inner_life.storage.files.durable import PRIVATE_FOLDER, make_folder
from inner_life.storage.log import log_failure
from inner_life.storage.text import digest

T = TypeVar("T")
Heard = dict[str, dict[str, str]]
"""For each part of the briefing, a digest of each thing that it delivered."""
BRIEFED = "briefed"
"""A key of `Heard`, once there has been a briefing. Only a conversation that has had one counts as a visit."""
FILE_NAME = "conversations.sqlite3"

_CONVERSATIONS_KEPT = 200
_VISITS_KEPT = 4
_ATTEMPTS = 3
# Two clocks that are right may differ by this much. A later time is from a clock that was wrong.
_CLOCK_SLACK_SECONDS = 300
_ROUNDING_SECONDS = 2
_TABLES = (
    "CREATE TABLE IF NOT EXISTS heard (turn INTEGER PRIMARY KEY, key TEXT UNIQUE, scope TEXT, used REAL, marks TEXT)",
    "CREATE INDEX IF NOT EXISTS heard_by_scope ON heard (scope)",
    "CREATE TABLE IF NOT EXISTS visits (key TEXT PRIMARY KEY, scope TEXT, used REAL)",
    "CREATE TABLE IF NOT EXISTS before_turn (key TEXT PRIMARY KEY, marks TEXT)",
)


class Delivered(NamedTuple):
    """What one conversation has been given so far, and when."""

    heard: Heard
    """Empty for a conversation that we don't know."""
    last_turn: datetime | None
    last_visit: datetime | None
    """When the character was last in another conversation."""


class Deliveries:
    """The record for one character, as one role meets it."""

    def __init__(self, state_folder: Path, workspace: Path, role: str, clock: Clock) -> None:
        self._scope = digest(f"{os.path.realpath(workspace)}|{role}")
        self._clock = clock
        self._path = state_folder / FILE_NAME
        self._database = DisposableDatabase(self._path, wait_seconds=0.25, durable=False)

    def deliver(
        self, conversation: str, compose: Callable[[Delivered], tuple[T, Heard]], *, is_visit: bool = True
    ) -> T:
        """Return what `compose` makes for a conversation, and record what that conversation has then heard.

        `compose` runs without a lock. If another process delivered meanwhile, it runs again, so nothing is told twice.
        A turn that a machine began, such as a heartbeat, is no visit.
        """
        try:
            make_folder(self._path.parent, PRIVATE_FOLDER)
        except OSError as error:
            log_failure("Could not make the state folder", error)
        key = self._key(conversation)
        for _ in range(_ATTEMPTS):
            stored, delivered = self._database.run(partial(self._read, key=key))
            delivery, heard = compose(delivered)
            write = partial(self._write_unless_changed, key=key, stored=stored, heard=heard, is_visit=is_visit)
            if self._database.run(write):
                break
        return delivery

    def last_visit(self) -> datetime | None:
        if not os.path.exists(self._path):
            return None
        _, delivered = self._database.run(partial(self._read, key=""))
        return delivered.last_visit

    def has_briefed(self, conversation: str) -> bool:
        if not os.path.exists(self._path):
            return False
        _, delivered = self._database.run(partial(self._read, key=self._key(conversation)))
        return BRIEFED in delivered.heard

    def fork(self, conversation: str, idle_seconds: float) -> None:
        """Give a copied conversation the record of its original.

        Hosts don't name the original, so we take the last one that was used before the time when it fell idle.
        """
        self._change(
            """INSERT OR IGNORE INTO heard (key, scope, used, marks)
               SELECT :key, scope, used, marks FROM heard WHERE scope = :scope AND instr(marks, '"briefed"')
               ORDER BY used > :idle_since, abs(used - :idle_since) LIMIT 1""",
            key=self._key(conversation),
            scope=self._scope,
            idle_since=self._now() - idle_seconds + _ROUNDING_SECONDS,
        )

    def save_before_turn(self, conversation: str) -> None:
        """Keep a copy of the record, for a host that may drop the coming turn from its history."""
        self._change(
            "DELETE FROM before_turn WHERE key = :key",
            "INSERT INTO before_turn SELECT key, marks FROM heard WHERE key = :key",
            "DELETE FROM before_turn WHERE rowid <= (SELECT max(rowid) FROM before_turn) - :kept",
            key=self._key(conversation),
            kept=_CONVERSATIONS_KEPT,
        )

    def undo_last_turn(self, conversation: str) -> None:
        """Go back to the copy that `save_before_turn` kept."""
        self._change(
            """UPDATE heard SET marks = coalesce((SELECT marks FROM before_turn WHERE key = :key), '{}')
               WHERE key = :key""",
            key=self._key(conversation),
        )

    def _key(self, conversation: str) -> str:
        return digest(f"{self._scope}|{conversation}")

    def _now(self) -> float:
        return self._clock.instant().timestamp()

    def _read(self, database: sqlite3.Connection, *, key: str) -> tuple[str, Delivered]:
        """Return the record as it is stored, and as a value."""
        _make_tables(database)
        latest = self._now() + _CLOCK_SLACK_SECONDS
        stored, used = database.execute("SELECT marks, used FROM heard WHERE key = ?", (key,)).fetchone() or ("{}", 0)
        (last_visit,) = database.execute(
            "SELECT max(used) FROM visits WHERE scope = ? AND key != ? AND used <= ?", (self._scope, key, latest)
        ).fetchone()
        last_turn = _moment(used) if used <= latest else None
        return stored, Delivered(_parse(stored), last_turn, _moment(last_visit))

    def _write_unless_changed(
        self, database: sqlite3.Connection, *, key: str, stored: str, heard: Heard, is_visit: bool
    ) -> bool:
        row = {"scope": self._scope, "key": key, "used": self._now(), "marks": json.dumps(heard)}
        with database:
            database.execute("BEGIN IMMEDIATE")
            _make_tables(database)
            if database.execute("SELECT 1 FROM heard WHERE key = ? AND marks != ?", (key, stored)).fetchone():
                return False
            database.execute("REPLACE INTO heard (key, scope, used, marks) VALUES (:key, :scope, :used, :marks)", row)
            self._keep_latest(database, "heard", _CONVERSATIONS_KEPT)
            if is_visit and BRIEFED in heard:
                latest = self._now() + _CLOCK_SLACK_SECONDS
                database.execute("DELETE FROM visits WHERE scope = ? AND used > ?", (self._scope, latest))
                database.execute("REPLACE INTO visits VALUES (:key, :scope, :used)", row)
                self._keep_latest(database, "visits", _VISITS_KEPT)
        return True

    def _keep_latest(self, database: sqlite3.Connection, table: str, most: int) -> None:
        database.execute(
            f"""DELETE FROM {table} WHERE rowid IN
                (SELECT rowid FROM {table} WHERE scope = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
            (self._scope, most),
        )

    def _change(self, *statements: str, **values: object) -> None:
        """Run the statements as one transaction, if there is any record yet."""

        def change(database: sqlite3.Connection) -> None:
            with database:
                database.execute("BEGIN IMMEDIATE")
                _make_tables(database)
                for statement in statements:
                    database.execute(statement, values)

        if os.path.exists(self._path):
            self._database.run(change)


def _make_tables(database: sqlite3.Connection) -> None:
    for statement in _TABLES:
        database.execute(statement)


def _moment(timestamp: float | None) -> datetime | None:
    return datetime.fromtimestamp(timestamp, UTC) if timestamp else None


def _parse(stored: str) -> Heard:
    try:
        return {part: digests for part, digests in json.loads(stored).items() if isinstance(digests, dict)}
    except (ValueError, TypeError, AttributeError) as error:
        log_failure("Could not read what a conversation has heard", error)
        return {}
