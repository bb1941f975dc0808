"""What a query asks for. Only the tokens made here ever reach FTS5, so no query is search syntax."""

import re
from typing import Literal

from inner_life.storage.search.english import MONTHS, STOP_WORDS, stem, stems_of_forms
from inner_life.storage.search.tokens import fold, is_letter, pairs, pieces, tokenize

Field = Literal["words", "terms"]
Concept = tuple[str, ...]
"""Tokens that mean the same, such as `see` and `saw`."""

_FUNCTION_CHARACTERS = frozenset("的了是在我你他她它们吗呢吧啊么什哪谁怎这那个和与有为也就都のはがをにでともか")
_LONGEST_WORD_IN_A_RUN = 4
_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?!\d)")
_NUMBERED_MONTH = re.compile(r"(?<!\d)(1[0-2]|0?[1-9])\s?[月월]|(?<!\d)\d{4}-(1[0-2]|0[1-9])")
_CHINESE_MONTHS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]
_CHINESE_MONTH = re.compile(f"({'|'.join(reversed(_CHINESE_MONTHS))})月")


class Query:
    def __init__(self, text: str) -> None:
        folded = fold(text)
        self.typed = text.strip()
        self.literal = " ".join(folded.split())
        self.words = tokenize(folded)[0]
        parts = [(piece, is_run) for _, piece, is_run in pieces(folded)]
        self.fragments = [piece for piece, is_run in parts if not is_run and piece not in STOP_WORDS] or [
            piece for piece, is_run in parts if not is_run
        ]
        concepts = [concept for part in parts for concept in _concepts(*part, alone=len(parts) == 1)]
        self.field: Field = "terms" if concepts else "words"
        self.concepts = list(dict.fromkeys(concepts or [(word,) for word in self.words]))
        self.month = _month(folded, self.words) if len(self.concepts) > 1 else None
        year = _YEAR.search(folded) if len(self.concepts) > 1 else None
        self.year = int(year[1]) if year else None

    def verbatim_at(self, folded_line: str) -> int:
        """Where the query stands as whole words, or -1."""
        start = folded_line.find(self.literal) if self.literal else -1
        while start >= 0:
            if not _splits_word(folded_line, start) and not _splits_word(folded_line, start + len(self.literal)):
                break
            start = folded_line.find(self.literal, start + 1)
        return start


def _splits_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and is_letter(text[position - 1]) and is_letter(text[position])


def _concepts(piece: str, is_run: bool, *, alone: bool) -> list[Concept]:
    if not is_run:
        return [] if piece in STOP_WORDS else [(stem(piece),) if alone else stems_of_forms(piece)]
    tokens = pairs(piece) or [piece]
    is_sentence = len(piece) > _LONGEST_WORD_IN_A_RUN or (len(piece) > 2 and _FUNCTION_CHARACTERS & set(piece))
    if is_sentence:  # Then a single character may be a word, as 猫 is in 我的猫呢.
        tokens += [character for character in piece if character not in _FUNCTION_CHARACTERS]
    return [(token,) for token in tokens]


def _month(folded: str, words: list[str]) -> int | None:
    if numbered := _NUMBERED_MONTH.search(folded):
        return int(numbered[1] or numbered[2])
    if chinese := _CHINESE_MONTH.search(folded):
        return _CHINESE_MONTHS.index(chinese[1]) + 1
    # "May I…" opens a question; it doesn't name a month.
    return next((MONTHS.index(word) + 1 for word in words[words[:1] == ["may"] :] if word in MONTHS), None)
