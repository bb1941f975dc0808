"""Reads what is indexed without a query: a time in order, the newest documents, one document whole, and totals."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from inner_life.storage.search import tables
from inner_life.storage.search.documents import Hit, Progress, Ref, Scope, no_progress
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.scoping import Conditions
from inner_life.storage.search.snippets import opening
from inner_life.storage.search.tables import Row
from inner_life.storage.text import digest

_NEIGHBOURS = 2


class Listed(NamedTuple):
    hit: Hit
    """Its `day` is the one that it is listed under, which may be one of its `marked_days`."""
    bookmark: str
    """Finds it again within that day, whatever else is added or removed."""


class Whole(NamedTuple):
    hit: Hit
    aside: str
    before: list[Hit]
    after: list[Hit]

    @property
    def text(self) -> str:
        """All of the document, after its speaker's name."""
        return f"{self.hit.speaker}: {self.hit.text}" if self.hit.speaker else self.hit.text


class Totals(NamedTuple):
    by_kind: dict[str, int]
    """How many documents there are of each kind."""
    days_version: int
    """Changes whenever `first_days` would give another answer."""


class _Dated(NamedTuple):
    day: date
    row: Row


def in_order(
    indexes: Sequence[SearchIndex], scope: Scope, bookmark: str, limit: int, progress: Progress = no_progress
) -> list[Listed] | None:
    """Return the scope's dated documents, oldest first.

    With a `bookmark` from the scope's first day, the list starts there. Return None if that document has gone.
    """
    found: list[_Dated] = []
    for index in indexes:
        found += index.ask(lambda database: _whole_days(database, scope, limit), progress)
    found.sort(key=lambda each: (each.day, each.row.at, each.row.source, each.row.unit, each.row.place))

    listed = []
    occurrences: Counter[str] = Counter()  # A file may hold one line twice.
    for day, row in found:
        name = f"{day} {row.ref}"
        occurrences[name] += 1
        listed.append(Listed(_as_hit(row)._replace(day=day), digest(f"{name} {occurrences[name]}")[:8]))

    bookmarks = [each.bookmark for each in listed]
    if bookmark and bookmark not in bookmarks:
        return None
    start = bookmarks.index(bookmark) if bookmark else 0
    return listed[start : start + limit]


def whole(indexes: Sequence[SearchIndex], ref: Ref, scope: Scope, progress: Progress = no_progress) -> Whole | None:
    """Return one document with those around it, or None if it has gone or is outside the scope."""
    for index in indexes:
        if found := index.ask(lambda database: _whole(database, ref, scope), progress):
            return found
    return None


def newest(
    index: SearchIndex, since: date, kind: str | None, limit: int | None, progress: Progress = no_progress
) -> list[Hit]:
    """Return the documents from `since` on, newest first. Of two at one time, the later written comes first."""
    of_kind = "AND kind = :kind" if kind else ""
    clauses = f"WHERE day >= :since {of_kind} ORDER BY day DESC, at DESC, id DESC LIMIT :limit"
    values: dict[str, object] = {"since": since.toordinal(), "kind": kind, "limit": -1 if limit is None else limit}
    return [_as_hit(row) for row in index.ask(lambda database: tables.rows(database, clauses, values), progress)]


def of_kind(index: SearchIndex, kind: str, days: Collection[date]) -> list[Hit]:
    """Return the documents of one kind on some days, in the order of their files. It follows up a search."""
    clauses = f"WHERE kind = :kind AND day IN {tables.GIVEN_NUMBERS} ORDER BY +day, place"
    values: dict[str, object] = {"kind": kind, "numbers": tables.as_parameter(day.toordinal() for day in days)}
    return [_as_hit(row) for row in index.follow_up(lambda database: tables.rows(database, clauses, values))]


def totals(index: SearchIndex, progress: Progress = no_progress) -> Totals:
    def question(database: sqlite3.Connection) -> Totals:
        by_kind = dict(database.execute("SELECT kind, documents FROM totals WHERE documents > 0"))
        (days_version,) = database.execute("SELECT days FROM versions").fetchone()
        return Totals(by_kind, days_version)

    return index.ask(question, progress)


def first_days(index: SearchIndex) -> set[date]:
    """Return the day of each unit's first dated document."""
    days = index.ask(lambda database: database.execute("SELECT day FROM units WHERE day IS NOT NULL").fetchall())
    return {date.fromordinal(day) for (day,) in days}


def _whole_days(database: sqlite3.Connection, scope: Scope, limit: int) -> list[_Dated]:
    """Return all of the scope's first day, and enough whole days after it to hold `limit` documents."""
    first, last = scope.first or date.min, scope.last or date.max
    filters = Conditions(database, scope._replace(first=first))
    after_first_day = f"WHERE id > {tables.last_number(first)} AND id <= :high {filters.besides_dates()}"
    for row in tables.rows(database, f"{after_first_day} ORDER BY id LIMIT 1 OFFSET {limit}", filters.values):
        last = row.day or last

    filters = Conditions(database, scope._replace(first=first, last=last))
    found = []
    for row in tables.rows(database, f"WHERE 1 {filters.for_documents()}", filters.values):
        marked = [day for day in row.marked_days if first <= day <= last]
        if not scope.last:  # Or a birthday would be listed for every year to come.
            marked = marked[:1]
        days = {row.day, *marked}
        found += [_Dated(day, row) for day in days if day and first <= day <= last]
    return found


def _whole(database: sqlite3.Connection, ref: Ref, scope: Scope) -> Whole | None:
    filters = Conditions(database, scope)
    values = filters.values | {"its_source": ref.source, "unit": ref.unit, "name": ref.id}

    def in_its_unit(clauses: str) -> list[Row]:
        where = f"WHERE source = :its_source AND unit = :unit {filters.for_documents()}"
        return tables.rows(database, f"{where} AND {clauses}", values)

    found = in_its_unit("name = :name ORDER BY place LIMIT 1")
    if not found:
        return None
    row = found[0]
    before = in_its_unit(f"place < {row.place} ORDER BY place DESC LIMIT {_NEIGHBOURS}")
    after = in_its_unit(f"place > {row.place} ORDER BY place LIMIT {_NEIGHBOURS}")
    return Whole(
        hit=_as_hit(row),
        aside=row.aside,
        before=[_as_hit(each) for each in reversed(before)],
        after=[_as_hit(each) for each in after],
    )


def _as_hit(row: Row) -> Hit:
    return row.as_hit(opening(row.text))
