"""Turns a memory file's Markdown into notes, and a note into Markdown. Pure.

A note is a list item, a table's row, a paragraph or a line that stands alone.
"""

import re
from collections import Counter
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from inner_life.storage.clock import date_in_name, split_date
from inner_life.storage.memory.blocks import TOP_HEADING, UNINDENTED, Block, Span, blocks, escaped
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.memory.marks import Marks, split_marks
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.words import EMPTY_HEADINGS
from inner_life.storage.text import digest, one_line

_PARAGRAPH = 0
"""The depth of a paragraph: under any heading, and over the list that it may introduce."""
_REPLACED_HEADING = r"replaced \d{4}-\d\d-\d\d"


class Context(NamedTuple):
    """Something that a note stands under: a heading, a list item, or a line such as `Medicines:`."""

    span: Span
    text: str
    depth: int
    pinned: bool = False
    is_title: bool = False
    """It opens its file, and is the only top heading there."""

    @property
    def is_heading(self) -> bool:
        return self.depth < 0

    @property
    def is_top_heading(self) -> bool:
        return self.depth == TOP_HEADING

    @property
    def says_nothing(self) -> bool:
        return self.text.lower() in EMPTY_HEADINGS


class Note(NamedTuple):
    id: str
    """Its `key`, then a digest of its marks. It outlasts edits to other notes."""
    text: str
    """Without its marks."""
    marks: Marks
    span: Span
    """Its lines, without the last one's end."""
    above: tuple[Context, ...]
    """Outermost first."""
    bullet: str
    """With its indent. Empty if it is no list item."""
    depth: int

    @property
    def is_heading(self) -> bool:
        return self.depth < 0

    @property
    def key(self) -> str:
        """The same for all notes with the same wording."""
        return self.id[:KEY_LENGTH]

    @property
    def is_pinned(self) -> bool:
        """Whether it is pinned, itself or by something that it stands under."""
        return self.marks.pinned or any(context.pinned for context in self.above)

    @property
    def is_struck_out(self) -> bool:
        return self.text.startswith(("[x]", "[X]", "~~"))

    @property
    def is_outdated(self) -> bool:
        """Whether it stands under the heading that we give replaced notes, wherever that file has been copied to."""
        return any(context.is_heading and re.fullmatch(_REPLACED_HEADING, context.text) for context in self.above)

    @property
    def outdated_on(self) -> date | None:
        """The day on which it was replaced or set aside."""
        headings = (context.text for context in self.above if re.fullmatch(_REPLACED_HEADING, context.text))
        return next((date_in_name(heading.removeprefix("replaced ")) for heading in headings), None)

    def subjects(self) -> list[Context]:
        """Return what it stands under, except for dates and headings such as "Notes"."""
        return [
            context
            for context in self.above
            if not (context.says_nothing or date_in_name(context.text) or Period.parse(context.text))
        ]

    def ids(self) -> tuple[str, str]:
        """Return its id if no other note in its file is the same, and its id if one is: then its place counts too."""
        return _id(self.key, self.marks, ()), _id(self.key, self.marks, self.above)

    def day(self, file_day: date | None = None) -> date | None:
        """Return the day when it was noted, else its file's day, else the one that a heading above it starts with."""
        if day := self.marks.noted or file_day:
            return day
        for context in reversed(self.above):
            if found := split_date(context.text):
                return found[0]
        return None


def key_of(text: str) -> str:
    """Return a digest of the text that ignores case, spacing and the final stop."""
    return digest(one_line(text).casefold().rstrip(".。!！ "))[:KEY_LENGTH]


@lru_cache(maxsize=8)  # A briefing's parts read the same few files, and so do the steps of one write.
def parse_notes(markdown: str, *, with_bare_headings: bool = False) -> list[Note]:
    """Return the notes of a file, in order.

    A heading counts as a note if it has a due or yearly mark. `with_bare_headings` adds those with nothing under them.
    """
    notes: list[Note] = []
    above: tuple[Context, ...] = ()
    found = list(blocks(markdown))
    top_headings = [block for block in found if block.depth == TOP_HEADING]
    title = found[0] if found and top_headings == [found[0]] else None
    for block, following in zip(found, [*found[1:], None], strict=False):
        text, marks = split_marks(block.text)
        leads_in = _leads_in(block, text, marks, following)
        depth = _depth_of(block, above, leads_in=leads_in)
        above = tuple(context for context in above if context.depth < depth)

        if block.is_heading:
            is_bare = following is None or following.depth <= block.depth
            is_note = bool(marks.dates()) or (with_bare_headings and is_bare and _says_something(text))
        else:
            is_note = bool(text)
        if is_note:
            notes.append(Note(_id(key_of(text), marks, ()), text, marks, block.span, above, block.bullet, depth))
        if block.is_heading or block.bullet or leads_in:
            above = (*above, Context(block.span, text, depth, marks.pinned, is_title=block is title))

    counts = Counter(note.id for note in notes)
    return [note._replace(id=note.ids()[1]) if counts[note.id] > 1 else note for note in notes]


def read_block(markdown: str, span: Span) -> tuple[str, Marks, str]:
    """Return the text, marks and bullet of the one block at `span`, without parsing the rest of the file."""
    for block in blocks(markdown[span.start : span.end]):
        return *split_marks(block.text), block.bullet
    return "", Marks(), ""


def render_note(text: str, marks: Marks, bullet: str = "- ") -> str:
    """Return the note as one list item, whatever its text holds."""
    if bullet[-1] not in " \t、）":  # Or a text such as "1st" would run into it.
        bullet += " "
    indent = " " * max(len(bullet.expandtabs(4)), 2)
    first, *rest = escaped(text).split("\n")
    lines = [bullet + first, *(indent + line if line else "" for line in rest)]
    return with_marks("\n".join(lines), marks)


def render_row(text: str, marks: Marks) -> str:
    """Return the note as a table's row. A text that isn't a row already becomes its first cell."""
    text = one_line(text)
    if len(text) > 2 and text.startswith("|") and text.endswith("|"):
        cells = text[:-1].rstrip()
        return with_marks(cells, marks) + text.removeprefix(cells)
    cell = text.replace("|", "\\|")
    return f"| {with_marks(cell, marks)} |"


def with_marks(text: str, marks: Marks) -> str:
    return f"{text} {marks}" if str(marks) else text


def _leads_in(block: Block, text: str, marks: Marks, following: Block | None) -> bool:
    """Return whether the block is a line such as `Medicines:`, which introduces the lines that follow."""
    if block.bullet or block.depth != UNINDENTED or following is None:
        return False
    if text.endswith((":", "：", ":**", "：**")):
        return True
    return marks.pinned and text.endswith("**") and not following.follows_a_blank_line


def _depth_of(block: Block, above: tuple[Context, ...], *, leads_in: bool) -> int:
    if block.bullet or block.depth != UNINDENTED:
        return block.depth
    has_lead_in = any(context.depth == _PARAGRAPH for context in above)
    is_listed = has_lead_in and not leads_in and (block.lines[0].startswith("|") or not block.follows_a_blank_line)
    return UNINDENTED if is_listed else _PARAGRAPH


def _says_something(heading: str) -> bool:
    dated = split_date(heading)
    is_only_a_date = dated is not None and not dated[1]
    return bool(heading) and not is_only_a_date and heading.lower() not in EMPTY_HEADINGS


def _id(key: str, marks: Marks, above: tuple[Context, ...]) -> str:
    return key + digest(" ".join((str(marks), *(context.text for context in above))))[:4]
