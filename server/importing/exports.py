"""A file that is one JSON list: ChatGPT's or Claude's conversations, or the messages of one chat."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from inner_life.server.importing.chat import Chat
from inner_life.server.importing.chatgpt import read_chatgpt
from inner_life.server.importing.claude import read_claude
from inner_life.server.importing.json_stream import list_items
from inner_life.server.importing.tavern_chat import is_tavern_line, read_tavern_chat
from inner_life.server.language import tr
from inner_life.storage.problems import Refusal


def is_conversation(value: Any) -> bool:
    return isinstance(value, dict) and bool(value.keys() & {"mapping", "chat_messages"})


def read_export(file: BinaryIO, title: str = "") -> Iterator[Chat]:
    """Yield the chats in the file's list. `title` serves for a chat that has none of its own."""
    rest = list_items(file)
    first = list(islice(rest, 1))
    items = chain(first, rest)
    if first and is_tavern_line(first[0]) and not is_conversation(first[0]):
        return read_tavern_chat(enumerate(items, 1), title)
    return read_conversations(items)


def read_conversations(items: Iterable[Any]) -> Iterator[Chat]:
    """Yield each conversation. One that can't be read costs only itself, and comes as an empty chat with its fault."""
    for number, fields in enumerate(items, 1):
        if not is_conversation(fields):
            fault = tr(
                'Item {number} of its list is no conversation that we know: ChatGPT\'s have "mapping", '
                'and Claude\'s have "chat_messages".',
                number=number,
            )
            yield Chat(fault=fault)
            continue
        try:
            yield _read_conversation(fields)
        except Refusal as refusal:
            yield Chat(fault=tr("Conversation {number}: {cause}", number=number, cause=refusal.reason))


def _read_conversation(fields: dict[str, Any]) -> Chat:
    if "chat_messages" in fields:
        return read_claude(fields)
    if fields["mapping"] is None:
        raise Refusal(tr('"{field}" should be an object.', field="mapping"))
    return read_chatgpt(fields)
