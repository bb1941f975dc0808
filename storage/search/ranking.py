"""Orders candidates: verbatim matches first, then by BM25 with a little credit from their context. Pure."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from inner_life.storage.search.candidates import Candidate, Pool
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.folding import fold
from inner_life.storage.search.query import Query
from inner_life.storage.search.words import word_set

Weights = dict[Concept, float]

# BM25's k1 and b.
_SATURATION = 0.9
_LENGTH_PENALTY = 0.25
# One thing is often told over several entries, and the question's words are spread among them. So a document gains
# these shares of the scores of its better neighbour, and of its day's best document.
_NEIGHBOUR_CREDIT = 0.35
_DAY_CREDIT = 0.4
_NAMED_MONTH_BOOST = 2.0
_NAMED_YEAR_BOOST = 1.2
# Of a word that the caller gave in `also`.
_SUGGESTED_SHARE = 0.7
# Chinese is searched by pairs of characters and by single ones. So in 阿明的猫叫什么 the name would count four times
# (阿明, 阿, 明 and 明的) and the cat once. These shares are left to a pair such as 明的, to a character of a pair that
# was found, and to a general character such as 叫.
_ACROSS_GRAMMAR_SHARE = 0.4
_PART_OF_A_WORD_SHARE = 0.5
_GENERAL_CHARACTER_SHARE = 0.4


def weigh(pools: Sequence[Pool]) -> Weights:
    """Return how rare each concept is (its IDF). Unlike FTS5's own, this stays above zero in a tiny diary."""
    documents = sum(pool.document_count for pool in pools)
    frequencies: Counter[Concept] = Counter()
    for pool in pools:
        frequencies.update(pool.frequencies)
    return {
        concept: math.log(1 + (max(documents - frequency, 0) + 0.5) / (frequency + 0.5))
        for concept, frequency in frequencies.items()
        if frequency
    }


def rank(query: Query, pools: Sequence[Pool], weights: Weights) -> list[Candidate]:
    """Return the candidates that hold something of the query, with their scores, the best first."""
    characters = sum(pool.character_count for pool in pools)
    documents = sum(pool.document_count for pool in pools)
    usual_length = max(characters, 1) / max(documents, 1)
    weights = {concept: weight * _share(concept, query, weights) for concept, weight in weights.items()}
    scored = [candidate for pool in pools for candidate in _scored(query, pool, weights, usual_length)]
    typed = query.typed.lower()

    def merit(candidate: Candidate) -> tuple[bool, bool, float, int]:
        is_spelled_as_typed = candidate.is_verbatim and typed in _searched_text(candidate).lower()
        return candidate.is_verbatim, is_spelled_as_typed, candidate.score, candidate.row.number

    return sorted(scored, key=merit, reverse=True)


def rank_fragments(query: Query, pools: Sequence[Pool]) -> list[Candidate]:
    """Return the candidates with the whole query first, and then by how many of its fragments they hold."""
    scored = []
    for pool in pools:
        for candidate in pool.candidates:
            folded = fold(_searched_text(candidate))
            score = sum(fragment in folded for fragment in query.fragments)
            if query.literal in folded:
                score = len(query.fragments) + 1
            scored.append(candidate._replace(score=score))
    return sorted(scored, key=lambda candidate: (candidate.score, candidate.row.number), reverse=True)


def without_repeats(ranked: list[Candidate]) -> list[Candidate]:
    """Return one of each group of candidates that say the same: the newest, in the place of the best."""
    chosen: dict[int, Candidate] = {}
    for candidate in ranked:
        best = chosen.setdefault(candidate.row.fingerprint, candidate)
        if candidate.row.number > best.row.number:
            chosen[candidate.row.fingerprint] = candidate._replace(score=best.score)
    return list(chosen.values())


def oldest_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: (each.row.day or date.min, each.row.at, each.row.number))


def _share(concept: Concept, query: Query, weights: Weights) -> float:
    """Return how much of its weight a concept keeps. Some say less than their rarity suggests."""
    share = _SUGGESTED_SHARE if concept in query.suggested else 1.0
    token = concept[0]
    if token.isascii() or len(token) > 2:
        return share
    if len(token) == 2:
        return share if word_set("chinese_stop_characters").isdisjoint(token) else share * _ACROSS_GRAMMAR_SHARE
    if token in word_set("chinese_general_characters"):
        return share * _GENERAL_CHARACTER_SHARE
    pairs = [other[0] for other in weights if len(other[0]) == 2 and token in other[0]]
    is_part_of_a_word = any(word_set("chinese_stop_characters").isdisjoint(pair) for pair in pairs)
    return share * _PART_OF_A_WORD_SHARE if is_part_of_a_word else share


def _scored(query: Query, pool: Pool, weights: Weights, usual_length: float) -> list[Candidate]:
    asked = {token for concept in weights for token in concept}
    own_scores = {each.row.number: _bm25(each, asked, weights, usual_length) for each in pool.candidates}
    best_of_day: dict[date | None, float] = defaultdict(float)
    for candidate in pool.candidates:
        day = candidate.row.day
        best_of_day[day] = max(best_of_day[day], own_scores[candidate.row.number])

    scored = []
    for candidate in pool.candidates:
        number, day = candidate.row.number, candidate.row.day
        score = own_scores[number]
        if not (score or candidate.is_verbatim):
            continue  # Context only reorders: a hit always holds something of the query.
        if len(weights) > 1:
            neighbour = max(own_scores.get(number - 1, 0), own_scores.get(number + 1, 0))
            score += _NEIGHBOUR_CREDIT * neighbour + _DAY_CREDIT * best_of_day[day]
        scored.append(candidate._replace(score=score * _date_boost(query, day)))
    return scored


def _bm25(candidate: Candidate, asked: set[str], weights: Weights, usual_length: float) -> float:
    counts = dict.fromkeys(asked, 0)
    for token in candidate.tokens:
        if token in counts:
            counts[token] += 1
    relative_length = len(candidate.row.text) / usual_length
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * relative_length)
    score = 0.0
    for concept, weight in weights.items():
        times = 0
        for token in concept:
            times += counts[token]
        score += weight * times / (times + damping)
    return score


def _date_boost(query: Query, day: date | None) -> float:
    """Return more than 1 for a day in the month or year that the query names."""
    if day is None or (query.year and day.year != query.year):
        return 1
    boost = _NAMED_YEAR_BOOST if query.year else 1
    return boost * _NAMED_MONTH_BOOST if day.month == query.month else boost


def _searched_text(candidate: Candidate) -> str:
    return f"{candidate.row.text}\n{candidate.row.labels}"
