"""Finds a phrase in a text by whole words, however it is spelled or set. Pure.

Both are split into words, and each word is folded as `recall` folds it. In a script without spaces, each character is a
word. So is each symbol, which tells C++ from C. Spaces, punctuation and Markdown only stand between words.
"""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from inner_life.storage.memory.blocks import Span
from inner_life.storage.search.folding import fold, unify
from inner_life.storage.text import digest

# Korean has spaces, but its particles attach to the word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_WITHIN_A_WORD = r"[\p{M}\u00ad\u200b-\u200d]"
_SYMBOL = r"[[\p{S}#@&%＃＠＆％]--[~`>]]"
_GROUPED_NUMBER = r"\d{1,3}(?:,\d{3})+\b"
_WORD = regex.compile(
    rf"{_GROUPED_NUMBER}"
    rf"|{_LETTER}[{_LETTER}{_WITHIN_A_WORD}]*(?:['’][tT]\b)?"  # Don is not in "don't".
    rf"|(?={_UNSPACED}|{_SYMBOL})\X",
    regex.VERSION1,
)
_NEW_BLOCK = re.compile(r"\n\s*?\n|\n[ \t]*[-*•]\s")
_END_OF_SENTENCE = re.compile(r"[.!?]\s")
_END_OF_CLAUSE = re.compile(r"[，。！？；：、,.!?;:]")
_LONGEST_ABBREVIATION = len("Prof")
_TOO_LONG_FOR_CHANCE = 5
"""Letters of a word, or words of a phrase."""
_NUMBER = re.compile(r"[\d\s().+-]+")
_SHORTEST_PHONE_NUMBER = 7
_BETWEEN_DIGITS = r"[ ().-]{0,2}"


Occurrence = list[Span]
"""Where each word of a phrase stands."""


class Words:
    """A text, split into words."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = list(_WORD.finditer(text))
        self.folded = [_folded(match[0]) for match in self._matches]

    def spans(self, first: int = 0, end: int | None = None) -> list[Span]:
        return [Span(*match.span()) for match in self._matches[first:end]]

    def has_a_break(self, first: int = 0, end: int | None = None) -> bool:
        """Return whether anything between these words says that they don't belong together."""
        return any(
            _is_break(before[0], self._text[before.end() : after.start()], after[0])
            for before, after in pairwise(self._matches[first:end])
        )


class Fingerprint(NamedTuple):
    """Recognises a phrase without holding it."""

    length: int
    """In words."""
    crosses_breaks: bool
    """True if it is long, or has a break itself. 张伟 is not in 主张，伟大."""
    hint: str
    """One byte of a digest of its first word, which rules out most places at little cost."""
    salt: str
    digest: str

    @classmethod
    def of(cls, words: Words) -> "Fingerprint":
        salt = os.urandom(16).hex()
        return cls(
            length=len(words.folded),
            crosses_breaks=len(words.folded) >= _TOO_LONG_FOR_CHANCE or words.has_a_break(),
            hint=_hint(words.folded[0]),
            salt=salt,
            digest=_salted_digest(salt, words.folded),
        )

    def find(self, words: Words) -> list[Occurrence]:
        found = []
        end_of_last = 0
        for first, word in enumerate(words.folded):
            if first < end_of_last or _hint(word) != self.hint:
                continue
            end = first + self.length
            is_same = _salted_digest(self.salt, words.folded[first:end]) == self.digest
            if is_same and (self.crosses_breaks or not words.has_a_break(first, end)):
                found.append(words.spans(first, end))
                end_of_last = end
        return found


class Phrase:
    """The text that is to be forgotten. One that is all punctuation has no fingerprint, and is found as it is typed."""

    def __init__(self, text: str) -> None:
        self._text = text.strip()
        words = Words(text)
        self._words = words.folded
        self.fingerprint = Fingerprint.of(words) if words.folded else None
        self._in_any_grouping = _pattern_of_long_number(self._text)

    def find(self, text: str) -> list[Occurrence]:
        if self.fingerprint is None:
            return [[Span(*match.span())] for match in re.finditer(re.escape(self._text), text)]
        found = self.fingerprint.find(Words(text)) if self._may_be_in(text) else []
        if self._in_any_grouping:
            ends = {occurrence[-1].end for occurrence in found}
            regrouped = (match for match in self._in_any_grouping.finditer(text) if match.end() not in ends)
            found += ([Span(*match.span())] for match in regrouped)
        return sorted(found)

    def longer_words(self, text: str) -> set[str]:
        """Return the words of `text` that may be forms of a one-word phrase, such as "Annie" for Ann."""
        if len(self._words) != 1 or not self._may_be_in(text):
            return set()
        (wanted,) = self._words
        found = set()
        for word in set(_WORD.findall(text)):
            folded = _folded(word)
            is_alike = wanted in folded if len(wanted) >= _TOO_LONG_FOR_CHANCE else folded.startswith(wanted)
            if is_alike and folded != wanted:
                found.add(word)
        return found

    def _may_be_in(self, text: str) -> bool:
        """Rule out most files without splitting them into words."""
        folded = unify(fold(text)).replace(",", "")
        return all(word in folded for word in self._words)


def _pattern_of_long_number(text: str) -> re.Pattern[str] | None:
    """Return a pattern for a number such as a phone's or a card's, however its digits are grouped."""
    digits = re.findall(r"\d", text)
    if len(digits) < _SHORTEST_PHONE_NUMBER or not _NUMBER.fullmatch(text):
        return None
    return re.compile(rf"(?<![\dA-Za-z]){_BETWEEN_DIGITS.join(digits)}(?![\dA-Za-z])")


def _is_break(before: str, gap: str, after: str) -> bool:
    """Return whether the gap between two words ends a paragraph, an item, a sentence, a clause or a Korean word."""
    if not gap:
        return False
    if _NEW_BLOCK.search(gap):
        return True
    if regex.match(r"\p{Hangul}", before) and regex.match(r"\p{Hangul}", after):
        return True
    if regex.match(_UNSPACED, before) and regex.match(_UNSPACED, after):
        return bool(_END_OF_CLAUSE.search(gap))
    return len(before) > _LONGEST_ABBREVIATION and bool(_END_OF_SENTENCE.search(gap))


@lru_cache(maxsize=50_000)
def _folded(word: str) -> str:
    return unify(fold(word)).replace(",", "")


@lru_cache(maxsize=50_000)
def _hint(folded_word: str) -> str:
    return digest(folded_word)[:2]


def _salted_digest(salt: str, folded_words: Iterable[str]) -> str:
    return digest(" ".join([salt, *folded_words]))
