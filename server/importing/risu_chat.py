"""RisuAI's chats. Pure."""

from collections.abc import Iterator
from typing import Any

from inner_life.server.importing.chat import Chat, ImportedMessage, missing_field, moment_of
from inner_life.server.importing.fields import Fields, keyword_in, list_in, object_in, objects_in, switch_in, text_in
from inner_life.storage.chats.spoken import without_reasoning


def is_risu_chat(value: Any) -> bool:
    return isinstance(value, dict) and keyword_in(value, "type") in ("risuchat", "risuallchats")


def read_risu_chats(value: Fields, title: str) -> Iterator[Chat]:
    chats = objects_in(value, "data") if keyword_in(value, "type") == "risuallchats" else [object_in(value, "data")]
    for fields in chats:
        messages = list_in(fields, "message")
        said = [each for each in map(_said_in, messages) if each]
        yield Chat(
            title=text_in(fields, "name") or title, messages=said, skipped=len(messages) - len(said), has_macros=True
        )


def _said_in(message: Any) -> ImportedMessage | None:
    for name in ("role", "data"):
        if not isinstance(message, dict) or name not in message:
            raise missing_field(name)
    role, text = keyword_in(message, "role"), text_in(message, "data")
    if role == "char":
        text = without_reasoning(text)
    if not text or role not in ("user", "char") or switch_in(message, "isComment"):
        return None
    return ImportedMessage(
        speaker=text_in(message, "name"), by_user=role == "user", moment=moment_of(message.get("time")), text=text
    )
