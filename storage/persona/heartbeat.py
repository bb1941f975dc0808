"""Whether a `HEARTBEAT.md` asks for anything. Pure."""

import re

_FRONT_MATTER = re.compile(r"\A\s*+---[ \t]*+\n(?:.*?\n)??---[ \t]*+(?:\n|\Z)", re.DOTALL)
_BULLET = r"(?:[-*+]|\d++[.)])"
_IDLE_LINE = re.compile(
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
    visible = _without_comments(_FRONT_MATTER.sub("", text))
    return all(_IDLE_LINE.fullmatch(line.strip()) for line in visible.split("\n"))


def _without_comments(text: str) -> str:
    """A comment that never closes is text. A regular expression would take quadratic time to find that out."""
    kept, position = [], 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start + 4)) >= 0:
        kept.append(text[position:start])
        position = end + 3
    return "".join(kept) + text[position:]
