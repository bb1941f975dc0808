"""The structure and the pieces of the Markdown files of memory: notes and chats. Pure."""

import re
from itertools import pairwise

from inner_life.storage.forgetting.blanking import (
    LINE_START,
    Structure,
    holds_any,
    line_around,
    spans_of,
    starts_within,
)
from inner_life.storage.memory.blocks import Span
from inner_life.storage.memory.marks import split_marks
from inner_life.storage.memory.notes import parse_notes
from inner_life.storage.text import BLANK

_HEADING_AND_ITS_DATE = r"#{1,6} (?:(?:replaced )?\d{4}-\d\d(?:-\d\d)?(?: \d\d:\d\d)?(?= ·| <!--|\r?$))?"
_ID_COMMENT = r"<!-- [0-9a-f]{16}[^<>\n]{0,100}-->"
_CHAT_HEADING = r"#{1,3}(?: .*)?$"
_OPENING_BRACKET = re.compile(r"[(（\[【]")


class _HeadedStructure(Structure):
    """A file under `memory/`. The dates in its headings, and the ids in its comments, are structure."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._structure = spans_of(rf"{LINE_START}{_HEADING_AND_ITS_DATE}|{_ID_COMMENT}", text)

    def is_structure(self, word: Span) -> bool:
        return starts_within(word, self._structure)


class ChatStructure(_HeadedStructure):
    def pieces_holding(self, words: list[Span]) -> list[Span]:
        """A message's heading is no part of it. That stays, so that the next import knows that the message is here."""
        headings = [Span(0, 0), *spans_of(LINE_START + _CHAT_HEADING, self.text), Span(len(self.text), 0)]
        messages = []
        for heading, following in pairwise(headings):
            body = self.text[heading.end : following.start]
            messages.append(Span(following.start - len(body.lstrip("\ufeff\r\n")), following.start))
        return [message for message in messages if holds_any(message, words)]


class NotesStructure(_HeadedStructure):
    """A file of notes, whose marks are structure too. If it `is_named_for_it`, all its notes are about the phrase."""

    def __init__(self, text: str, *, is_named_for_it: bool = False) -> None:
        super().__init__(text)
        self._is_named_for_it = is_named_for_it

    def is_structure(self, word: Span) -> bool:
        return super().is_structure(word) or self._is_in_a_mark(word)

    def pieces_holding(self, words: list[Span]) -> list[Span]:
        """A note holds what its subject does: the heading or item that it stands under, but not the file's title."""
        pieces = []
        for note in parse_notes(self.text):
            spans = [note.span, *(subject.span for subject in note.subjects() if not subject.is_title)]
            if self._is_named_for_it or any(holds_any(span, words) for span in spans):
                pieces.append(line_around(self.text, note.span))
        return pieces

    def _is_in_a_mark(self, word: Span) -> bool:
        """Marks are typed in many ways, so ask their reader: would it read the line differently without this word?"""
        line = line_around(self.text, word)
        before = self.text[line.start : word.start]
        if not _OPENING_BRACKET.search(before):
            return False
        as_it_is = self.text[line.start : line.end]
        blanked = before + BLANK + self.text[word.end : line.end]
        return _meaning_of_marks(as_it_is) != _meaning_of_marks(blanked)


def _meaning_of_marks(line: str) -> object:
    """Return what a line's marks say, but for the words of its cues, which are text like any other."""
    _, marks = split_marks(line.rstrip())
    return marks._replace(cues=(), unreadable=""), bool(marks.cues)
