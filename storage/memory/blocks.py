"""Splits Markdown, as people really type it, into headings, list items and paragraphs. Pure.

A Markdown library won't do: we need each block's exact place, and people mean more by their lines than the spec does.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.memory.wrapping import continues

# A block stands under each earlier one of a smaller depth. Headings are below 0, and items grow with their indent.
TOP_HEADING = -7
_BOLD_HEADING = -1
UNINDENTED = 1

_LONGEST_PARAGRAPH = 1200
_LINE = lazy_pattern(r"\ufeff?(?P<text>[^\r\n]*+)(?:\r\n|[\r\n]|\Z)")
_HEADING = lazy_pattern(r"[ \t]*+(?P<hashes>#{1,6})(?:\s+|$)")
_RULE = lazy_pattern(r"[ \t]*+([-*_])(?:[ \t]*+\1){2,}+[ \t]*+$")
_ITEM = lazy_pattern(r"[ \t]*+(?:(?:[-*+•]|\d{1,9}[.)])(?:\s+|$)|\d{1,3}、)")
_FENCE = lazy_pattern(r"[ \t]*+(?P<opener>```|~~~|<!--)")
# Strict Markdown has none of the next three, but people mean them.
_ITEM_WITHOUT_A_SPACE = lazy_pattern(r"[-•·●](?=[^\W\d_])|\d{1,3}[.)）．](?=[^\W\d_])|（\d{1,3}）")
_BOLD_TITLE = lazy_pattern(r"\*\*[^*.。!！]{1,40}\*\*[:：]?\s*$")
_SEPARATOR = lazy_pattern(r"\s*+(?:[§¶※◆◇⁂✅✔✓☑·=~—–─━-]\ufe0f?\s*+)++$|\|[-|: \t]*+$")
_LIST_FOLLOWS = lazy_pattern(r"\s*+(?:[-+•]|\*\s|\d{1,3}[.、])")
_LOOKS_LIKE_MARKUP = r"(?=\\*+(?:[-*+•=_#]+(?:\s|$)|\d+[.)](?:\s|$)|\d+、|```|~~~|<!--))"
_ROW_OF_ONE_CELL = lazy_pattern(r"\|(?P<cell>(?:\\\||[^|\n])++)\|")
_FRONT_MATTER = lazy_pattern(
    r"""\ufeff?\s*+ (?P<fence>---|\+\+\+) [ \t]*+\r?\n
    (?: [ \t]*+ (?:\#[^\n]*+)? \r?\n )*+                          # Comments may come first.
    (?: (?=["']?\w[^:=\n]{0,60}(?::\s|=))                         # Then it starts with a key,
        (?: (?!(?P=fence)|\.\.\.) (?: ["']?\w[^:=\n]{0,60}[:=] | [ \t\#\[\]-] | (?=\r?\n) ) [^\n]*+\n )++
    )?                                                            # and has no line of prose.
    (?:(?P=fence)|\.\.\.) [ \t]*+ (?:\r?\n|\Z)""",
    re.VERBOSE,
)


class Span(NamedTuple):
    start: int
    end: int


class Block:
    def __init__(self, span: Span, first_line: str, depth: int, bullet: str = "") -> None:
        self.span = span
        self.lines = [first_line]
        """Without the bullet, or a heading's hashes."""
        self.depth = depth
        self.bullet = bullet
        self.follows_a_blank_line = False

    @property
    def is_heading(self) -> bool:
        return self.depth < 0

    @property
    def text(self) -> str:
        """Its words, without the escapes that we add."""
        text = "\n".join(self.lines).strip()
        if not self.bullet and (row := _ROW_OF_ONE_CELL.fullmatch(text)):
            return row["cell"].strip().replace("\\|", "|")
        return re.sub(rf"(?m)^([ \t]*+)\\{_LOOKS_LIKE_MARKUP}", r"\1", text) if "\\" in text else text

    def add(self, line: str, end: int) -> None:
        self.lines.append(line)
        self.span = Span(self.span.start, end)

    def add_indented(self, line: str, end: int, blank_lines: int) -> None:
        """Add a line without the indent that puts it under the bullet."""
        indent = len(line) - len(line.lstrip(" \t"))
        self.add("\n" * blank_lines + line[min(indent, len(self.bullet.expandtabs(4))) :], end)

    def is_continued_by(self, line: str) -> bool:
        """Return whether a line of plain text right under it belongs to it."""
        if self.is_heading or self.span.end - self.span.start > _LONGEST_PARAGRAPH:
            return False
        return not self.lines[0].startswith("|") and continues(self.lines[0], self.lines[-1], line)

    def is_underlined_by(self, line: str) -> bool:
        """Return whether the line right under it makes it a heading."""
        underline = line.strip()
        if self.bullet or self.is_heading or len(self.lines) > 1 or set(underline) not in ({"="}, {"-"}):
            return False
        if line.startswith("==="):
            return True
        # Dashes are likelier a rule, unless they are about as wide as the title. A Chinese character is two wide.
        title = self.lines[0].strip()
        is_as_wide = len(title) - 2 <= len(underline) <= 2 * len(title) + 2
        return line.startswith("----") and is_as_wide and title[-1:].isalnum()


def escaped(text: str) -> str:
    """Return the text such that, within a list item, it is one block whatever it holds."""
    return re.sub(rf"(?m)^([ \t]*+){_LOOKS_LIKE_MARKUP}", r"\1\\", text)


def body_start(markdown: str) -> int:
    """Return where the text begins, after any front matter."""
    front_matter = _FRONT_MATTER.match(markdown)
    return front_matter.end() if front_matter else 0


def blocks(markdown: str) -> Iterator[Block]:
    """Yield the blocks of the body. Their spans count the text as given, with any BOM and line ends."""
    block: Block | None = None
    blank_lines = 0
    fence_end = 0
    for found in _LINE.finditer(markdown, body_start(markdown)):
        line, span = found["text"], Span(*found.span("text"))
        if not line.strip():
            blank_lines += 1
            continue
        is_in_fence = span.start < fence_end
        if not is_in_fence:
            fence_end = _end_of_fence(markdown, line, span)

        if block and (is_in_fence or (block.bullet and _indent_of(line) > 1 and _is_plain(line))):
            block.add_indented(line, span.end, blank_lines)
        elif block and not blank_lines and block.is_underlined_by(line):
            block.depth = TOP_HEADING if line[0] == "=" else TOP_HEADING + 1
            block.span = Span(block.span.start, span.end)
        else:
            new = _begun_by(line, span, markdown)
            is_text = new is not None and not (new.bullet or new.is_heading)
            opens_code = line.lstrip().startswith(("```", "~~~"))
            if block and is_text and not blank_lines and _takes(block, line, opens_code=opens_code):
                block.add(line, span.end)
            else:
                if block:
                    yield block
                block = new
                if block:
                    block.follows_a_blank_line = blank_lines > 0
        blank_lines = 0
    if block:
        yield block


def _takes(block: Block, line: str, *, opens_code: bool) -> bool:
    """Return whether a line of text belongs to the block right above it. Code belongs to the line that presents it."""
    return not block.is_heading if opens_code else block.is_continued_by(line)


def _begun_by(line: str, span: Span, markdown: str) -> Block | None:
    """Return the block that this line would begin. A rule or a separator begins none."""
    if heading := _HEADING.match(line):
        return Block(span, line[heading.end() :], depth=TOP_HEADING + len(heading["hashes"]) - 1)
    if _RULE.match(line):
        return None
    depth = UNINDENTED + _indent_of(line)
    if item := _ITEM.match(line) or _ITEM_WITHOUT_A_SPACE.match(line):
        return Block(span, line[item.end() :], depth, bullet=item[0])
    if _SEPARATOR.match(line) and not _FENCE.match(line):
        return None
    if _BOLD_TITLE.match(line) and _LIST_FOLLOWS.match(markdown, span.end):
        return Block(span, line, _BOLD_HEADING)
    return Block(span, line, depth)


def _end_of_fence(markdown: str, line: str, span: Span) -> int:
    """Return a place in the last line of the code or comment that this line opens. 0 if it opens none that closes."""
    fence = _FENCE.match(line)
    if not fence:
        return 0
    if fence["opener"] == "<!--":
        return markdown.find("-->", span.start) + 1
    return markdown.find(fence["opener"], span.end) + 1


def _is_plain(line: str) -> bool:
    return not (_ITEM.match(line) or _HEADING.match(line) or _RULE.match(line))


def _indent_of(line: str) -> int:
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    return len(indent.expandtabs(4))
