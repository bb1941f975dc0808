"""The cache's tables, and how to read their rows. `storing.py` writes them."""

import json
import os
import sqlite3
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from inner_life.storage.problems import Problem
from inner_life.storage.search.documents import Hit, Ref, Unit

# Part of the file's name. Raise it whenever the tables, the tokens or a source's documents change.
VERSION = 7

# A row's number is its day, shifted by this many bits, plus its place in that day. So a range of dates is a range of
# numbers, which FTS5 can search without a join, and neighbours differ by one. A document with no day has day 0.
DAY_SHIFT = 32

# A row's `tier`. Each is searched only when those before it give too few hits.
CURRENT, DERIVED, OUTDATED = 0, 1, 2

GIVEN_NUMBERS = "(SELECT value FROM json_each(:numbers))"
"""An SQL list, for IN, of the numbers in the parameter `numbers`."""

_SCHEMA = (
    """CREATE TABLE units (source TEXT, key TEXT, stamp TEXT, is_complete INTEGER, bookmark TEXT, problem TEXT,
                           day INTEGER, PRIMARY KEY (source, key)) WITHOUT ROWID""",
    "CREATE INDEX troubled_units ON units (problem) WHERE problem != ''",
    # The character's own lines and derived documents have their terms in `minor_terms`, so that a search can cheaply
    # leave them out, even of its count of how common a word is.
    """CREATE TABLE documents (id INTEGER PRIMARY KEY, source TEXT, unit TEXT, place INTEGER, checksum INTEGER,
                               fingerprint INTEGER, tier INTEGER, name TEXT, day INTEGER, at TEXT, kind TEXT,
                               hidden_until REAL, speaker TEXT, side TEXT, conversation TEXT, aside TEXT,
                               marked_days TEXT, labels TEXT, extra TEXT, text TEXT, terms TEXT, minor_terms TEXT,
                               words TEXT, original TEXT)""",
    "CREATE INDEX documents_by_unit ON documents (source, unit, place)",
    "CREATE INDEX documents_by_time ON documents (day, at)",
    "CREATE INDEX documents_by_kind ON documents (kind, day, at)",
    "CREATE INDEX documents_by_fingerprint ON documents (fingerprint)",
    "CREATE INDEX hidden_documents ON documents (hidden_until) WHERE hidden_until IS NOT NULL",
    "CREATE INDEX lower_tiers ON documents (tier) WHERE tier > 0",
    "CREATE TABLE marked_days (day INTEGER, document INTEGER, PRIMARY KEY (day, document)) WITHOUT ROWID",
    "CREATE VIRTUAL TABLE by_words USING fts5 (words, content=documents, content_rowid=id, tokenize=ascii)",
    """CREATE VIRTUAL TABLE by_terms
       USING fts5 (terms, minor_terms, content=documents, content_rowid=id, tokenize=ascii)""",
    "CREATE TABLE vocabulary (word TEXT PRIMARY KEY, is_name INTEGER) WITHOUT ROWID",
    "CREATE INDEX names ON vocabulary (word) WHERE is_name",
    "CREATE TABLE languages (name TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE totals (kind TEXT PRIMARY KEY, documents INTEGER, characters INTEGER) WITHOUT ROWID",
    "CREATE TABLE scans (source TEXT PRIMARY KEY, signal TEXT, at REAL) WITHOUT ROWID",
    "CREATE TABLE versions (generation INTEGER, days INTEGER)",
)


class StoredUnit(NamedTuple):
    stamp: str = ""
    """Of the files that all its rows are true to. Empty if there are none."""
    is_complete: bool = True
    """False if time ran out before all its documents were stored."""
    bookmark: str = ""


class Row(NamedTuple):
    """One stored document, without its tokens. The fields that it shares with `Document` mean the same.

    A search reads a hundred rows to show ten, so the fields are the columns as they are stored.
    """

    number: int
    source: str
    unit: str
    name: str
    """The document's `id`."""
    place: int
    """Its position within its unit."""
    fingerprint: int
    """The same for documents that say the same."""
    tier: int
    at: str
    kind: str
    speaker: str
    side: str
    conversation: str
    aside: str
    marked_ordinals: str
    """Those of its `marked_days`, with spaces between them."""
    labels: str
    extra: str
    text: str
    original: str

    @property
    def ref(self) -> Ref:
        return Ref(self.source, self.unit, self.name)

    @property
    def day(self) -> date | None:
        ordinal = self.number >> DAY_SHIFT
        return date.fromordinal(ordinal) if ordinal else None

    @property
    def marked_days(self) -> tuple[date, ...]:
        return tuple(date.fromordinal(int(ordinal)) for ordinal in self.marked_ordinals.split())

    def as_hit(self, snippet: str, score: float = 0.0, repeats: int = 1) -> Hit:
        if self.speaker:
            snippet = f"{self.speaker}: {snippet}"
        return Hit(
            ref=self.ref,
            day=self.day,
            at=self.at,
            kind=self.kind,
            snippet=f"{snippet} {self.aside}" if self.aside else snippet,
            text=self.original or self.text,
            labels=self.labels,
            score=score,
            speaker=self.speaker,
            side=self.side,
            conversation=self.conversation,
            marked_days=self.marked_days,
            outdated=self.tier == OUTDATED,
            extra=self.extra,
            repeats=repeats,
        )


ROW_COLUMNS = """id, source, unit, name, place, fingerprint, tier, at, kind, speaker, side, conversation, aside,
                 marked_days, labels, extra, text, original"""
"""The columns of `documents` that make a `Row`, in its order."""


def rows(database: sqlite3.Connection, clauses: str, values: dict[str, object]) -> list[Row]:
    """Return the documents that `clauses` pick. The clauses start with WHERE."""
    return [Row._make(found) for found in database.execute(f"SELECT {ROW_COLUMNS} FROM documents {clauses}", values)]


def tier_of(*, outdated: bool, derived: bool) -> int:
    if outdated:
        return OUTDATED
    return DERIVED if derived else CURRENT


def first_number(day: date | None) -> int:
    """Return the number just below those of that day's rows."""
    return day.toordinal() << DAY_SHIFT if day else 0


def last_number(day: date | None) -> int:
    """Return the highest number that a row of that day can have."""
    return first_number(day) + (1 << DAY_SHIFT) - 1


def as_parameter(numbers: Iterable[int]) -> str:
    """Return the numbers as the value for `GIVEN_NUMBERS`. SQLite then needn't compile the query anew each time."""
    return json.dumps(list(numbers))


def random_version() -> int:
    return int.from_bytes(os.urandom(7))


def generation(database: sqlite3.Connection) -> int:
    """Return a number that changes when the cache is made anew. Make the tables if there are none."""
    if not _has_tables(database):
        with database:
            database.execute("BEGIN IMMEDIATE")
            if not _has_tables(database):  # Another process may have made them while we waited.
                for statement in _SCHEMA:
                    database.execute(statement)
                database.execute("INSERT INTO versions VALUES (?, ?)", (random_version(), random_version()))
                database.execute(f"PRAGMA user_version = {VERSION}")
    return int(database.execute("SELECT generation FROM versions").fetchone()[0])


def _has_tables(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA user_version").fetchone()[0])


def stored_units(database: sqlite3.Connection, source: str) -> dict[str, StoredUnit]:
    """Return all of a source's units, by key."""
    found = database.execute("SELECT key, stamp, is_complete, bookmark FROM units WHERE source = ?", (source,))
    return {key: StoredUnit(stamp, is_complete, bookmark) for key, stamp, is_complete, bookmark in found}


def stored_unit(database: sqlite3.Connection, unit: Unit) -> StoredUnit:
    sql = "SELECT stamp, is_complete, bookmark FROM units WHERE source = ? AND key = ?"
    found = database.execute(sql, unit).fetchone()
    return StoredUnit(*found) if found else StoredUnit()


def problems(database: sqlite3.Connection) -> dict[Unit, Problem]:
    found = database.execute("SELECT source, key, problem FROM units WHERE problem != '' ORDER BY problem")
    return {Unit(source, key): Problem.from_json(problem) for source, key, problem in found}


def lower_tiers(database: sqlite3.Connection) -> set[int]:
    """Return those of `DERIVED` and `OUTDATED` that hold any document."""
    sql = "SELECT 1 FROM documents WHERE tier > 0 AND tier = ? LIMIT 1"
    return {tier for tier in (DERIVED, OUTDATED) if database.execute(sql, (tier,)).fetchone()}
