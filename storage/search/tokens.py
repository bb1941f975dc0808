"""Splits text for the index. SQLite's own tokenizers can't find a Chinese name inside a sentence, or an emoji."""

import re
import unicodedata
from collections.abc import Iterator

from inner_life.storage.search.english import STOP_WORDS, stem

# Scripts written without spaces: Thai and Lao, Han, kana and Hangul (whose particles attach to the word).
_UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ece\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
_SYMBOLS = "\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001f1e5\U0001f200-\U0001faff"
_FLAG = "[\U0001f1e6-\U0001f1ff]{1,2}"
# Indic vowel signs belong to their word, though `\w` leaves them out.
_LETTER = rf"(?:[^\W_{_UNSPACED}{_SYMBOLS}]|[\u0900-\u0963\u0970-\u0dff])"

# Left for `re` to compile on first use: such large classes take tens of milliseconds, and ASCII needs none of them.
_PIECE = rf"([{_UNSPACED}]+)|{_LETTER}+|{_FLAG}|[{_SYMBOLS}]"
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_IGNORED = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u200b-\u200d\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]")
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'"}
_UNDECOMPOSED_LETTER = re.compile(f"[{''.join(_UNDECOMPOSED)}]")


def fold(text: str) -> str:
    """Without case, accents, width or skin tones."""
    if text.isascii():
        return text.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _UNDECOMPOSED_LETTER.sub(lambda match: _UNDECOMPOSED[match[0]], bare))


def pieces(folded: str) -> Iterator[tuple[int, str, bool]]:
    """Each word, emoji or run of an unspaced script: its position, its text, and whether it is such a run."""
    if folded.isascii():
        return ((match.start(), match[0], False) for match in _ASCII_WORD.finditer(folded))
    return ((match.start(), match[0], match[1] is not None) for match in re.finditer(_PIECE, folded))


def is_letter(character: str) -> bool:
    """Of a script that puts spaces between its words. Digits count."""
    return character.isalnum() if character.isascii() else bool(re.match(_LETTER, character))


def pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def tokenize(folded: str) -> tuple[list[str], list[str]]:
    """The words exactly and in order, for phrases; and the terms that carry meaning, for ranking."""
    if folded.isascii():
        plain = _ASCII_WORD.findall(folded)
        return plain, [stem(word) for word in plain if word not in STOP_WORDS]
    words: list[str] = []
    terms: list[str] = []
    for _, piece, is_run in pieces(folded):
        if is_run:
            words += piece
            terms += piece
            terms += pairs(piece)
        else:
            words.append(piece)
            if piece not in STOP_WORDS:
                terms.append(stem(piece))
    return words, terms
