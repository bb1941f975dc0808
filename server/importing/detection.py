"""Tells from its content what a file is."""

import codecs
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from inner_life.server.importing import limits
from inner_life.server.importing.card import Card, is_card, read_card
from inner_life.server.importing.charx import read_charx
from inner_life.server.importing.chat import Chat
from inner_life.server.importing.exports import is_conversation, read_conversations, read_export
from inner_life.server.importing.fields import not_utf8, parse_json
from inner_life.server.importing.lorebook import Book, is_book, read_book
from inner_life.server.importing.picture import SIGNATURE, card_in
from inner_life.server.importing.risu_chat import is_risu_chat, read_risu_chats
from inner_life.server.importing.tavern_chat import is_tavern_line, read_tavern_lines
from inner_life.server.language import tr
from inner_life.storage.files.workspace import MIB
from inner_life.storage.problems import Refusal
from inner_life.storage.text import tidy

_UTF16_STARTS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"{\0", b"[\0", b"\0{", b"\0[")


class ChatFile(NamedTuple):
    """A file of chats. It is not yet read, since it may be huge."""

    read: Callable[[], Iterator[Chat]]


def recognise(path: Path, file: BinaryIO) -> Card | Book | ChatFile:
    """Return what the open file holds, or refuse it."""
    size, title = path.stat().st_size, tidy(path.stem)
    head = file.read(MIB)
    file.seek(len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0)
    opening = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if head.startswith(SIGNATURE):
        limits.require_size(size, limits.CARD_BYTES)
        picture = file.read()
        return read_card(parse_json(card_in(picture)))._replace(picture=picture)
    if head.startswith(_UTF16_STARTS):
        raise not_utf8()
    if opening.startswith(b"["):
        limits.require_size(size, limits.CHATS_BYTES)
        return ChatFile(lambda: read_export(file, title))
    if opening.startswith(b"{"):
        limits.require_size(size, limits.CHATS_BYTES)
        if _is_one_message_a_line(file):
            return ChatFile(lambda: read_tavern_lines(file, title))
        limits.require_size(size, limits.CARD_BYTES)
        return _recognise_object(parse_json(file.read()), title)
    if zipfile.is_zipfile(path):
        return read_charx(path)
    if head.startswith(b"PK"):
        raise Refusal(tr("The zip is damaged, or needs a password."))
    raise _unknown()


def _is_one_message_a_line(file: BinaryIO) -> bool:
    """Return whether the first line opens a SillyTavern chat. The file is left where it was."""
    start = file.tell()
    line = b"\n"
    while line.isspace():
        line = file.readline(limits.CONVERSATION_BYTES + 1)
    file.seek(start)
    limits.require_size(len(line), limits.CONVERSATION_BYTES)
    try:
        value = parse_json(line)
    except Refusal:  # The object goes on in further lines.
        return False
    return is_tavern_line(value) and not is_card(value) and not is_conversation(value)


def _recognise_object(value: Any, title: str) -> Card | Book | ChatFile:
    if is_conversation(value):
        return ChatFile(lambda: read_conversations([value]))
    if is_risu_chat(value):
        return ChatFile(lambda: read_risu_chats(value, title))
    if is_book(value):
        return read_book(value, file_name=title)
    if is_card(value):
        return read_card(value)
    raise _unknown()


def _unknown() -> Refusal:
    return Refusal(
        tr(
            "It is not a character card (PNG, JSON or CHARX), a lorebook, a SillyTavern chat, a RisuAI chat, "
            "or the conversations.json of ChatGPT or Claude."
        )
    )
