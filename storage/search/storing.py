"""Writes a unit's documents into the cache, touching only those that changed."""

import sqlite3
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from inner_life.storage.clock import split_date
from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.search import tables
from inner_life.storage.search.documents import CHARACTER, Document, Loaded, Unit
from inner_life.storage.search.folding import fold
from inner_life.storage.search.tokens import capitalized_words, tokenize
from inner_life.storage.text import digest

# So many rows of a unit are written even after the deadline, so that every turn gets somewhere.
_LEAST_WRITES = 100
_MERGE_PAGES = 300
# Such as "[9:30] " or "9:30 pm - ", with something after it.
_OPENING_TIME = lazy_pattern(r"^[\[(]?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?\W*+(?=.)")


class _OldRow(NamedTuple):
    number: int
    place: int
    checksum: int


class _Plan(NamedTuple):
    """How to turn a unit's old rows into its new documents."""

    deletions: list[int]
    """The numbers of the rows that are gone."""
    moves: dict[int, int]
    """The new place of each row that has only moved, by its number."""
    insertions: dict[int, Document]
    """By place."""


class Batch:
    """Changes to some units, inside the caller's transaction. Call `finish` before it commits."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._words: set[str] = set()
        self._names: set[str] = set()
        self._languages: set[str] = set()
        self._documents_by_kind: Counter[str] = Counter()
        self._characters_by_kind: Counter[str] = Counter()
        self._days_changed = False

    def store(self, unit: Unit, stamp: str, loaded: Loaded, deadline: float) -> bool:
        """Make the unit's rows match `loaded`, and return whether that was done before the deadline.

        If it wasn't, a later call goes on from there. An empty `stamp` says that the unit's files are gone.
        """
        plan = _plan(self._old_rows(unit, loaded.skipped), loaded)
        # Deletions come first: once they are done, the rows are true to the file, even if some are missing.
        for count, number in enumerate(plan.deletions):
            if _is_time_up(count, deadline):
                self._save_unit(unit, "", loaded, is_complete=False)
                return False
            self._delete(number)
        self._database.executemany("UPDATE documents SET place = ?2 WHERE id = ?1", plan.moves.items())
        texts = Counter(document.text for document in loaded.documents)
        for count, (place, document) in enumerate(plan.insertions.items()):
            if _is_time_up(count, deadline):
                self._save_unit(unit, stamp, loaded, is_complete=False)
                return False
            self._insert(unit, place, document, _fingerprint(unit, document, has_a_twin=texts[document.text] > 1))
        self._save_unit(unit, stamp, loaded, is_complete=True)
        return True

    def finish(self) -> None:
        """Write what the batch has gathered about all its documents."""
        self._database.executemany(
            "INSERT INTO vocabulary VALUES (?, ?) ON CONFLICT DO UPDATE SET is_name = 1 WHERE excluded.is_name",
            [(word, word in self._names) for word in sorted(self._words)],
        )
        self._database.executemany("INSERT OR IGNORE INTO languages VALUES (?)", [(name,) for name in self._languages])
        self._database.executemany(
            """INSERT INTO totals VALUES (?, ?, ?) ON CONFLICT (kind) DO UPDATE
               SET documents = documents + excluded.documents, characters = characters + excluded.characters""",
            [(kind, count, self._characters_by_kind[kind]) for kind, count in self._documents_by_kind.items()],
        )
        if self._days_changed:
            self._database.execute("UPDATE versions SET days = ?", (tables.random_version(),))

    def _old_rows(self, unit: Unit, first_place: int) -> list[_OldRow]:
        sql = "SELECT id, place, checksum FROM documents WHERE source = ? AND unit = ? AND place >= ? ORDER BY place"
        return [_OldRow(*columns) for columns in self._database.execute(sql, (*unit, first_place))]

    def _save_unit(self, unit: Unit, stamp: str, loaded: Loaded, *, is_complete: bool) -> None:
        old_day = self._value("SELECT day FROM units WHERE source = ? AND key = ?", unit)
        day = self._value("SELECT day FROM documents WHERE source = ? AND unit = ? AND +day > 0 ORDER BY place", unit)
        self._days_changed |= day != old_day
        if is_complete and not stamp:
            self._database.execute("DELETE FROM units WHERE source = ? AND key = ?", unit)
            return
        bookmark = loaded.bookmark if is_complete else ""
        problem = loaded.problem.to_json() if loaded.problem else ""
        self._database.execute(
            "REPLACE INTO units VALUES (?, ?, ?, ?, ?, ?, ?)", (*unit, stamp, is_complete, bookmark, problem, day)
        )

    def _value(self, sql: str, values: tuple[object, ...]) -> int | None:
        found = self._database.execute(f"{sql} LIMIT 1", values).fetchone()
        return found[0] if found else None

    def _insert(self, unit: Unit, place: int, document: Document, fingerprint: int) -> None:
        execute = self._database.execute
        latest = self._value("SELECT max(id) FROM documents WHERE id <= ?", (tables.last_number(document.day),))
        number = max(latest or 0, tables.first_number(document.day)) + 1
        searched = f"{document.text}\n{document.labels}\n{document.keywords}"
        tokens = tokenize(searched)
        marked_days = sorted({day.toordinal() for day in document.marked_days})
        is_minor = document.side == CHARACTER or document.derived
        values = document._asdict() | {
            "number": number,
            "source": unit.source,
            "unit": unit.key,
            "place": place,
            "checksum": _checksum(document),
            "fingerprint": fingerprint,
            "tier": tables.tier_of(outdated=document.outdated, derived=document.derived),
            "day": document.day.toordinal() if document.day else 0,
            "marked_days": " ".join(map(str, marked_days)),
            "terms": "" if is_minor else " ".join(tokens.terms),
            "minor_terms": " ".join(tokens.terms) if is_minor else "",
            "words": " ".join(tokens.words),
        }
        execute(
            """INSERT INTO documents VALUES (:number, :source, :unit, :place, :checksum, :fingerprint, :tier, :id, :day,
                   :at, :kind, :hidden_until, :speaker, :side, :conversation, :aside, :marked_days, :labels, :extra,
                   :text, :terms, :minor_terms, :words, :original)""",
            values,
        )
        execute("INSERT INTO by_words (rowid, words) VALUES (:number, :words)", values)
        execute("INSERT INTO by_terms (rowid, terms, minor_terms) VALUES (:number, :terms, :minor_terms)", values)
        for day in marked_days:
            execute("INSERT INTO marked_days VALUES (?, ?)", (day, number))
        self._words.update(tokens.words)
        self._names.update(capitalized_words(searched))
        self._languages.update(tokens.languages)
        self._documents_by_kind[document.kind] += 1
        self._characters_by_kind[document.kind] += len(document.text)

    def _delete(self, number: int) -> None:
        execute = self._database.execute
        sql = "SELECT words, terms, minor_terms, marked_days, kind, text FROM documents WHERE id = ?"
        words, terms, minor_terms, marked_days, kind, text = execute(sql, (number,)).fetchone()
        execute("INSERT INTO by_words (by_words, rowid, words) VALUES ('delete', ?, ?)", (number, words))
        execute(
            "INSERT INTO by_terms (by_terms, rowid, terms, minor_terms) VALUES ('delete', ?, ?, ?)",
            (number, terms, minor_terms),
        )
        for day in marked_days.split():
            execute("DELETE FROM marked_days WHERE day = ? AND document = ?", (int(day), number))
        execute("DELETE FROM documents WHERE id = ?", (number,))
        self._documents_by_kind[kind] -= 1
        self._characters_by_kind[kind] -= len(text)


def merge_segments(database: sqlite3.Connection) -> None:
    """Speed up the full-text indexes after a long build. This is FTS5's `optimize`, in steps that let others in."""
    for table in ("by_words", "by_terms"):
        pages = -_MERGE_PAGES  # A negative number starts a merge of all the segments.
        while True:
            changes_before = database.total_changes
            database.execute(f"INSERT INTO {table} ({table}, rank) VALUES ('merge', ?)", (pages,))
            if database.total_changes - changes_before <= 1:  # The command itself counts as one change.
                break
            pages = _MERGE_PAGES


def _is_time_up(writes: int, deadline: float) -> bool:
    return writes >= _LEAST_WRITES and time.monotonic() >= deadline


def _plan(old_rows: list[_OldRow], loaded: Loaded) -> _Plan:
    """Return the writes that turn `old_rows` into the loaded documents."""
    checksums = [_checksum(document) for document in loaded.documents]
    unchanged = 0
    while unchanged < min(len(old_rows), len(checksums)) and old_rows[unchanged].checksum == checksums[unchanged]:
        unchanged += 1
    # Rows are numbered in the order in which they are written, and ranking takes that for the order in the file. So a
    # short rest is written again. A long one would cost too much, and its rows are kept wherever they have moved.
    is_rest_short = len(old_rows) - unchanged <= _LEAST_WRITES // 2
    reusable: dict[int, list[_OldRow]] = defaultdict(list)
    for row in reversed(old_rows[:unchanged] if is_rest_short else old_rows):
        reusable[row.checksum].append(row)

    kept, moves, insertions = set(), {}, {}
    for place, (document, checksum) in enumerate(zip(loaded.documents, checksums, strict=True), loaded.skipped):
        if not reusable[checksum]:
            insertions[place] = document
            continue
        row = reusable[checksum].pop()
        kept.add(row.number)
        if row.place != place:
            moves[row.number] = place
    return _Plan([row.number for row in old_rows if row.number not in kept], moves, insertions)


def _as_number(text: str) -> int:
    """Return a digest of the text that fits an SQLite integer."""
    return int(digest(text)[:15], 16)


def _checksum(document: Document) -> int:
    return _as_number(repr(tuple(document)))


def _fingerprint(unit: Unit, document: Document, *, has_a_twin: bool) -> int:
    """Return a number that is the same for documents that say the same.

    Labels count, since they may tell whom a text is about, or who came. Those of a day's notes don't, since their
    headings vary from day to day, unless the same file has the same words twice.
    """
    text = fold(document.text).lstrip("-*+ \t").rstrip(".。 \n")
    labels = document.labels
    if split_date(unit.key):
        text = _OPENING_TIME.sub("", text)
        if not document.at and not has_a_twin:
            labels = ""
    return _as_number(" ".join((unit.source, labels, document.speaker, document.aside, *text.split())))
