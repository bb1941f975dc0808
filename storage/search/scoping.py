"""Turns a scope into SQL."""

import sqlite3
from datetime import date

from inner_life.storage.search import tables
from inner_life.storage.search.documents import Scope


class Conditions:
    """Conditions on the documents of one index. Each starts with AND, and takes its parameters from `values`.

    A `+` before `rowid` keeps SQLite from looking rows up by that condition. In a full-text table it would run the
    match again for each number in a list.
    """

    def __init__(self, database: sqlite3.Connection, scope: Scope) -> None:
        self.values: dict[str, object] = {"kind": scope.kind, "horizon": scope.horizon, "source": scope.source}
        self._scope = scope
        self.lower_tiers = tables.lower_tiers(database)
        self._has_marked = False
        if scope.first or scope.last:
            first, last = scope.first or date.min, scope.last or date.max
            self.values |= {"low": tables.first_number(first), "high": tables.last_number(last)}
            sql = "SELECT DISTINCT document FROM marked_days WHERE day BETWEEN ? AND ?"
            marked = [number for (number,) in database.execute(sql, (first.toordinal(), last.toordinal()))]
            self.values["marked"] = tables.as_parameter(marked)
            self._has_marked = bool(marked)

    def for_documents(self) -> str:
        """Return all the conditions but the tier's, for the table `documents`."""
        return self._dates("rowid") + self.besides_dates()

    def for_full_text(self, table: str) -> str:
        """Return all the conditions but the tier's, for a full-text table."""
        clauses = self._dates("+rowid") + self._kind_and_horizon()
        if self._scope.source:
            clauses += f" AND (SELECT source FROM documents WHERE id = {table}.rowid) = :source"
        return clauses

    def besides_dates(self) -> str:
        """Return the conditions on kind, source and what is hidden, for the table `documents`."""
        return self._kind_and_horizon() + (" AND +source = :source" if self._scope.source else "")

    def tier(self) -> str:
        """Return the condition that picks the current, the derived or the outdated documents, for any table."""
        tier = tables.tier_of(outdated=self._scope.outdated, derived=self._scope.derived)
        if tier == tables.CURRENT:
            return " AND +rowid NOT IN (SELECT id FROM documents WHERE tier > 0)" if self.lower_tiers else ""
        return f" AND +rowid IN (SELECT id FROM documents WHERE tier > 0 AND tier = {tier})"

    def _dates(self, rowid: str) -> str:
        if not (self._scope.first or self._scope.last):
            return ""
        if not self._has_marked:
            return " AND rowid BETWEEN :low AND :high"
        return f" AND ({rowid} BETWEEN :low AND :high OR {rowid} IN (SELECT value FROM json_each(:marked)))"

    def _kind_and_horizon(self) -> str:
        clauses = ""
        if self._scope.kind:
            clauses += " AND +rowid IN (SELECT id FROM documents WHERE kind = :kind)"
        if self._scope.horizon is not None:
            clauses += " AND +rowid NOT IN (SELECT id FROM documents WHERE hidden_until > :horizon)"
        return clauses
