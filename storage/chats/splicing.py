"""Puts messages into a file of chats and takes others out, and leaves every other byte as it is."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.chats.format import Message, as_markdown, parse, parse_with_places
from inner_life.storage.files.durable import PRIVATE_FILE
from inner_life.storage.files.rewriting import remove_if_unchanged, replace_if_unchanged, retry_if_changed
from inner_life.storage.files.workspace import MAX_TEXT_FILE, Workspace


class Insertion(NamedTuple):
    message: Message
    before: str
    """The id of the message that is to follow it. With none, or one that is gone, it goes at the end."""


def splice(
    boundary: Workspace, path: Path, insertions: Sequence[Insertion], removed: Collection[str], title: str
) -> None:
    """Insert messages, and take out those whose ids are `removed`.

    A new file begins with `title`. A file that is left with no message is deleted.
    """
    name = boundary.name_of(path)

    def attempt() -> None:
        before = boundary.read_bytes(path, MAX_TEXT_FILE) if os.path.lexists(path) else None
        text = _spliced(title if before is None else before.decode(errors="surrogateescape"), insertions, removed)
        if any(parse(text)):
            replace_if_unchanged(path, before, text.encode(errors="surrogateescape"), name=name, mode=PRIVATE_FILE)
        elif before is not None:
            remove_if_unchanged(path, before, name=name)

    retry_if_changed(attempt)


def _spliced(text: str, insertions: Sequence[Insertion], removed: Collection[str]) -> str:
    waiting: dict[str, list[str]] = {}
    for message, before in insertions:
        waiting.setdefault(before, []).append(as_markdown(message))

    pieces = []
    copied = 0
    for message, start, end in parse_with_places(text):
        if not message.id:  # Text that was typed by hand.
            continue
        start_of_heading = text.rfind("\n", 0, start) + 1
        pieces.append(text[copied:start_of_heading])
        pieces += waiting.pop(message.id, [])
        copied = end if message.id in removed else start_of_heading
    pieces.append(text[copied:])

    result = "".join(pieces)
    at_the_end = "".join(markdown for group in waiting.values() for markdown in group)
    if at_the_end and not result.replace("\r", "").endswith("\n\n"):
        result += "\n\n"
    return result + at_the_end
