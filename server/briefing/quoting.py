"""Keeps text that a tool or an import wrote from passing for the briefing's own structure. Pure."""

import re

from inner_life.server.language import tr

# A heading, a heading's underline, or a fence or comment that would swallow what follows.
_STRUCTURE = r"(?=#{1,6}(?:\s|$)|=+\s*$|-+\s*$|```|~~~|<!--)"
_TOP_HEADING = r"^([ \t]*+)(?=#(?:\s|$)|=+\s*$)"
_FENCE = r"\s*+(`{3,}+(?!.*`)|~{3,}+)(.*)"


def as_text(text: str) -> str:
    """Return the text with Markdown's backslash before whatever would open a block of its own."""
    lines = text.splitlines(keepends=True)
    return "".join(re.sub(rf"^([ \t]*+){_STRUCTURE}", r"\1\\", line) for line in lines)


def as_subsection(text: str) -> str:
    """Return the text, safe to put under a heading of ours. Its layout stays, as a model may be meant to copy it."""
    lines, open_fence = text.splitlines(keepends=True), ""
    for number, line in enumerate(lines):
        fence = re.match(_FENCE, line)
        if not open_fence:
            lines[number] = re.sub(_TOP_HEADING, r"\1\\", line)
            open_fence = fence[1] if fence else ""
        elif fence and fence[1].startswith(open_fence) and not fence[2].strip():
            open_fence = ""
    if open_fence or text.rfind("<!--") > text.rfind("-->"):
        return as_text(text)
    return without_our_headings("".join(lines))


def without_our_headings(text: str) -> str:
    """Return the text with a backslash before any heading that looks like one of the briefing's own."""
    if "#" not in text:
        return text
    ours = rf"(?=#++[ \t]++(?:[^\n]{{0,60}}[(（](?:[A-Z]+\.md|memory/)[)）]|{re.escape(tr('Your life'))}[ \t]*$))"
    return re.sub(rf"^([ \t]*+){ours}", r"\1\\", text, flags=re.MULTILINE)
