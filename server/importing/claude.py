"""One conversation of Claude's export. Pure."""

import re

from inner_life.server.importing.chat import Chat, ImportedMessage, chosen_branch, missing_field, moment_of
from inner_life.server.importing.fields import Fields, keyword_in, list_in, objects_in, text_in
from inner_life.server.language import tr
from inner_life.storage.problems import Refusal

_PLACEHOLDER = re.compile(r"(?:```\n)?This block is not supported on your current device yet\.(?:\n```)?")


def read_claude(fields: Fields) -> Chat:
    everything = list_in(fields, "chat_messages")
    if not all(isinstance(message, dict) and "sender" in message for message in everything):
        raise missing_field("sender")
    messages = _on_chosen_branch(everything, fields)
    chat = Chat(
        title=text_in(fields, "name"),
        started=moment_of(fields.get("created_at")),
        alternatives=len(everything) - len(messages),
    )
    for message in messages:
        said = _said_in(message)
        chat.messages += said
        if not said:
            chat.skipped += 1
    return chat


def _on_chosen_branch(messages: list[Fields], conversation: Fields) -> list[Fields]:
    """Older exports name no parents, and hold one branch only."""
    by_id = {str(message.get("uuid")): message for message in messages}
    has_parents = any(str(message.get("parent_message_uuid")) in by_id for message in messages)
    if not has_parents or len(by_id) < len(messages):
        return messages
    return chosen_branch(by_id, conversation.get("current_leaf_message_uuid"), "parent_message_uuid")


def _said_in(message: Fields) -> list[ImportedMessage]:
    """Return the message's words, and each long paste as a message of its own."""
    if not message.keys() & {"text", "content"}:
        raise missing_field("text")
    sender = keyword_in(message, "sender")
    if sender not in ("human", "assistant"):
        raise Refusal(tr('"sender" should be "human" or "assistant".'))
    blocks = objects_in(message, "content")
    # The field `text` also holds reasoning, so it serves only where there are no blocks.
    text = _text_of(blocks, "text", "voice_note") if blocks else text_in(message, "text")
    words = ImportedMessage(
        speaker="" if sender == "human" else "Claude",
        by_user=sender == "human",
        moment=moment_of(message.get("created_at")),
        text=_PLACEHOLDER.sub("", text).strip(),
        known_as=_text_of(blocks, "text") or text_in(message, "text"),
    )
    pastes = [
        words._replace(text=text_in(attachment, "extracted_content"), known_as="")
        for attachment in objects_in(message, "attachments")
    ]
    return [said for said in (words, *pastes) if said.text]


def _text_of(blocks: list[Fields], *types: str) -> str:
    texts = (text_in(block, "text") for block in blocks if keyword_in(block, "type") in types)
    return "\n\n".join(text for text in texts if text)
