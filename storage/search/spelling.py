"""Finds the name that a word was meant to be, when it has one slip: "marko" for Marco."""

import sqlite3
from collections.abc import Iterable
from datetime import date

from inner_life.storage.search import tables
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.english import STOP_WORDS
from inner_life.storage.search.everyday import is_common_word
from inner_life.storage.search.query import Query
from inner_life.storage.search.stems import stem
from inner_life.storage.search.tokens import capitalized_words, words_of

_SHORTEST_NAME = 4
_MOST_WORDS = 8
# In a word this long, or one typed with a capital, any letter may be wrong. Otherwise "march" would be Marco.
_LONG_WORD = 7
_SAME_SOUND = ("ck", "cs", "sz", "iyj", "gj")
_SIMILAR_SOUND = ("aeiouy", "fv", "vw", "bp", "dt", "mn")
_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def is_name(capitalized_word: str) -> bool:
    """Return whether a word that was written with a capital may be a name. It is given folded."""
    return capitalized_word not in STOP_WORDS and not is_common_word(capitalized_word)


def unknown(database: sqlite3.Connection, query: Query, concepts: Iterable[Concept]) -> list[Concept]:
    """Return the concepts that no document holds. Today's kept messages don't count: the slip itself is in one."""
    first_of_today = tables.first_number(query.today.waking_day if query.today else date.max)
    sql = """SELECT 1 FROM by_terms WHERE by_terms MATCH ?
             AND (+rowid < ? OR (SELECT conversation FROM documents WHERE id = by_terms.rowid) = '') LIMIT 1"""

    def is_held(token: str) -> bool:
        return database.execute(sql, (f'"{token}"', first_of_today)).fetchone() is not None

    return [concept for concept in concepts if not any(map(is_held, concept))]


def corrections(database: sqlite3.Connection, query: Query, missing: list[Concept]) -> dict[Concept, Concept]:
    """Return, for each missing concept that is one slip from some names, a concept that takes in those names too."""
    concept_of = {token: concept for concept in missing for token in concept}
    typed_with_a_capital = capitalized_words(query.typed)
    words = [word for word in words_of(query.literal) if len(word) >= _SHORTEST_NAME - 1 and word.isalpha()]
    found = {}
    for word in [word for word in words if stem(word) in concept_of and is_name(word)][:_MOST_WORDS]:
        any_letter = len(word) >= _LONG_WORD or word in typed_with_a_capital
        names = [name for name in _names_like(database, word) if _is_one_slip(word, name, any_letter) and is_name(name)]
        if names:
            concept = concept_of[stem(word)]
            found[concept] = (*concept, *dict.fromkeys(stem(name) for name in names))
    return found


def _names_like(database: sqlite3.Connection, word: str) -> list[str]:
    """Return the indexed names of about that length that start with the same letter, or the same sound."""
    first_letters = {word[0], *(letter for letters in _SAME_SOUND if word[0] in letters for letter in letters)}
    sql = """SELECT word FROM vocabulary WHERE is_name AND word >= ?1 AND word < char(unicode(?1) + 1)
             AND length(word) BETWEEN ?2 AND ?3"""
    lengths = (max(len(word) - 1, _SHORTEST_NAME), len(word) + 1)
    return [name for letter in sorted(first_letters) for (name,) in database.execute(sql, (letter, *lengths))]


def _is_one_slip(word: str, name: str, any_letter: bool) -> bool:
    """Return whether one letter is missing, added or wrong, or two are swapped."""
    same = 0
    while same < min(len(word), len(name)) and word[same] == name[same]:
        same += 1
    typed, meant = word[same:], name[same:]
    if len(typed) != len(meant):
        return same > 0 and (typed[1:] == meant or typed == meant[1:])
    if typed and typed[1:] == meant[1:]:
        return any_letter or _are_easily_confused(typed[0], meant[0])
    return len(typed) >= 2 and typed[1] + typed[0] + typed[2:] == meant


def _are_easily_confused(one: str, other: str) -> bool:
    if any(one in letters and other in letters for letters in _SAME_SOUND + _SIMILAR_SOUND):
        return True
    return any(one + other in row or other + one in row for row in _KEYBOARD_ROWS)
