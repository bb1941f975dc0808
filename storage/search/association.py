"""Finds the memories that a user's message should bring to mind, without anyone having searched.

A search returns its best hits however poor they are. Here nobody asked, so finding nothing is better than finding
something wrong. A memory therefore has two scores: a search's rank puts it in order, and its strength, which
`strength.py` works out, decides whether it may come at all. The steps are:

1. Correct any name in the message that has a one-letter typo.
2. Shortlist and rank the memories that share words with the message, and drop the weak ones. If the message names a
   time, such as "last Friday", that time is searched first, and its memories lead.
3. Of the best five, take up to three that the conversation doesn't have yet.
4. If that leaves room, search the character's own lines in old chats, and add the best one, if that one is new.
5. Drop any whose file has changed since it was indexed, and add to each of the rest the later ones on its subject.
"""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from inner_life.storage.search import spelling
from inner_life.storage.search.candidates import QUICK, Among, Candidate, Finder, Pool
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.documents import CHARACTER, Hit, Scope, Unit
from inner_life.storage.search.follow_ups import find_follow_ups
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.ranking import Weights, oldest_first, rank, weigh, without_repeats
from inner_life.storage.search.remarks import Remark
from inner_life.storage.search.snippets import Snippets, opening
from inner_life.storage.search.strength import strong_enough
from inner_life.storage.search.tokens import tokenize

_SHORTLIST = 20
_MOST_ASSOCIATIONS = 3
# Once a conversation has had the best five on a subject, it gets no more on it: the sixth would be a poor match.
_MOST_CONSIDERED = 5
# If the message asks about a time of at most this many days, its best two matches come however weak they are.
_SHORT_RANGE_DAYS = 7
_MOST_FROM_A_SHORT_RANGE = 2


class Rules(NamedTuple):
    """The caller's rules on which memories it wants. By default it wants all."""

    is_allowed: Callable[[Hit], bool] = lambda hit: True
    """False for a memory that must not come up unasked. It is treated as if it weren't there."""
    is_new: Callable[[Hit], bool] = lambda hit: True
    """False for one that the conversation has already. It isn't given, but still counts among the best five."""
    can_be_followed_up: Callable[[Hit], bool] = lambda hit: True
    """False for one that may neither be given follow-ups nor be given as one."""
    own_names: str = ""
    """The user's and the character's. Sharing one of these doesn't make a memory a follow-up."""
    present_unit: Unit | None = None
    """The file of the conversation that is going on. Nothing in it may come, so no time is spent on indexing it."""


class Association(NamedTuple):
    hit: Hit
    follow_ups: list[Hit]
    """Later memories on the same person or matter, oldest first, which tell how it went on."""


class _Match(NamedTuple):
    candidate: Candidate
    weights: Weights
    """For choosing its snippet. Empty if it is here for its date alone."""


def associate(index: SearchIndex, remark: Remark, scope: Scope, rules: Rules) -> list[Association]:
    """Return the memories that a message brings to mind, the best first. The message arrives as a `Remark`."""

    def read(database: sqlite3.Connection) -> list[Association]:
        unknown_words = spelling.unknown(database, remark.query, remark.specific)
        corrected = remark.with_corrections(spelling.corrections(database, remark.query, unknown_words))
        return _Associator(index, database, corrected, scope, rules).associations()

    return index.ask(read, skip=rules.present_unit)


class _Associator:
    """Steps 2 to 5, for one message."""

    def __init__(
        self, index: SearchIndex, database: sqlite3.Connection, remark: Remark, scope: Scope, rules: Rules
    ) -> None:
        self._index = index
        self._database = database
        self._remark = remark
        self._scope = scope
        self._rules = rules

    def associations(self) -> list[Association]:
        # The character's own lines are weighed apart, or its catchphrases would make the user's words look common.
        chosen = self._new_among(self._matches("all but own lines")[:_MOST_CONSIDERED])[:_MOST_ASSOCIATIONS]
        if len(chosen) < _MOST_ASSOCIATIONS:
            chosen += self._new_among(self._matches("own lines")[:1])
        return [
            Association(self._hit_with_snippet(match), self._follow_ups(match.candidate))
            for match in chosen
            if self._is_up_to_date(match.candidate)
        ]

    def _matches(self, among: Among) -> list[_Match]:
        """Return the memories that match well enough, the best first. Those of a named time lead."""
        remark = self._remark
        if remark.query.is_only_a_time:  # "What did we do on Friday?" has no words to match, so Friday is listed.
            return self._all_from_named_times(among)
        matches = []
        for dates in remark.date_ranges:
            within_dates = self._scope._replace(first=dates.first, last=dates.last)
            takes_weak_matches = remark.asks_about_a_time and dates.days <= _SHORT_RANGE_DAYS
            matches += self._by_words(within_dates, among, takes_weak_matches=takes_weak_matches)
        matches += self._by_words(self._scope, among, takes_weak_matches=False)

        first_of_each: dict[int, _Match] = {}  # Memories that say the same have the same fingerprint.
        for match in matches:
            first_of_each.setdefault(match.candidate.row.fingerprint, match)
        return list(first_of_each.values())

    def _all_from_named_times(self, among: Among) -> list[_Match]:
        candidates = []
        for dates in self._remark.date_ranges:
            within_dates = self._scope._replace(first=dates.first, last=dates.last)
            candidates += Finder(self._database, self._remark.query, within_dates, _SHORTLIST).oldest().candidates
        wants_own_lines = among == "own lines"
        candidates = [each for each in candidates if (each.row.side == CHARACTER) == wants_own_lines]
        return [_Match(each, {}) for each in without_repeats(oldest_first(candidates)) if self._is_allowed(each)]

    def _by_words(self, scope: Scope, among: Among, *, takes_weak_matches: bool) -> list[_Match]:
        scope = scope._replace(once_each=True)
        finder = Finder(self._database, self._remark.query, scope, _SHORTLIST, QUICK, among=among)
        pool = finder.whole_words()
        pool = pool._replace(
            candidates=[each for each in pool.candidates if self._is_allowed(each)],
            frequencies=_frequencies_without_repeats(pool, finder),
        )
        weights = weigh([pool])
        ranked = without_repeats(rank(self._remark.query, [pool], weights))

        # "Hi Wren" shares a word with every old message that names Wren, and is about none of them.
        names = set(tokenize(" ".join(finder.speakers_around(pool.candidates))).terms)
        ranked = [each for each in ranked if not self._is_a_message_sharing_only(names, each)]

        if takes_weak_matches:
            chosen = ranked[:_MOST_FROM_A_SHORT_RANGE]
        else:
            chosen = strong_enough(ranked[:_SHORTLIST], self._remark, pool)
        return [_Match(candidate, weights) for candidate in chosen]

    def _is_a_message_sharing_only(self, names: set[str], candidate: Candidate) -> bool:
        """Return whether the memory is a chat message, and shares no word with the user's but some of these names."""
        asked = {token for concept in self._remark.query.concepts for token in concept}
        return bool(candidate.row.speaker) and asked.intersection(candidate.tokens) <= names

    def _follow_ups(self, old: Candidate) -> list[Hit]:
        if not self._can_be_followed_up(old):
            return []
        return find_follow_ups(
            self._database,
            old,
            self._scope,
            asked=self._remark.specific,
            own_names=self._rules.own_names,
            is_allowed=self._may_follow,
        )

    def _hit_with_snippet(self, match: _Match) -> Hit:
        text = match.candidate.row.text
        shown = Snippets(self._remark.query, match.weights).of(text) if match.weights else opening(text)
        return match.candidate.row.as_hit(shown, match.candidate.score)

    def _new_among(self, matches: list[_Match]) -> list[_Match]:
        return [match for match in matches if self._rules.is_new(_bare_hit(match.candidate))]

    def _may_follow(self, candidate: Candidate) -> bool:
        return self._can_be_followed_up(candidate) and self._is_allowed(candidate) and self._is_up_to_date(candidate)

    def _is_allowed(self, candidate: Candidate) -> bool:
        return self._rules.is_allowed(_bare_hit(candidate))

    def _can_be_followed_up(self, candidate: Candidate) -> bool:
        return self._rules.can_be_followed_up(_bare_hit(candidate))

    def _is_up_to_date(self, candidate: Candidate) -> bool:
        """Return False if the memory's file has changed since it was indexed: it may be untrue by now, or forgotten."""
        return not self._index.is_stale(self._database, candidate.row.ref)


def _frequencies_without_repeats(pool: Pool, finder: Finder) -> dict[Concept, int]:
    """Return how many memories hold each word. A routine line that stands in a hundred notes counts once."""
    repeated = {each.row.fingerprint: each.tokens for each in pool.candidates if each.is_repeated}
    copies = finder.repeats(repeated)

    def extra_copies_holding(concept: Concept) -> int:
        holding = [fingerprint for fingerprint in copies if not set(concept).isdisjoint(repeated[fingerprint])]
        return sum(copies[fingerprint] - 1 for fingerprint in holding)

    return {
        concept: max(count - extra_copies_holding(concept), 1) for concept, count in pool.frequencies.items() if count
    }


def _bare_hit(candidate: Candidate) -> Hit:
    """Return a hit for the caller's rules to judge. It has no snippet, since making one is slow."""
    return candidate.row.as_hit(snippet="")
