"""The structure and the entries of a diary's page. Pure."""

import re
from itertools import pairwise

from inner_life.storage.diary.format import KINDS
from inner_life.storage.forgetting.blanking import (
    LINE_START,
    Structure,
    holds_any,
    line_around,
    spans_of,
    starts_within,
)
from inner_life.storage.forgetting.matching import Occurrence, Phrase
from inner_life.storage.memory.blocks import Span
from inner_life.storage.text import byte_size, encodable

_TIME = r"\d\d?[:：]\d\d(?::\d\d)?(?i:[ \t]?[ap]m\b)?"
_HEADER = rf"(?:##[ \t]+{_TIME}(?i: · (?:{'|'.join(KINDS)})\b)?|\*\*[ \t]*{_TIME}[ \t]*\*\*)"
_TITLE = r"# [\d./年月日-]+(?=\r?$)"
_NEARLY_FULL = 0.9
_SOFT_HYPHEN = "\u00ad"


class DiaryStructure(Structure):
    """A day's page. Its title, and each header's time and kind, are structure.

    A text of over `max_bytes` is cut, and goes on under a copy of its header. Such a run counts as one entry, and what
    stands between two of its parts is a seam.
    """

    def __init__(self, text: str, *, max_bytes: int) -> None:
        super().__init__(text)
        self._structure = spans_of(rf"{LINE_START}(?:{_TITLE}|{_HEADER})", text)
        self._headers = [line_around(text, header) for header in spans_of(LINE_START + _HEADER, text)]
        self._seams = self._find_seams(max_bytes)

    def find(self, phrase: Phrase) -> list[Occurrence]:
        """Also find the phrase where it was cut in two, either between its words or within one."""
        found = phrase.find(self.text)
        for filler in (" ", _SOFT_HYPHEN) if self._seams else ():
            for words in phrase.find(self._with_seams_as(filler)):
                is_new = not any(other[0].start == words[0].start for other in found)
                if is_new:
                    found.append(self._parted_at_seams(words))
        return sorted(found)

    def is_structure(self, word: Span) -> bool:
        return word in self._seams or starts_within(word, self._structure)

    def pieces_holding(self, words: list[Span]) -> list[Span]:
        """Any text between the title and the first header is an entry too."""
        title = re.match(r"\ufeff?(?:# .*\n\s*)?", self.text)
        assert title  # All of it is optional.
        starts = [header.start for header in self._headers if not starts_within(header, self._seams)]
        entries = [Span(start, end) for start, end in pairwise([title.end(), *starts, len(self.text)])]
        return [entry for entry in entries if holds_any(entry, words)]

    def _find_seams(self, max_bytes: int) -> list[Span]:
        text = self.text
        seams = []
        for header, following in pairwise(self._headers):
            body = text[header.end : following.start].rstrip()
            is_same_header = text[header.start : header.end] == text[following.start : following.end]
            if is_same_header and byte_size(encodable(body)) >= max_bytes * _NEARLY_FULL:
                next_body_start = len(text) - len(text[following.end :].lstrip())
                seams.append(Span(header.end + len(body), next_body_start))
        return seams

    def _with_seams_as(self, filler: str) -> str:
        """Return the text with its seams filled in, so that every position stays the same."""
        text = self.text
        for seam in self._seams:
            text = text[: seam.start] + filler * (seam.end - seam.start) + text[seam.end :]
        return text

    def _parted_at_seams(self, words: Occurrence) -> Occurrence:
        """Return an occurrence as the stretches of text between its seams, with those seams."""
        parts = []
        start, end = words[0].start, words[-1].end
        for seam in self._seams:
            if start < seam.start < end:
                parts += [Span(start, seam.start), seam]
                start = seam.end
        return [*parts, Span(start, end)] if start < end else parts
