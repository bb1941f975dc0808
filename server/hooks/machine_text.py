"""Tells the user's own words from what a host sends in their place or wraps round them. Pure."""

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

_MARKS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_OPENINGS = tuple(_MARKS["openings"])
_LINE_STARTS = tuple(_MARKS["lines"])

# OpenClaw puts the time before a message, as in "[Tue 2026-12-29 17:04 UTC] ".
_TIME_PREFIX = re.compile(r"\[[A-Za-z]{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] *")
# It heads each block of facts about the chat with a line such as "Sender (untrusted metadata):".
_BLOCK_HEADING = re.compile(r".{1,120}(\(untrusted(?: metadata|, for context|, nearest first)\):|⟦openclaw:ctx⟧)")


def users_words(prompt: str) -> str:
    """Return what the user wrote in a prompt, which is nothing if a machine wrote all of it."""
    text = prompt
    for tag in _machine_tags(text):
        text = _without_spans(text, rf"<{tag}[\s>]", f"</{tag}>")
    for opening, closing in _MARKS["spans"]:
        text = _without_spans(text, re.escape(opening), closing)
    text = _without_time(_without_blocks(_without_time(text)))
    if text.startswith(_OPENINGS):
        return ""
    return text


def _without_time(text: str) -> str:
    text = text.strip()
    time = _TIME_PREFIX.match(text)
    return text[time.end() :] if time else text


def _machine_tags(text: str) -> list[str]:
    """Return the names of the elements in the text that a host wrote."""
    names = dict.fromkeys(re.findall(r"</([\w-]{1,60})>", text))
    return [name for name in names if any(fnmatchcase(name, tag) for tag in _MARKS["tags"])]


def _without_spans(text: str, opening_pattern: str, closing: str) -> str:
    """Take out each span. One that is never closed, or is in backticks, stays: the user may be asking about it."""
    if closing not in text:
        return text
    opening = re.compile(f"(?<!`){opening_pattern}")
    kept = []
    position = 0
    while start := opening.search(text, position):
        end = text.find(closing, start.end())
        if end < 0:
            break
        kept.append(text[position : start.start()])
        position = end + len(closing)
    return "".join(kept) + text[position:]


def _without_blocks(text: str) -> str:
    """Take out each headed block of facts, and each line that a host adds."""
    kept = []
    lines = iter(text.split("\n"))
    for line in lines:
        if _BLOCK_HEADING.fullmatch(line.strip()):
            _skip_block(lines)
        elif not line.startswith(_LINE_STARTS):
            kept.append(line)
    return "\n".join(kept)


def _skip_block(lines: Iterator[str]) -> None:
    """Consume the lines after a heading: a fenced block, one line of JSON, or else a paragraph."""
    first = next(lines, "").strip()
    if not first or (first.startswith("{") and first.endswith("}")):
        return
    last = "```" if first.startswith("```") else ""
    for line in lines:
        if line.strip() == last:
            return
