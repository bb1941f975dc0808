"""Where a word starts and ends, in scripts with spaces and without. Pure."""

import unicodedata
from collections.abc import Iterator

# The scripts in which no space need stand beside a word.
_UNSPACED = (
    ("\u0e00", "\u109f"),  # Thai, Lao, Tibetan and Burmese.
    ("\u1780", "\u17ff"),  # Khmer.
    ("\u2e80", "\ua4cf"),  # Chinese and Japanese.
    ("\uac00", "\ud7ff"),  # Korean, whose endings join the word before them.
    ("\U00020000", "\U0003ffff"),  # Rare Chinese characters.
)
_LETTER = r"[^\W_" + "".join(f"{first}-{last}" for first, last in _UNSPACED) + "]"
WORD_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
"""A pattern that matches anywhere but between two letters of one word."""


def is_unspaced(character: str) -> bool:
    return any(first <= character <= last for first, last in _UNSPACED)


def has_whole_word(text: str, word: str) -> bool:
    """Return whether `word` stands in `text` other than as part of a longer word."""
    return any(is_whole_word(text, start, start + len(word)) for start in _places_of(word, text))


def is_whole_word(text: str, start: int, end: int) -> bool:
    """Return whether that span of `text` is no part of a longer word.

    An underscore joins, as in `cat_2`, only if the word goes on beyond it. In `_cat_` it is emphasis.
    """
    before = text[max(start - 4, 0) : start].rstrip("_")[-1:]
    after = text[end : end + 4].lstrip("_")[:1]
    return not _are_joined(before, text[start]) and not _are_joined(text[end - 1], after)


def _places_of(word: str, text: str) -> Iterator[int]:
    place = text.find(word)
    while place >= 0:
        yield place
        place = text.find(word, place + 1)


def _are_joined(left: str, right: str) -> bool:
    return _is_in_a_spaced_word(left) and _is_in_a_spaced_word(right)


def _is_in_a_spaced_word(character: str) -> bool:
    if not character or is_unspaced(character):
        return False
    return character.isalnum() or unicodedata.category(character).startswith("M")  # Accents and vowel signs.
