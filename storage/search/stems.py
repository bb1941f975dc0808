"""Word forms, by Snowball's stemmers. Pure."""

import re
from collections.abc import Iterable
from functools import lru_cache

from Stemmer import Stemmer

from inner_life.storage.search.folding import composed, fold, unify
from inner_life.storage.search.words import word_lines

ENGLISH = "english"
TAG = "·"
"""Joins a stem to its language, so that French stems match French text alone."""

_LONGEST_WORD = 40
_BY_SCRIPT = (
    ("\u0370", "\u03ff", "greek"),
    ("\u0400", "\u04ff", "russian"),
    ("\u0530", "\u058f", "armenian"),
    ("\u0600", "\u06ff", "arabic"),
    ("\u0900", "\u097f", "hindi"),
    ("\u0b80", "\u0bff", "tamil"),
)
_MARKERS = {language: frozenset(words) for language, *words in word_lines("language_markers")}
_ANY_MARKER = frozenset().union(*_MARKERS.values())
_WIDELY_WRITTEN = ("french", "german", "spanish", "italian", "portuguese", "dutch", "swedish")
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


@lru_cache(maxsize=30_000)
def stem(word: str, language: str = "") -> str:
    """Return the stem of a folded word, by default in the language that its script suggests."""
    if len(word) >= _LONGEST_WORD or (word.isascii() and not word.isalpha()):
        return unify(word)
    language = language or _language_of_script(word)
    if language == "arabic":  # Its stemmer knows this ending in one spelling, and takes "and the" for letters.
        word = re.sub("ه$", "ة", re.sub("^و(?=ال..)", "", unify(word)))
    return unify(Stemmer(language, 0).stemWord(word)) or word  # A stemmer keeps state, so threads can't share one.


def _language_of_script(word: str) -> str:
    for first, last, language in _BY_SCRIPT:
        if first <= word[0] <= last:
            return language
    return ENGLISH


def languages_of(words: Iterable[str]) -> list[str]:
    """Return the languages of the Latin script that a text is likeliest to be in, or none if nothing tells."""
    markers = _ANY_MARKER.intersection(words)
    if markers <= _MARKERS[ENGLISH]:
        return [ENGLISH] if markers else []
    votes = {language: len(markers & known) for language, known in _MARKERS.items()}
    most = max(votes.values())
    return [ENGLISH] if votes[ENGLISH] == most else [language for language in votes if votes[language] == most]


def foreign_grammar(words: list[str]) -> list[str]:
    """Return words such as `der` and `avec`, if the text has several. One alone may be English, as `van` is."""
    found: set[str] = set()
    for language in languages_of(words):
        if language != ENGLISH:
            found |= _MARKERS[language].intersection(words)
    return sorted(found) if len(found) > 1 else []


def latin_words(text: str) -> list[str]:
    """Return the words in the Latin script, in lower case and with their accents."""
    return re.findall("[a-zß-öø-ɏ]+", composed(text).lower())


@lru_cache(maxsize=30_000)
def tagged_stems(word: str, language: str) -> tuple[str, ...]:
    """Return the stems of a word with and without its accents, which tell some endings, and which some never type."""
    stems = dict.fromkeys((fold(stem(word, language)), stem(fold(word), language)))
    return tuple(f"{each}{TAG}{language}" for each in stems)


def respelled(text: str) -> dict[str, str]:
    """Map each folded word such as `munchen` to the stem of `muenchen`, as a keyboard without `ü` spells it."""
    if text.isascii():
        return {}
    spellings = ((word, word.translate(_DIGRAPHS)) for word in latin_words(text))
    return {fold(word): stem(fold(plain)) for word, plain in spellings if plain != word}


def are_forms_of_one_word(word: str, other: str) -> bool:
    """Return whether some language has them as forms of one word."""
    return any(stem(word, language) == stem(other, language) for language in _WIDELY_WRITTEN)
