"""Answers a query from one or more indexes, as if they were one."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from inner_life.storage.search import spelling, tables
from inner_life.storage.search.candidates import Candidate, Finder, Pool
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.date_ranges import DateRange
from inner_life.storage.search.documents import Hit, Progress, Scope, no_progress
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.query import Query
from inner_life.storage.search.ranking import Weights, oldest_first, rank, rank_fragments, weigh, without_repeats
from inner_life.storage.search.snippets import Snippets, opening
from inner_life.storage.text import one_line

T = TypeVar("T")

_MOST_DATE_RANGES = 3
_LONGEST_LABELS = 60
# In a time up to this long, any document may be the answer, whatever its words.
_SHORT_RANGE_DAYS = 7
# A query with this many concepts that stands somewhere verbatim is a quotation, and its "today" was another day.
_QUOTATION_CONCEPTS = 4


class Found(NamedTuple):
    hits: list[Hit]
    unlisted: DateRange | None
    """A time that the query named, if it holds more than the hits show."""


class _Match(NamedTuple):
    candidate: Candidate
    snippets: Snippets | None
    """For the query that it matched, or None if it is here for its date alone."""


def search(
    indexes: Sequence[SearchIndex], query: Query, scope: Scope, limit: int, progress: Progress = no_progress
) -> Found:
    """Return the best current documents. If those are too few, derived ones follow, and then outdated ones."""
    current = _Search(indexes, query, scope, limit, progress)
    hits = current.hits()
    lower_tiers = {tables.DERIVED: scope._replace(derived=True), tables.OUTDATED: scope._replace(outdated=True)}
    for tier, its_scope in lower_tiers.items():
        if len(hits) < limit and tier in current.lower_tiers:
            hits += _Search(indexes, query, its_scope, limit - len(hits), progress).hits()
    return Found(hits, current.unlisted)


class _Search:
    """One search of one tier."""

    def __init__(
        self, indexes: Sequence[SearchIndex], query: Query, scope: Scope, limit: int, progress: Progress
    ) -> None:
        self._indexes = indexes
        self._query = query
        self._scope = scope
        self._limit = limit
        self._progress = progress
        self.lower_tiers: set[int] = set()
        """Those in which any index has documents."""
        self.unlisted: DateRange | None = None

    def hits(self) -> list[Hit]:
        matches = self._by_time_and_words() if self._query.date_ranges else self._by_words(self._query, self._scope)
        if not matches:
            matches = self._by_fragments()
        matches = matches[: self._limit]
        repeats = self._count_repeats(matches)
        hits = [_as_hit(match, repeats.get(match.candidate.row.fingerprint, 1)) for match in matches]
        return _told_apart(hits) if self._scope.once_each else hits

    def _by_time_and_words(self) -> list[_Match]:
        """Return what is from the times that the query names, and keep the last places for matches from other times."""
        from_any_time = self._from_any_time()
        from_named_times = self._distinct(self._quotations(from_any_time) + self._from_named_times(bool(from_any_time)))

        shown_anyway = {self._identity(match) for match in from_named_times[: self._limit]}
        a_third = (self._limit + 1) // 3
        from_other_times = [match for match in from_any_time[:a_third] if self._identity(match) not in shown_anyway]
        places = self._limit - len(from_other_times)

        if self._query.is_only_a_time and len(from_named_times) > places:
            ranges = self._query.date_ranges
            self.unlisted = DateRange(min(each.first for each in ranges), max(each.last for each in ranges))
        return self._distinct(from_named_times[:places] + from_other_times + from_any_time)

    def _quotations(self, matches: list[_Match]) -> list[_Match]:
        if self._query.is_only_a_time or len(self._query.concepts) < _QUOTATION_CONCEPTS:
            return []
        return [match for match in matches if match.candidate.is_verbatim]

    def _from_named_times(self, words_match_somewhere: bool) -> list[_Match]:
        """Return what matches in each named time, and then the rest of that time, if it is worth listing."""
        query = self._query
        matching, listed = [], []
        for dates in query.date_ranges[:_MOST_DATE_RANGES]:
            scope = self._scope._replace(
                first=max(dates.first, self._scope.first or dates.first),
                last=min(dates.last, self._scope.last or dates.last),
            )
            if query.concepts:
                matching.append(self._by_words(query, scope))
            oldest = self._oldest(scope)
            is_short = dates.days <= _SHORT_RANGE_DAYS or len(oldest) <= self._limit
            if query.is_only_a_time or is_short or not words_match_somewhere:
                listed.append(oldest)
        return _interleaved(matching) + _interleaved(listed)

    def _from_any_time(self) -> list[_Match]:
        """Return what matches the words, whatever its date. A text may itself say "last summer"."""
        query = self._query
        matches = self._by_words(query, self._scope)
        if query.is_only_a_time:
            for phrase in query.time_phrases[:_MOST_DATE_RANGES]:
                matches += [each for each in self._by_words(Query(phrase), self._scope) if each.candidate.is_verbatim]
        else:
            # The words that name the time reorder the matches, but add none.
            with_time_words = Query(query.typed, also=query.also)
            if with_time_words.concepts != query.concepts:
                rows = {match.candidate.row for match in matches}
                reordered = [
                    each for each in self._by_words(with_time_words, self._scope) if each.candidate.row in rows
                ]
                matches = reordered + matches
        return sorted(self._distinct(matches), key=lambda match: not match.candidate.is_verbatim)

    def _identity(self, match: _Match) -> object:
        row = match.candidate.row
        return row.fingerprint if self._scope.once_each else (row.source, row.number)

    def _distinct(self, matches: list[_Match]) -> list[_Match]:
        """Return the matches without their later repeats."""
        kept: dict[object, _Match] = {}
        for match in matches:
            kept.setdefault(self._identity(match), match)
        return list(kept.values())

    def _by_words(self, query: Query, scope: Scope) -> list[_Match]:
        pools = self._ask_each(Finder.whole_words, query, scope)
        weights = weigh(pools)
        missing = self._unknown_words(query, pools, weights)
        if missing and (corrected := self._with_names_corrected(query, missing)):
            query = corrected
            pools = self._ask_each(Finder.whole_words, query, scope)
            weights = weigh(pools)
        return self._as_matches(rank(query, pools, weights), Snippets(query, weights))

    def _unknown_words(self, query: Query, pools: list[Pool], weights: Weights) -> list[Concept]:
        """Return those of the query's own words that may be slips, since no index knows them."""
        concepts = [each for each in query.concepts if each not in query.suggested]
        has_kept_messages = any(each.row.conversation for pool in pools for each in pool.candidates)
        if not has_kept_messages:
            return [each for each in concepts if each not in weights]
        for index in self._indexes:
            concepts = index.ask(partial(spelling.unknown, query=query, concepts=concepts))
        return concepts

    def _with_names_corrected(self, query: Query, missing: list[Concept]) -> Query | None:
        """Return the query with the names that its missing words may be slips for, or None if there are none."""
        corrections: dict[Concept, Concept] = {}
        for index in self._indexes:
            corrections |= index.ask(lambda database: spelling.corrections(database, query, missing))
        return query.with_concepts([corrections.get(each, each) for each in query.concepts]) if corrections else None

    def _by_fragments(self) -> list[_Match]:
        pools = self._ask_each(Finder.fragments, self._query, self._scope)
        return self._as_matches(rank_fragments(self._query, pools), Snippets(self._query, {}))

    def _oldest(self, scope: Scope) -> list[_Match]:
        pools = self._ask_each(Finder.oldest, self._query, scope)
        return self._as_matches(oldest_first([each for pool in pools for each in pool.candidates]), None)

    def _as_matches(self, ranked: list[Candidate], snippets: Snippets | None) -> list[_Match]:
        if self._scope.once_each:
            ranked = without_repeats(ranked)
        return [_Match(candidate, snippets) for candidate in ranked]

    def _count_repeats(self, matches: list[_Match]) -> dict[int, int]:
        """Return how many documents have each fingerprint that isn't unique."""
        fingerprints = [match.candidate.row.fingerprint for match in matches if match.candidate.is_repeated]
        repeats: dict[int, int] = {}
        if fingerprints:
            for counts in self._ask_each(lambda finder: finder.repeats(fingerprints), self._query, self._scope):
                repeats |= counts
        return repeats

    def _ask_each(self, find: Callable[[Finder], T], query: Query, scope: Scope) -> list[T]:
        def question(database: sqlite3.Connection) -> T:
            finder = Finder(database, query, scope, self._limit)
            self.lower_tiers |= finder.lower_tiers
            return find(finder)

        return [index.ask(question, self._progress) for index in self._indexes]


def _interleaved(lists: list[list[_Match]]) -> list[_Match]:
    """Return the first of each list, then the second of each, and so on."""
    return [match for same_rank in zip_longest(*lists) for match in same_rank if match]


def _as_hit(match: _Match, repeats: int) -> Hit:
    row = match.candidate.row
    shown = match.snippets.of(row.text, row.labels) if match.snippets else opening(row.text)
    return row.as_hit(shown, match.candidate.score, repeats)


def _told_apart(hits: list[Hit]) -> list[Hit]:
    """Return the hits, with the labels in front of any that would read the same as another."""
    counts = Counter(hit.snippet for hit in hits)
    told_apart = []
    for hit in hits:
        if counts[hit.snippet] > 1 and hit.labels and not hit.at:
            told_apart.append(hit._replace(snippet=f"[{one_line(hit.labels, _LONGEST_LABELS)}] {hit.snippet}"))
        else:
            told_apart.append(hit)
    return told_apart
