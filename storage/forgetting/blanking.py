"""Erases a phrase from a text, and leaves the text's structure standing. Pure."""

import re
from bisect import bisect_left, bisect_right
from itertools import groupby
from typing import NamedTuple

from inner_life.storage.forgetting.matching import Occurrence, Phrase, Words
from inner_life.storage.memory.blocks import Span
from inner_life.storage.text import BLANK, encodable, one_line

LINE_START = r"(?m)^\ufeff?"
_CHARACTERS_AROUND = 30
_LONGEST_EXCERPT = 100


class FoundLine(NamedTuple):
    line: int
    text: str


class Blanked(NamedTuple):
    text: str
    excerpts: list[FoundLine]
    """Of each place that was erased, as it stood before."""
    left: int = 0
    """How many occurrences stay, because they are the file's structure."""


class Structure:
    """What erasing must know of a text's format. This one is for plain text, and each format has a subclass."""

    def __init__(self, text: str) -> None:
        self.text = text

    def find(self, phrase: Phrase) -> list[Occurrence]:
        return phrase.find(self.text)

    def is_structure(self, word: Span) -> bool:
        """Return whether the file needs this word, as it does a header's time."""
        return False

    def pieces_holding(self, words: list[Span]) -> list[Span]:
        """Return each entry, note or message that holds one of `words`. Both are in order."""
        return []


def blank(structure: Structure, phrase: Phrase, *, whole: bool) -> Blanked:
    """Put a blank in the phrase's place.

    With `whole`, take out each piece that holds it. Where it stands outside any piece, as in a title, blank its line.
    """
    text = structure.text
    occurrences = structure.find(phrase)
    erasable = [words for words in occurrences if not all(map(structure.is_structure, words))]
    left = len(occurrences) - len(erasable)
    pieces: list[Span] = []
    if whole:
        words = [word for words in erasable for word in words if not structure.is_structure(word)]
        pieces = structure.pieces_holding(words)
        lines = dict.fromkeys(line_around(text, word) for word in words if not starts_within(word, pieces))
        erasable = [_words_of(text, line) for line in lines]
    if not pieces and not erasable:
        return Blanked(text, [], left)

    edits = [(piece, "") for piece in pieces]
    edits += [(run, BLANK) for words in erasable for run in _runs_outside_structure(structure, words)]
    shown = [(piece.start, one_line(text[piece.start : piece.end], _LONGEST_EXCERPT)) for piece in pieces]
    shown += [(words[0].start, _surroundings(text, words)) for words in erasable if words]
    line_ends = [match.start() for match in re.finditer("\n", text)]
    excerpts = [FoundLine(bisect_left(line_ends, start) + 1, encodable(excerpt)) for start, excerpt in sorted(shown)]
    return Blanked(_edited(text, edits), excerpts, left)


def spans_of(pattern: str, text: str) -> list[Span]:
    return [Span(*match.span()) for match in re.finditer(pattern, text)]


def starts_within(word: Span, spans: list[Span]) -> bool:
    """Return whether `word` starts in one of `spans`, which are in order."""
    after = bisect_right(spans, word.start, key=lambda span: span.start)
    return after > 0 and word.start < spans[after - 1].end


def holds_any(span: Span, words: list[Span]) -> bool:
    """Return whether one of `words`, which are in order, starts in `span`."""
    first = bisect_left(words, span.start, key=lambda word: word.start)
    return first < len(words) and words[first].start < span.end


def line_around(text: str, span: Span) -> Span:
    """Return the whole lines that `span` lies on, with the last one's end."""
    start = text.rfind("\n", 0, span.start) + 1
    if start == 0 and text.startswith("\ufeff"):
        start = 1
    newline = text.find("\n", span.end)
    return Span(start, len(text) if newline < 0 else newline + 1)


def _words_of(text: str, line: Span) -> Occurrence:
    words = Words(text[line.start : line.end]).spans()
    return [Span(line.start + word.start, line.start + word.end) for word in words]


def _runs_outside_structure(structure: Structure, words: Occurrence) -> list[Span]:
    runs = [list(run) for is_structure, run in groupby(words, structure.is_structure) if not is_structure]
    return [Span(run[0].start, run[-1].end) for run in runs]


def _surroundings(text: str, words: Occurrence) -> str:
    found = Span(words[0].start, words[-1].end)
    line = line_around(text, found)
    start = max(line.start, found.start - _CHARACTERS_AROUND)
    end = min(line.end, found.end + _CHARACTERS_AROUND)
    return one_line(text[start:end])


def _edited(text: str, edits: list[tuple[Span, str]]) -> str:
    parts = []
    position = 0
    for span, replacement in sorted(edits):
        parts += [text[position : span.start], replacement]
        position = max(position, span.end)
    return "".join(parts) + text[position:]
