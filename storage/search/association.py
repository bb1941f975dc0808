"""Finds the memories that a user's message should bring to mind, without anyone having searched.

A search returns its best hits however poor they are. Here nobody asked, so finding nothing is better than finding
something wrong. The steps are:

1. Correct any name in the message that has one slip.
2. Shortlist the memories that share words with the message. If it names a time, do that within the time first.
3. Give each word a weight by how rare it is. A memory's strength is the total weight of the words that it shares.
4. Drop the memories that are weak, or that match by chance.
5. Take the best few that the conversation doesn't have yet, and add to each the later memories on its subject.

A `Concept` is one word in all its forms. The message arrives as a `Remark`, whose words are of three classes:
everyday ("morning"), general ("break") and specific ("walnut"). The last two classes are its `meaningful` words.
"""

import math
import sqlite3
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from inner_life.storage.search import spelling
from inner_life.storage.search.candidates import QUICK, Candidate, Finder, Pool
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.documents import CHARACTER, Hit, Scope, Unit
from inner_life.storage.search.follow_ups import find_follow_ups
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.ranking import Weights, oldest_first, once_each, rank, weigh
from inner_life.storage.search.remarks import GENERAL_WORDS_FOR_A_SUBJECT, Remark
from inner_life.storage.search.snippets import opening, snippet
from inner_life.storage.search.tokens import tokenize
from inner_life.storage.text import byte_size

_SHORTLIST = 20
# At most three come to mind, out of the best five. So a conversation that has had the best isn't given ever worse ones.
_MOST_ASSOCIATIONS = 3
_MOST_CONSIDERED = 5
# A word's weight is log(memories / memories that hold it). With fewer memories than this no word could be rare, so
# this many are assumed.
_LEAST_MEMORIES = 300
# An everyday word has this share of the weight that its rarity would give it.
_EVERYDAY_SHARE = 0.5
# A memory must reach all three of these: the weight of a word that is in one memory in twenty, a share of the weight of
# the whole message, and a share of the strongest memory's strength.
_LEAST_STRENGTH = 3.0
_LEAST_SHARE_OF_THE_MESSAGE = 0.08
_LEAST_SHARE_OF_THE_STRONGEST = 0.4
# The longer a memory, the likelier it holds some one word by chance. So if it shares only one, that word must be this
# share of the message's weight for each byte of the memory, up to a limit.
_LONE_WORD_SHARE_PER_BYTE = 1 / 600
_MOST_LONE_WORD_SHARE = 0.6
# If the message asks about a time of at most this many days, its best few matches come however weak they are.
_SHORT_RANGE_DAYS = 7
_MOST_FROM_A_SHORT_RANGE = 2


class Wanted(NamedTuple):
    """The caller's rules on which memories it wants. By default it wants all."""

    may_come: Callable[[Hit], bool] = lambda hit: True
    """False for one that must not come up unasked. It is treated as if it weren't there."""
    is_new: Callable[[Hit], bool] = lambda hit: True
    """False for one that the conversation has already. It isn't given, and no weaker one takes its place."""
    is_part_of_a_story: Callable[[Hit], bool] = lambda hit: True
    """False for one that neither has follow-ups nor is one."""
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


def associate(index: SearchIndex, remark: Remark, scope: Scope, wanted: Wanted) -> list[Association]:
    """Return the memories that a message brings to mind, the best first.

    Of the character's own lines in old chats, at most one comes, and it comes last.
    """

    def question(database: sqlite3.Connection) -> list[Association]:
        def is_up_to_date(candidate: Candidate) -> bool:
            """A memory whose file has changed since it was indexed may be untrue by now, or forgotten."""
            return not index.is_stale(database, candidate.row.ref)

        def may_follow(candidate: Candidate) -> bool:
            hit = _bare_hit(candidate)
            return wanted.is_part_of_a_story(hit) and wanted.may_come(hit) and is_up_to_date(candidate)

        unknown_words = spelling.unknown(database, remark.query, remark.specific)
        corrected = remark.with_corrections(spelling.corrections(database, remark.query, unknown_words))

        def new_among_the_best(most: int, *, own_lines: bool) -> list[_Match]:
            best = _Matcher(database, corrected, scope, wanted, own_lines=own_lines).matches()[:most]
            return [match for match in best if wanted.is_new(_bare_hit(match.candidate))]

        def follow_ups_of(match: _Match) -> list[Hit]:
            return find_follow_ups(
                database,
                match.candidate,
                scope,
                asked=corrected.specific,
                own_names=wanted.own_names,
                is_allowed=may_follow,
            )

        # The character's own lines are weighed apart, or its catchphrases would make the user's words look common.
        new = new_among_the_best(_MOST_CONSIDERED, own_lines=False)
        if len(new) < _MOST_ASSOCIATIONS:
            new += new_among_the_best(1, own_lines=True)

        associations = []
        for match in new[:_MOST_ASSOCIATIONS]:
            if is_up_to_date(match.candidate):
                hit = _hit_with_snippet(match, corrected)
                associations.append(Association(hit, follow_ups_of(match) if wanted.is_part_of_a_story(hit) else []))
        return associations

    return index.ask(question, skip=wanted.present_unit)


def word_weights(remark: Remark, pool: Pool, everyday_share: float = _EVERYDAY_SHARE) -> Weights:
    """Return the weight of each of the message's words. One that no memory holds weighs as if one did."""
    memories = max(pool.documents, _LEAST_MEMORIES)
    weights = {}
    for concept in remark.query.concepts:
        rarity = math.log(memories / max(pool.frequencies.get(concept, 0), 1))
        weights[concept] = rarity if concept in remark.meaningful else rarity * everyday_share
    return weights


def shared_words(candidate: Candidate, weights: Weights) -> Weights:
    """Return the weights of those of the message's words that the memory holds too."""
    tokens = set(candidate.tokens)
    return {concept: weight for concept, weight in weights.items() if not tokens.isdisjoint(concept)}


class _Matcher:
    """Steps 2 to 4, for one message: among the character's own lines in chats, or among all other memories."""

    def __init__(
        self, database: sqlite3.Connection, remark: Remark, scope: Scope, wanted: Wanted, *, own_lines: bool
    ) -> None:
        self._own_lines = own_lines
        self._database = database
        self._remark = remark
        self._scope = scope
        self._wanted = wanted

    def matches(self) -> list[_Match]:
        """Return the memories that should come to mind, the best first. Those of a named time lead."""
        remark = self._remark
        if remark.query.is_only_a_time:  # "What did we do on Friday?" has no words to match, so Friday is listed.
            return self._all_from_named_times()
        matches = []
        for dates in remark.date_ranges:
            within_dates = self._scope._replace(first=dates.first, last=dates.last)
            takes_weak_matches = remark.asks_about_a_time and dates.days <= _SHORT_RANGE_DAYS
            matches += self._by_words(within_dates, takes_weak_matches)
        matches += self._by_words(self._scope, takes_weak_matches=False)

        first_of_each: dict[int, _Match] = {}  # Memories that say the same have the same fingerprint.
        for match in matches:
            first_of_each.setdefault(match.candidate.row.fingerprint, match)
        return list(first_of_each.values())

    def _all_from_named_times(self) -> list[_Match]:
        candidates = []
        for dates in self._remark.date_ranges:
            within_dates = self._scope._replace(first=dates.first, last=dates.last)
            candidates += Finder(self._database, self._remark.query, within_dates, _SHORTLIST).oldest().candidates
        candidates = [each for each in candidates if (each.document.side == CHARACTER) == self._own_lines]
        return [_Match(each, {}) for each in once_each(oldest_first(candidates)) if self._may_come(each)]

    def _by_words(self, scope: Scope, takes_weak_matches: bool) -> list[_Match]:
        scope = scope._replace(once_each=True)
        finder = Finder(self._database, self._remark.query, scope, _SHORTLIST, QUICK, own_lines=self._own_lines)
        pool = self._shortlist(finder)
        names = set(tokenize(" ".join(finder.speakers_around(pool.candidates))).terms)

        ranking_weights = weigh([pool])  # The order is that of a search. Strength only says who may come.
        ranked = once_each(rank(self._remark.query, [pool], ranking_weights))
        ranked = [each for each in ranked if not self._shares_only_names(each, names)]
        chosen = ranked[:_MOST_FROM_A_SHORT_RANGE] if takes_weak_matches else self._strong_enough(ranked, pool)
        return [_Match(candidate, ranking_weights) for candidate in chosen]

    def _shortlist(self, finder: Finder) -> Pool:
        """Return the allowed memories that match best, and how many memories hold each of the message's words."""
        pool = finder.whole_words()

        # A routine line that stands in a hundred notes counts once, so that it doesn't make its words common.
        frequencies = {concept: count for concept, count in pool.frequencies.items() if count}
        repeated = {each.row.fingerprint: each for each in pool.candidates if each.is_repeated}
        for fingerprint, copies in finder.repeats(repeated).items():
            for concept in frequencies:
                if not set(concept).isdisjoint(repeated[fingerprint].tokens):
                    frequencies[concept] = max(frequencies[concept] - (copies - 1), 1)

        allowed = [candidate for candidate in pool.candidates if self._may_come(candidate)]
        return pool._replace(candidates=allowed, frequencies=frequencies)

    def _may_come(self, candidate: Candidate) -> bool:
        return self._wanted.may_come(_bare_hit(candidate))

    def _shares_only_names(self, candidate: Candidate, names: set[str]) -> bool:
        """Return whether it is a chat message that shares nothing but a speaker's name, as any might with "Hi Wren"."""
        asked = {token for concept in self._remark.query.concepts for token in concept}
        return bool(candidate.document.speaker) and asked.intersection(candidate.tokens) <= names

    def _strong_enough(self, ranked: list[Candidate], pool: Pool) -> list[Candidate]:
        weights = word_weights(self._remark, pool)
        plausible = [each for each in ranked[:_SHORTLIST] if not self._matches_by_chance(each, weights)]
        strengths = [sum(shared_words(candidate, weights).values()) for candidate in plausible]
        least = max(
            _LEAST_STRENGTH,
            _LEAST_SHARE_OF_THE_MESSAGE * sum(weights.values()),
            _LEAST_SHARE_OF_THE_STRONGEST * max(strengths, default=0),
        )
        return [candidate for candidate, strength in zip(plausible, strengths, strict=True) if strength >= least]

    def _matches_by_chance(self, candidate: Candidate, weights: Weights) -> bool:
        """Return whether it shares too few general words, or one specific word that is too little of the message."""
        shared = shared_words(candidate, weights)
        meaningful = [concept for concept in self._remark.meaningful if concept in shared]
        if self._remark.specific.isdisjoint(meaningful):
            return _count_words(meaningful) < GENERAL_WORDS_FOR_A_SUBJECT
        if len(meaningful) > 1:
            return False
        least_share = min(_LONE_WORD_SHARE_PER_BYTE * byte_size(candidate.document.text), _MOST_LONE_WORD_SHARE)
        return sum(shared.values()) < least_share * sum(weights.values())


def _count_words(concepts: list[Concept]) -> int:
    """Count the words among some concepts. Chinese comes as pairs of characters: 办公 and 公室 overlap, and are one."""
    tokens = [concept[0] for concept in concepts]
    overlaps = sum(1 for one, other in pairwise(tokens) if not one.isascii() and one[1:] == other[0])
    return len(tokens) - overlaps


def _bare_hit(candidate: Candidate) -> Hit:
    """Return a hit for the caller's rules to judge. It has no snippet, since making one is slow."""
    return candidate.row.as_hit(snippet="")


def _hit_with_snippet(match: _Match, remark: Remark) -> Hit:
    text = match.candidate.document.text
    shown = snippet(text, "", remark.query, match.weights) if match.weights else opening(text)
    return match.candidate.row.as_hit(shown, match.candidate.score)
