"""Tells how much a word says: nothing (an everyday word), a little (a general one), or enough to name a subject."""

from functools import cache
from typing import NamedTuple

from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.english import forms_of
from inner_life.storage.search.folding import unify
from inner_life.storage.search.stems import stem
from inner_life.storage.search.tokens import pairs, pieces, single_characters
from inner_life.storage.search.words import word_list, word_set

_SHORTEST_WORD = 2
_SHORTEST_NUMBER = 4


class Sorted(NamedTuple):
    meaningful: list[Concept]
    """All but the everyday ones, such as "morning" and 天气."""
    specific: list[Concept]
    """Of the meaningful ones, all but the general ones, such as "break" and 压力."""


def sort_concepts(concepts: list[Concept], folded: str) -> Sorted:
    """Sort the concepts of the text `folded` by how much they say. They keep their order."""
    runs = [unify(piece.text) for piece in pieces(folded) if piece.is_run]
    specific_in_runs = {token for run in runs for token in _specific_tokens(run)}
    meaningful_in_runs = {token for run in runs for token in _meaningful_tokens(run)} | specific_in_runs
    result = Sorted([], [])
    for concept in concepts:
        is_meaningful_word = _is_meaningful_word(concept)
        if is_meaningful_word or concept[0] in meaningful_in_runs:
            result.meaningful.append(concept)
        if (is_meaningful_word and not _is_listed(concept, "english_general")) or concept[0] in specific_in_runs:
            result.specific.append(concept)
    return result


def is_common_word(word: str) -> bool:
    """Return whether a folded word is a form of an everyday or a general one."""
    concept = (stem(word),)
    return _is_listed(concept, "english_everyday") or _is_listed(concept, "english_general")


def _is_meaningful_word(concept: Concept) -> bool:
    """For a script that has spaces. A token from a run of Chinese is judged by its run."""
    token = concept[0]
    if len(token) < (_SHORTEST_NUMBER if token.isdecimal() else _SHORTEST_WORD):
        return False
    return not any(piece.is_run for piece in pieces(token)) and not _is_listed(concept, "english_everyday")


def _is_listed(concept: Concept, list_name: str) -> bool:
    # A stem starts as its word does, so few of the list need stemming.
    words = _by_first_letters(list_name)
    return any(stem(word) == token for token in concept for word in words.get(token[:2], ()))


@cache
def _by_first_letters(list_name: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for word in word_list(list_name):
        for form in forms_of(word):
            groups.setdefault(form[:2], []).append(form)
    return groups


def _meaningful_tokens(run: str) -> list[str]:
    """Return the pairs of characters that are left between a run's everyday words, and any noun of one character."""
    tokens = []
    for word in _without(_without(run, "chinese_everyday"), "chinese_word_breaks").split():
        tokens += pairs(word)
        tokens += [each for each in single_characters(word) if each in word_set("chinese_nouns")]
    return tokens


def _specific_tokens(run: str) -> list[str]:
    subjects = word_set("chinese_subjects").intersection(pairs(_without(run, "chinese_everyday")))
    tokens = _meaningful_tokens(_without(run, "chinese_general"))
    return [*subjects, *(token for token in tokens if not word_set("chinese_general_characters").issuperset(token))]


def _without(run: str, list_name: str) -> str:
    """Return the run with a space in place of each word of the list."""
    for word in _longest_first(list_name):
        run = run.replace(word, " ")
    return run


@cache
def _longest_first(list_name: str) -> list[str]:
    return sorted(word_list(list_name), key=len, reverse=True)
