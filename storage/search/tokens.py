"""Splits text for the index. SQLite's own tokenizers can't find a Chinese name inside a sentence, or an emoji."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from inner_life.storage.search.english import STOP_WORDS
from inner_life.storage.search.folding import Translation, fold, unify, within
from inner_life.storage.search.stems import ENGLISH, languages_of, latin_words, respelled, stem, tagged_stems
from inner_life.storage.search.words import word_list

# Scripts written without spaces: Han, kana, Hangul (whose particles attach to the word), Thai and Lao.
_UNSPACED = (
    ("\u4e00", "\u9fff"),
    ("\u3400", "\u4dbf"),
    ("\U00020000", "\U000323af"),
    ("\u3005", "\u3007"),
    ("\u3041", "\u3096"),
    ("\u30a1", "\u30fa"),
    ("\u30fc", "\u30fc"),
    ("\uac00", "\ud7a3"),
    ("\u0e01", "\u0e4e"),
    ("\u0e81", "\u0ece"),
)
_FLAG_LETTERS = (("\U0001f1e6", "\U0001f1ff"),)
_SYMBOLS = (
    ("\u2190", "\u21ff"),
    ("\u2300", "\u23ff"),
    ("\u25a0", "\u27bf"),
    ("\u2b00", "\u2bff"),
    ("\U0001f000", "\U0001faff"),
)
# Indic vowel signs belong to their word, though they aren't letters.
_INDIC = (("\u0900", "\u0963"), ("\u0970", "\u0dff"))

_ASCII_WORD = re.compile("[a-z0-9]+")
_ANY_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_NAME_LIKE_A_VERB = 4  # Fred, Ming
_HYPHENATED = r"(?<![\w-])[a-z]{1,4}-[a-z]{2,12}(?![\w-])"
# Such as C++, F# and the blood group AB+, which would be bare letters without their signs.
_WITH_SIGNS = r"(?<![a-z0-9])(?:[a-z]{1,12}\+\+|[a-z]#|[a-z]{1,2}\+)(?![a-z0-9+#])"
# In a text that `_shape` has translated: a run of an unspaced script, a word, a flag, or another symbol.
_PIECE_OF_SHAPES = "(?P<run>u+)|l+|ff?|s"
# 12,500 and 12.500 and 12 500, and India's 1,25,000.
_GROUPED_NUMBER = r"(?<![0-9])(?<![0-9][.,])[0-9]{1,3}(?:(?:,[0-9]{2}){1,3},[0-9]{3}|(?:[,.' ٬][0-9]{3}){1,6})(?![0-9])"


def _shape(character: str) -> str:
    """Return "u" for a character of an unspaced script, "l" for a letter, "f" for half a flag, or "s" for a symbol."""
    for shape, ranges in (("u", _UNSPACED), ("f", _FLAG_LETTERS), ("s", _SYMBOLS), ("l", _INDIC)):
        if within(character, ranges):
            return shape
    return "l" if character.isalnum() else " "


_SHAPES = Translation(_shape)


class Tokens(NamedTuple):
    words: list[str]
    """Exactly and in order, for phrases."""
    terms: list[str]
    """What carries meaning, in each form by which it may be asked for."""
    languages: list[str]
    """Those whose tagged stems are among the terms."""


class Piece(NamedTuple):
    """A word, an emoji, or a run of characters in a script that has no spaces."""

    start: int
    text: str
    is_run: bool


class GroupedNumber(NamedTuple):
    """A number that is written in groups, such as 12,500."""

    start: int
    end: int
    digits: str


def tokenize(text: str) -> Tokens:
    folded = fold(text)
    words = words_of(folded)
    terms = _terms(folded)
    terms += [number.digits for number in grouped_numbers(folded)]
    terms += [stem(word) for word in _other_spellings(folded, words)]
    terms += respelled(text).values()
    languages = [language for language in languages_of(words) if language != ENGLISH]
    for language in languages:
        terms += [term for word in latin_words(text) for term in tagged_stems(word, language)]
    return Tokens(words=words, terms=terms, languages=languages)


def pieces(folded: str) -> Iterator[Piece]:
    for match in re.finditer(_PIECE_OF_SHAPES, folded.translate(_SHAPES)):
        start, end = match.span()
        yield Piece(start, folded[start:end], match["run"] is not None)


def words_of(folded: str) -> list[str]:
    """Return the words of a folded text. In a script that has no spaces, each character is one."""
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    words: list[str] = []
    for piece in pieces(folded):
        words += list(piece.text) if piece.is_run else [piece.text]
    return words


def capitalized_words(text: str) -> set[str]:
    """Return the words that start with a capital, folded, but for the likes of "Baked" at the start of a sentence."""
    words = set()
    for match in _ANY_WORD.finditer(text):
        word = match[0]
        if not word.istitle():
            continue
        character_before = text[max(match.start() - 2, 0) : match.start()].strip()
        starts_a_sentence = not character_before.isalpha()
        if not (starts_a_sentence and len(word) > _LONGEST_NAME_LIKE_A_VERB and word.endswith(("ed", "ing"))):
            words.add(fold(word))
    return words


def is_letter(character: str) -> bool:
    """Return whether it is a letter or digit of a script that puts spaces between its words."""
    return _SHAPES[ord(character)] == "l"


def pairs(run: str) -> list[str]:
    """Return each two neighbouring characters."""
    return [one + other for one, other in pairwise(run)]


def single_characters(unified: str) -> str:
    """Return the characters of a run that may be words by themselves, as 猫 (cat) can't be in 猫头鹰 (owl)."""
    return re.sub(_compounds(), "", unified)


def grouped_numbers(folded: str) -> list[GroupedNumber]:
    unified = unify(folded)
    if not re.search("[0-9]{3}", unified):
        return []
    matches = re.finditer(_GROUPED_NUMBER, unified)
    return [GroupedNumber(match.start(), match.end(), re.sub("[^0-9]", "", match[0])) for match in matches]


def words_with_signs(folded: str) -> dict[str, int]:
    """Return the position of each word such as `c++`, by its spelling in letters: `cplusplus`."""
    if "+" not in folded and "#" not in folded:
        return {}
    return {_spelled_out(match[0]): match.start() for match in re.finditer(_WITH_SIGNS, folded)}


def spell_out_signs(folded: str) -> str:
    """Return the text with `cplusplus` for `c++`, and so on."""
    return re.sub(_WITH_SIGNS, lambda match: _spelled_out(match[0]), folded)


def _spelled_out(word: str) -> str:
    return word.replace("+", "plus").replace("#", "sharp")


@cache
def _compounds() -> str:
    return "|".join(word_list("chinese_compounds"))


def _terms(folded: str) -> list[str]:
    if folded.isascii():
        return [stem(word) for word in _ASCII_WORD.findall(folded) if word not in STOP_WORDS]
    terms: list[str] = []
    for piece in pieces(folded):
        if piece.is_run:
            unified = unify(piece.text)
            terms += single_characters(unified)
            terms += pairs(unified)
        elif piece.text not in STOP_WORDS:
            terms.append(stem(piece.text))
    return terms


def _other_spellings(folded: str, words: list[str]) -> list[str]:
    """Return `email` for `e-mail`, `cplusplus` for `c++`, and an Arabic word without the "and" written onto it."""
    spellings: list[str] = []
    if "-" in folded:
        spellings += [word.replace("-", "") for word in re.findall(_HYPHENATED, folded)]
    spellings += words_with_signs(folded)
    if "و" in folded:
        spellings += [word.removeprefix("و") for word in words if word.startswith("و") and len(word) > 4]
    return spellings
