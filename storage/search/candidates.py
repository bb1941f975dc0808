"""Has FTS5 pick, from one index, the few documents that are worth ranking."""

import sqlite3
from collections.abc import Collection, Iterable
from datetime import date
from typing import Literal, NamedTuple

from inner_life.storage.search import tables
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.documents import Scope
from inner_life.storage.search.folding import fold
from inner_life.storage.search.query import Field, Query
from inner_life.storage.search.scoping import Conditions
from inner_life.storage.search.stems import ENGLISH, TAG, are_forms_of_one_word, languages_of
from inner_life.storage.search.tables import DAY_SHIFT, GIVEN_NUMBERS, ROW_COLUMNS, Row, as_parameter
from inner_life.storage.search.tokens import words_of
from inner_life.storage.text import one_line

_MOST_CONCEPTS = 48
_MOST_WORDS_FOR_A_FRAGMENT = 200
# Forms of one word share at least their first letters, and differ at most in their last.
_SHORTEST_STEM = 3
_LONGEST_ENDING = 5
# FTS5 walks every place of a word once for each time that a phrase has it. The rest of a phrase is checked afterwards.
_LONGEST_PHRASE = 12
_JULIAN_DAY_OF_ORDINAL_ZERO = 1721424.5
_NO_LIMIT = -1

Among = Literal["all", "own lines", "all but own lines"]
"""Which documents to search. Own lines are what the character said in chats."""
_COLUMNS: dict[Among, str] = {"all": "", "own lines": "minor_terms", "all but own lines": "terms"}
# A document has its terms in one of two columns, and the other is empty.
_TOKENS: dict[Field, str] = {"words": "words", "terms": "terms || minor_terms"}


class Effort(NamedTuple):
    """How hard to look."""

    shortlist: int
    """How many documents to take from FTS5."""
    with_neighbours: int
    """How many of the best bring the documents before and after them."""
    most_scored: int
    """FTS5 scores every match, so only the rarest terms, up to this many matches, pick documents. All terms rank."""


THOROUGH = Effort(shortlist=70, with_neighbours=25, most_scored=2500)
QUICK = Effort(shortlist=24, with_neighbours=6, most_scored=600)


class Candidate(NamedTuple):
    """A document that may become a hit."""

    row: Row
    tokens: list[str]
    """Its terms or its words, whichever the query compares."""
    is_repeated: bool = False
    """Whether another document says the same. Known only if the scope asked for each once."""
    is_verbatim: bool = False
    """Whether it holds the query word for word."""
    score: float = 0.0
    """Set by ranking."""


class Pool(NamedTuple):
    """Candidates, and the statistics that let those of several indexes be ranked together."""

    candidates: list[Candidate]
    frequencies: dict[Concept, int]
    """How many documents hold each concept of the query."""
    document_count: int
    character_count: int
    """The size of the whole index."""


class Finder:
    """Finds candidates for one query."""

    def __init__(
        self,
        database: sqlite3.Connection,
        query: Query,
        scope: Scope,
        limit: int,
        effort: Effort = THOROUGH,
        *,
        among: Among = "all",
    ) -> None:
        self._database = database
        self._query = query
        self._scope = scope
        self._limit = limit
        self._effort = effort
        self._column = _COLUMNS[among]
        self._filters = Conditions(database, scope)
        self.lower_tiers = self._filters.lower_tiers
        self._in_scope = self._filters.for_documents() + self._filters.tier()
        languages = [name for (name,) in database.execute("SELECT name FROM languages")]
        self._foreign_stems = query.foreign_stems(languages)

    def whole_words(self) -> Pool:
        """Return the documents that hold the query verbatim, and if those are few, the best that hold its concepts."""
        concepts = self._query.concepts
        found = self._verbatim() if self._query.words else []
        if len(found) >= self._limit and len(concepts) == 1:
            return self._pool(found, {concepts[0]: len(found)})
        frequencies = {concept: self.frequency(concept) for concept in concepts}
        if len(found) < self._limit:
            found += self._fetch(self._related(frequencies) - {each.row.number for each in found})
        return self._pool(found, frequencies)

    def fragments(self) -> Pool:
        """Return the documents that hold the query's bare punctuation, or its words inside others or in other forms."""
        query, found = self._query, []
        if not query.words:
            for spelling in {query.typed, query.literal}:
                found += self._scan("text || ' ' || labels", spelling)
        for fragment in query.fragments:
            found += filter(self._holds_enough, self._with_fragment(fragment))
        for keyword in query.keywords:
            found += self._with_another_form(keyword)
        by_number = {candidate.row.number: candidate for candidate in found}
        return self._pool(list(by_number.values()), {})

    def oldest(self) -> Pool:
        """Return the first documents in scope, whatever they say: one past the limit, to show if there are more."""
        sql = f"SELECT id FROM documents WHERE 1 {self._in_scope}"
        if self._scope.once_each:
            sql += f" AND id IN (SELECT max(id) FROM documents WHERE 1 {self._in_scope} GROUP BY +fingerprint)"
        return self._pool(self._fetch(self._numbers(f"{sql} ORDER BY +day, at, id", self._limit + 1)), {})

    def newest(self, any_of: list[Concept], and_any_of: list[Concept] | None = None) -> list[Candidate]:
        """Return the latest documents that hold one of some concepts, and perhaps also one of some others."""
        if not any_of:
            return []
        match = self._any_form(any_of)
        if and_any_of:
            match += f" AND {self._any_form(and_any_of)}"
        sql = f"SELECT rowid {self._matches('terms')} ORDER BY rowid DESC"
        return self._fetch(self._numbers(sql, self._limit, match=match))

    def frequency(self, concept: Concept, up_to: int = _NO_LIMIT) -> int:
        """Return how many documents hold a concept, whatever the scope. The count stops at `up_to`."""
        table = f"by_{self._query.field}"
        matches = f"{table} WHERE {table} MATCH ?"
        if up_to != _NO_LIMIT:
            matches = f"(SELECT 1 FROM {matches} LIMIT {up_to})"
        sql = f"SELECT count(*) FROM {matches}"
        return int(self._database.execute(sql, (self._any_form([concept]),)).fetchone()[0])

    def speakers_around(self, candidates: list[Candidate]) -> list[str]:
        """Return the names of those who speak in these documents, or just before or after them."""
        around = as_parameter(each.row.number + step for each in candidates for step in (-1, 0, 1))
        sql = f"SELECT DISTINCT speaker FROM documents WHERE id IN {GIVEN_NUMBERS}"
        return [speaker for (speaker,) in self._database.execute(sql, {"numbers": around})]

    def count_documents(self) -> int:
        return self._pool([], {}).document_count

    def repeats(self, fingerprints: Collection[int]) -> dict[int, int]:
        """Return how many documents in scope have each fingerprint."""
        if not fingerprints:
            return {}
        counts = self._database.execute(
            f"""SELECT fingerprint, count(*) FROM documents INDEXED BY documents_by_fingerprint
                WHERE fingerprint IN {GIVEN_NUMBERS} {self._in_scope} GROUP BY fingerprint""",
            self._filters.values | {"numbers": as_parameter(fingerprints)},
        )
        return dict(counts)

    def _verbatim(self) -> list[Candidate]:
        phrase = '"' + " ".join(self._query.words[:_LONGEST_PHRASE]) + '"'
        enough = 2 * self._limit
        shortlist = self._best("words", phrase, enough)
        found = self._only_verbatim(shortlist)
        if len(found) < self._limit and len(shortlist) == enough:
            # Words have no punctuation, so the one entry with "C++" may stand behind many with "C".
            rest = self._best("words", phrase, _NO_LIMIT)[enough:]
            for start in range(0, len(rest), self._effort.shortlist):
                found += self._only_verbatim(rest[start : start + self._effort.shortlist])
                if len(found) >= self._limit:
                    break
        return found

    def _only_verbatim(self, numbers: list[int]) -> list[Candidate]:
        return [
            candidate._replace(is_verbatim=True)
            for candidate in self._fetch(numbers)
            if self._query.verbatim_at(_folded_line(candidate)) >= 0
        ]

    def _related(self, frequencies: dict[Concept, int]) -> set[int]:
        """Return the numbers of the documents that best match the concepts, and of their neighbours."""
        present = [concept for concept in frequencies if frequencies[concept]]
        concepts = sorted(present, key=lambda concept: frequencies[concept])[:_MOST_CONCEPTS]
        if not concepts:
            return set()
        field, effort = self._query.field, self._effort
        any_concept = self._any_form(concepts)
        rarest = _rarest(concepts, frequencies, effort.most_scored)
        match = any_concept if rarest == concepts else f"{self._any_form(rarest)} AND {any_concept}"
        best = self._best(field, match, effort.shortlist)
        numbers = set(best)
        if len(concepts) > 1:  # A weak match beside a strong one is often the answer.
            numbers.update(self._neighbours(best[: effort.with_neighbours]))
        if len(numbers) < self._limit and rarest != concepts:
            numbers.update(self._best(field, any_concept, effort.shortlist))
        if len(numbers) >= effort.shortlist and (self._query.month or self._query.year):
            numbers.update(self._best(field, any_concept, effort.shortlist // 2, self._in_named_month_or_year()))
        return numbers

    def _neighbours(self, numbers: list[int]) -> list[int]:
        beside = as_parameter(number + step for number in numbers for step in (-1, 1))
        in_column = f"AND {self._column} != ''" if self._column else ""
        sql = f"SELECT id FROM documents WHERE id IN {GIVEN_NUMBERS} {in_column} {self._in_scope}"
        return self._numbers(sql, numbers=beside)

    def _in_named_month_or_year(self) -> str:
        year, month = self._query.year, self._query.month
        clauses = ""
        if year:
            low, high = tables.first_number(date(year, 1, 1)), tables.last_number(date(year, 12, 31))
            clauses += f" AND rowid BETWEEN {low} AND {high}"
        if month:
            clauses += f" AND strftime('%m', (rowid >> {DAY_SHIFT}) + {_JULIAN_DAY_OF_ORDINAL_ZERO}) = '{month:02}'"
        return clauses

    def _with_fragment(self, fragment: str) -> list[Candidate]:
        sql = "SELECT word FROM vocabulary WHERE instr(word, ?) LIMIT ?"
        words = [word for (word,) in self._database.execute(sql, (fragment, _MOST_WORDS_FOR_A_FRAGMENT))]
        if len(words) == _MOST_WORDS_FOR_A_FRAGMENT:
            return self._scan("words", fragment)
        return self._with_any_word(words)

    def _holds_enough(self, candidate: Candidate) -> bool:
        """Return whether it has a long word of the query, or else every keyword. A short one turns up by chance."""
        line, query = _folded_line(candidate), self._query
        return any(word in line for word in query.long_words) or all(word in line for word in query.fragments)

    def _with_another_form(self, keyword: str) -> list[Candidate]:
        """Return texts that are too short to tell their language, and hold a form of the keyword in some language."""
        if len(keyword) <= _SHORTEST_STEM or not (keyword.isascii() and keyword.isalpha()):
            return []
        start = keyword[: max(_SHORTEST_STEM, len(keyword) - _LONGEST_ENDING)]
        sql = "SELECT word FROM vocabulary WHERE word GLOB ? LIMIT ?"
        words = [word for (word,) in self._database.execute(sql, (f"{start}*", _MOST_WORDS_FOR_A_FRAGMENT))]
        found = self._with_any_word([word for word in words if are_forms_of_one_word(keyword, word)])
        return [each for each in found if languages_of(words_of(_folded_line(each))) != [ENGLISH]]

    def _with_any_word(self, words: list[str]) -> list[Candidate]:
        return self._fetch(self._best("words", _any_of(words), self._effort.shortlist)) if words else []

    def _scan(self, column: str, needle: str) -> list[Candidate]:
        """Return the newest documents whose column holds `needle`, by reading them all."""
        if not needle:
            return []
        matches = f"FROM documents WHERE instr({column}, :needle) {self._in_scope}"
        sql = f"SELECT max(id) {matches} GROUP BY +fingerprint" if self._scope.once_each else f"SELECT id {matches}"
        return self._fetch(self._numbers(f"{sql} ORDER BY 1 DESC", self._effort.shortlist, needle=needle))

    def _any_form(self, concepts: list[Concept]) -> str:
        """Return an FTS5 expression that matches any of the concepts."""
        tokens = [token for concept in concepts for token in concept]
        tokens += [token for token, concept in self._foreign_stems.items() if concept in concepts]
        return f"{self._column}: {_any_of(tokens)}" if self._column else _any_of(tokens)

    def _matches(self, field: Field) -> str:
        """Return the FROM and WHERE of a query for the documents in scope that match the parameter `match`."""
        table = f"by_{field}"
        in_scope = self._filters.for_full_text(table) + self._filters.tier()
        return f"FROM {table} WHERE {table} MATCH :match {in_scope}"

    def _best(self, field: Field, match: str, most: int, clauses: str = "") -> list[int]:
        """Return the numbers of the documents that FTS5 scores best for an expression."""
        matches, score = self._matches(field) + clauses, f"bm25(by_{field})"
        numbers = self._numbers(f"SELECT rowid {matches} ORDER BY {score}, rowid DESC", most, match=match)
        if not (self._scope.once_each and self._has_repeats(numbers)):
            return numbers
        # The inner LIMIT keeps SQLite from merging the two queries, where `bm25` couldn't run.
        newest_of_each = f"""SELECT max(id) FROM (SELECT rowid AS id, {score} AS score {matches} LIMIT {_NO_LIMIT})
                             CROSS JOIN documents USING (id) GROUP BY fingerprint ORDER BY min(score), 1 DESC"""
        return self._numbers(newest_of_each, most, match=match)

    def _has_repeats(self, numbers: list[int]) -> bool:
        sql = f"SELECT count(DISTINCT fingerprint) FROM documents WHERE id IN {GIVEN_NUMBERS}"
        (distinct,) = self._database.execute(sql, {"numbers": as_parameter(numbers)}).fetchone()
        return bool(distinct < len(numbers))

    def _numbers(self, sql: str, most: int = _NO_LIMIT, **values: object) -> list[int]:
        found = self._database.execute(f"{sql} LIMIT {most}", self._filters.values | values)
        return [number for (number,) in found]

    def _fetch(self, numbers: Collection[int]) -> list[Candidate]:
        if not numbers:
            return []
        chosen, given = f"WHERE id IN {GIVEN_NUMBERS}", as_parameter(numbers)
        repeated: set[int] = set()
        if self._scope.once_each:
            twin = "SELECT 1 FROM documents WHERE fingerprint = this.fingerprint AND id != this.id"
            sql = f"SELECT id FROM documents AS this {chosen} AND EXISTS ({twin})"
            repeated.update(self._numbers(sql, numbers=given))
        sql = f"SELECT {_TOKENS[self._query.field]}, {ROW_COLUMNS} FROM documents {chosen}"
        candidates = []
        for found in self._database.execute(sql, {"numbers": given}):
            tokens, row = self._split(found[0]), Row._make(found[1:])
            candidates.append(Candidate(row, tokens, row.number in repeated))
        return candidates

    def _split(self, tokens: str) -> list[str]:
        """Split a row's tokens, with the query's own in place of foreign stems, so that ranking needn't know them."""
        if not (self._foreign_stems and TAG in tokens):
            return tokens.split()
        return [self._foreign_stems[token][0] if token in self._foreign_stems else token for token in tokens.split()]

    def _pool(self, candidates: list[Candidate], frequencies: dict[Concept, int]) -> Pool:
        sql = "SELECT total(documents), total(characters) FROM totals"
        documents, characters = self._database.execute(sql).fetchone()
        return Pool(candidates, frequencies, int(documents), int(characters))


def _rarest(concepts: list[Concept], frequencies: dict[Concept, int], most_matches: int) -> list[Concept]:
    """Return the first concept, and as many more as keep their matches within `most_matches`."""
    rarest, matches = concepts[:1], frequencies[concepts[0]]
    for concept in concepts[1:]:
        matches += frequencies[concept]
        if matches > most_matches:
            break
        rarest.append(concept)
    return rarest


def _any_of(tokens: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{token}"' for token in tokens) + ")"


def _folded_line(candidate: Candidate) -> str:
    return one_line(fold(candidate.row.text)) + "\n" + fold(candidate.row.labels)
