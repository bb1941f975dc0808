"""Says whether a memory matches a message well enough to come to mind unasked. Pure.

Each of the message's words has a *weight*, which is greater the rarer the word is. A memory's *strength* is the total
weight of the words that it shares with the message. Which words it shares matters too, and they are of three classes:

- An *everyday* word, such as "morning", adds to the strength, but is never enough.
- *General* words, such as "break", are enough if there are two.
- One *specific* word, such as "walnut", is enough, unless it is a small part of a message and the memory is long.

The last two classes are a `Remark`'s `meaningful` words. A `Concept` is one word in all its forms.
"""

import math
from itertools import pairwise

from inner_life.storage.search.candidates import Candidate, Pool
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.ranking import Weights
from inner_life.storage.search.remarks import GENERAL_WORDS_FOR_A_SUBJECT, Remark
from inner_life.storage.text import byte_size

# With fewer memories than this no word could be rare, so at least this many are assumed.
_LEAST_MEMORIES = 300
# An everyday word has this share of the weight that its rarity would give it.
_EVERYDAY_SHARE = 0.5
# The weight of a word that is in one memory in twenty, which is log(20).
_LEAST_STRENGTH = 3.0
# Of the total weight of the message's words.
_LEAST_SHARE_OF_THE_MESSAGE = 0.08
# Of the strength of the strongest memory.
_LEAST_SHARE_OF_THE_STRONGEST = 0.4
# The longer a memory, the likelier it holds one word by chance. So a memory of 60 bytes that shares only one meaningful
# word must have a tenth of the message's weight, and one of 300 bytes half of it. No more than 60% is ever asked.
_LONE_WORD_SHARE_PER_BYTE = 1 / 600
_MOST_LONE_WORD_SHARE = 0.6


def strong_enough(candidates: list[Candidate], remark: Remark, pool: Pool) -> list[Candidate]:
    """Return those of the candidates that may come to mind, in the same order."""
    weights = word_weights(remark, pool)
    plausible = [each for each in candidates if not _matches_by_chance(each, remark, weights)]
    strengths = [sum(shared_words(candidate, weights).values()) for candidate in plausible]
    least = max(
        _LEAST_STRENGTH,
        _LEAST_SHARE_OF_THE_MESSAGE * sum(weights.values()),
        _LEAST_SHARE_OF_THE_STRONGEST * max(strengths, default=0),
    )
    return [candidate for candidate, strength in zip(plausible, strengths, strict=True) if strength >= least]


def word_weights(remark: Remark, pool: Pool, everyday_share: float = _EVERYDAY_SHARE) -> Weights:
    """Return the weight of each of the message's words: log(all memories / memories that hold the word)."""
    all_memories = max(pool.document_count, _LEAST_MEMORIES)
    weights = {}
    for concept in remark.query.concepts:
        holding_it = pool.frequencies.get(concept) or 1  # A word that no memory holds counts as the rarest.
        rarity = math.log(all_memories / holding_it)
        weights[concept] = rarity if concept in remark.meaningful else rarity * everyday_share
    return weights


def shared_words(candidate: Candidate, weights: Weights) -> Weights:
    """Return the weights of those of the message's words that the memory holds too."""
    tokens = set(candidate.tokens)
    return {concept: weight for concept, weight in weights.items() if not tokens.isdisjoint(concept)}


def _matches_by_chance(candidate: Candidate, remark: Remark, weights: Weights) -> bool:
    shared = shared_words(candidate, weights)
    meaningful = [concept for concept in remark.meaningful if concept in shared]

    # With no specific word, it needs enough general ones.
    if remark.specific.isdisjoint(meaningful):
        return _count_words(meaningful) < GENERAL_WORDS_FOR_A_SUBJECT
    # A specific word and any other meaningful one are no accident.
    if len(meaningful) > 1:
        return False
    # A specific word alone must be enough of the message.
    least_share = min(_LONE_WORD_SHARE_PER_BYTE * byte_size(candidate.row.text), _MOST_LONE_WORD_SHARE)
    return sum(shared.values()) < least_share * sum(weights.values())


def _count_words(concepts: list[Concept]) -> int:
    """Return how many words some concepts stand for. In Chinese, 办公室 is one word, and comes as 办公 and 公室."""
    tokens = [concept[0] for concept in concepts]
    return len(tokens) - sum(_are_overlapping_pairs(one, following) for one, following in pairwise(tokens))


def _are_overlapping_pairs(one: str, following: str) -> bool:
    """Return whether `one` is a pair of Chinese characters, and `following` starts with the second of them."""
    return not one.isascii() and len(one) == 2 and following.startswith(one[1])
