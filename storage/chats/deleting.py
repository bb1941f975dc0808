"""Deletes messages from a file of chats. Their headings stay, so that no import or app adds them again."""

import re
from collections.abc import Collection
from pathlib import Path

from inner_life.storage.chats.format import parse, parse_with_places
from inner_life.storage.chats.source import message_id
from inner_life.storage.files.rewriting import remove_if_unchanged, replace_if_unchanged, retry_if_changed
from inner_life.storage.files.workspace import MAX_TEXT_FILE, Workspace
from inner_life.storage.text import BLANK

_BEFORE_A_CHAT = re.compile(r"^(?=## )", re.MULTILINE)


def delete_messages(boundary: Workspace, path: Path, ids: Collection[str]) -> None:
    """Blank the messages whose refs end in these ids. A kept conversation's file goes with its last words."""
    name = boundary.name_of(path)

    def attempt() -> None:
        before = boundary.read_bytes(path, MAX_TEXT_FILE)
        text = _blanked(before.decode(errors="surrogateescape"), ids)
        if all(message.conversation and not message.has_words for message in parse(text)):
            remove_if_unchanged(path, before, name=name)
        else:
            text = "".join(map(_without_orphaned_title, _BEFORE_A_CHAT.split(text)))
            replace_if_unchanged(path, before, text.encode(errors="surrogateescape"), name=name)

    retry_if_changed(attempt)


def _blanked(text: str, ids: Collection[str]) -> str:
    pieces = []
    copied = 0
    for message, start, end in parse_with_places(text):
        if message_id(message) in ids:
            pieces += [text[copied:start], f"\n\n{BLANK}\n\n"]
            copied = end
    return "".join(pieces) + text[copied:]


def _without_orphaned_title(chat: str) -> str:
    """Blank the title of an imported chat that has no words left, since it says what the chat was about."""
    messages = list(parse(chat))
    if not messages or any(message.has_words or message.conversation for message in messages):
        return chat
    return re.sub(r"\A## [^\r\n]*", f"## {BLANK}", chat)
