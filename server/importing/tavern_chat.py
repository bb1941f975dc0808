"""SillyTavern's chats: a header, and then the messages, each on a line or as the items of a list."""

import codecs
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from inner_life.server.importing import limits
from inner_life.server.importing.chat import Chat, ImportedMessage, moment_of
from inner_life.server.importing.fields import Fields, parse_json, switch_in, text_in
from inner_life.server.language import tr
from inner_life.storage.chats.spoken import without_reasoning
from inner_life.storage.problems import Refusal

_HEADER_FIELDS = {"chat_metadata", "user_name", "character_name", "character_names"}
_APP_NAMES = ("", "system", "sillytavern system")
_MESSAGES_AT_ONCE = 5000


def is_tavern_line(value: Any) -> bool:
    """Return whether `value` is a header or a message. A group's chat may have no header."""
    return isinstance(value, dict) and bool("mes" in value or value.keys() & _HEADER_FIELDS)


def read_tavern_lines(file: BinaryIO, title: str) -> Iterator[Chat]:
    return read_tavern_chat(_numbered_lines(file), title)


def read_tavern_chat(lines: Iterable[tuple[int, Any]], title: str) -> Iterator[Chat]:
    """Yield the chat in these numbered lines. A long one comes in several parts, so that it fits in memory."""
    chat = Chat(title=title, has_macros=True)
    for number, fields in lines:
        if not is_tavern_line(fields):
            raise Refusal(tr('Line {number} is not a message: it has no "mes".', number=number))
        try:
            _add_line(chat, fields)
        except Refusal as refusal:
            raise Refusal(tr("Line {number}: {cause}", number=number, cause=refusal.reason)) from None
        if len(chat.messages) == _MESSAGES_AT_ONCE:
            yield chat
            chat = Chat(title=title, started=chat.messages[-1].moment, has_macros=True)
    yield chat


def _numbered_lines(file: BinaryIO) -> Iterator[tuple[int, Any]]:
    number = 0
    while line := file.readline(limits.CONVERSATION_BYTES + 1):
        number += 1
        limits.require_size(len(line), limits.CONVERSATION_BYTES)
        if line.removeprefix(codecs.BOM_UTF8).strip():
            yield number, parse_json(line.rstrip(), first_line=number)


def _add_line(chat: Chat, fields: Fields) -> None:
    if "mes" not in fields:
        chat.started = moment_of(fields.get("create_date"))
        return
    by_user = switch_in(fields, "is_user")
    is_from_chub = isinstance(fields["mes"], dict)
    text = text_in(fields["mes"], "message") if is_from_chub else text_in(fields, "mes")
    known_as = text if text.startswith("<Thoughts>") else ""  # In stored chats, RisuAI's thinking is part of the id.
    if not by_user:
        text = without_reasoning(text)
    has_an_id = text or known_as  # Even a reply with no words has one, from which the next id may be made.
    if not has_an_id or _is_notice(fields):
        chat.skipped += 1
        return
    moment = moment_of(fields.get("send_date"))
    speaker = text_in(fields, "name")
    chat.messages.append(ImportedMessage(speaker=speaker, by_user=by_user, moment=moment, text=text, known_as=known_as))
    if isinstance(fields.get("swipes"), list):
        chat.alternatives += max(len(fields["swipes"]) - 1, 0)


def _is_notice(fields: Fields) -> bool:
    """Return whether the app itself wrote the message. `is_system` also marks real dialogue that the user hid."""
    if not switch_in(fields, "is_system"):
        return False
    extra = fields["extra"] if isinstance(fields.get("extra"), dict) else {}
    if extra.get("type") or extra.get("isSmallSys") or extra.get("tool_invocations"):
        return True
    return text_in(fields, "name").lower() in _APP_NAMES and not switch_in(fields, "is_user")
