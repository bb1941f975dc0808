"""Whether a `HEARTBEAT.md` asks for anything. Pure."""

import re

from inner_life.storage.lazy import lazy_pattern

_FRONT_MATTER = lazy_pattern(r"\A\s*+---[ \t]*+\n(?:.*?\n)??---[ \t]*+(?:\n|\Z)", re.DOTALL)
_BULLET = r"(?:[-*+]|\d++[.)])"
_IDLE_LINE = lazy_pattern(
    rf"""
    | \#++(?:\s.*)?                                   # a heading
    | ([-*_])(?:\s*+\1){{2,}}+                        # a rule
    | (?:`{{3,}}+|~{{3,}}+)\s*+[\w+-]*+               # a code fence
    | {_BULLET}(?:\s*+\[[ xX]?\])?                    # an empty item or checkbox
    | (?:{_BULLET}\s++)?\[[^\]]*+\]\(/[^)\s]*+\)      # only a link to a /path
    """,
    re.VERBOSE,
)


def is_idle(text: str) -> bool:
    """Return whether the file holds only a template's scaffolding, such as headings and empty items."""
    visible = _without_comments(_FRONT_MATTER.sub("", text))
    return all(_IDLE_LINE.fullmatch(line.strip()) for line in visible.split("\n"))


def _without_comments(text: str) -> str:
    """Remove HTML comments. One that never closes is text, which a regular expression is slow to find out."""
    kept = []
    position = 0
    while (start := text.find("<!--", position)) >= 0:
        end = text.find("-->", start + len("<!--"))
        if end < 0:
            break
        kept.append(text[position:start])
        position = end + len("-->")
    return "".join(kept) + text[position:]
