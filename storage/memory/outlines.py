"""Remembers where each file's notes are, so that the hook needn't parse years of files to find a few.

The memo is a cache in the state folder. It holds places, dates and digests, and no word of any note or file name.
"""

import json
import zlib
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.log import log_failure
from inner_life.storage.memory.blocks import Span
from inner_life.storage.memory.notes import Context, Note, key_of, read_block

VERSION = 3
"""Raise it when a change to the parser moves or redates any note."""
_FOR_EVER = date.max.toordinal()

Memo = dict[str, list[list[Any]]]
"""The outlines of each file, as JSON has them, by a key that changes when the file does."""


class Outline(NamedTuple):
    """What is needed to choose a note, and then to read it without the rest of its file. Days are ordinals, or 0.

    An outline with only a day stands for a whole file, whose notes are all of that day and have no pin or date.
    """

    day: int
    is_pinned: bool = False
    last_due: int = 0
    """The last day on which it comes up."""
    has_unreadable_mark: bool = False
    id: str = ""
    start: int = 0
    end: int = 0
    depth: int = 0
    above: Sequence[tuple[int, int, int, bool]] = ()
    """The start, end and depth of each thing that it stands under, and whether that is the file's title."""

    @property
    def is_of_a_whole_file(self) -> bool:
        return not self.id

    @classmethod
    def of(cls, note: Note, day: date | None) -> "Outline":
        due_days = (each.toordinal() if isinstance(each, date) else _FOR_EVER for each in note.marks.dates())
        return cls(
            day=day.toordinal() if day else 0,
            is_pinned=note.is_pinned,
            last_due=max(due_days, default=0),
            has_unreadable_mark=bool(note.marks.unreadable),
            id=note.id,
            start=note.span.start,
            end=note.span.end,
            depth=note.depth,
            above=[(*context.span, context.depth, context.is_title) for context in note.above],
        )

    def read(self, markdown: str) -> Note | None:
        """Return the note from its file's text, or None if the file has changed since it was outlined."""
        span = Span(self.start, self.end)
        text, marks, bullet = read_block(markdown, span)
        if not self.id.startswith(key_of(text)):
            return None
        above = []
        for start, end, depth, is_title in self.above:
            context_text, context_marks, _ = read_block(markdown, Span(start, end))
            above.append(Context(Span(start, end), context_text, depth, context_marks.pinned, is_title))
        return Note(self.id, text, marks, span, tuple(above), bullet, self.depth)


def load_memo(path: Path) -> Memo:
    """Return the memo, or an empty one if it is missing, damaged or of another version."""
    try:
        header, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return {}
    memo: Memo = json.loads(body) if header == _header_for(body) else {}
    return memo


def save_memo(path: Path, memo: Memo) -> None:
    body = json.dumps(memo, separators=(",", ":")).encode()
    try:
        make_folder(path.parent, PRIVATE_FOLDER)
        replace_file(path, _header_for(body) + b"\n" + body, PRIVATE_FILE)
    except OSError as error:
        log_failure("Could not save the outlines of memory", error)


def _header_for(body: bytes) -> bytes:
    return f"{VERSION} {zlib.crc32(body)}".encode()
