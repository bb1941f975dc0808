"""One conversation of ChatGPT's export. Pure."""

import json
import re
from typing import Any

from inner_life.server.importing.chat import Chat, ImportedMessage, chosen_branch, missing_field, moment_of
from inner_life.server.importing.fields import Fields, keyword_in, list_in, object_in, text_in
from inner_life.storage.text import tidy

# ChatGPT marks up its replies with private-use characters. A span holds its kind, and then its fields.
_SPAN = re.compile("\ue200([^\ue200\ue201]*)\ue201")
_BETWEEN_FIELDS = "\ue202"
_OTHER_MARKS = re.compile(
    r"""
      [\ue200-\ue206]
    | 【\d+(?::\d+)?†[^【】]*】                                     # These three are older citations.
    | (?:&\#8203;)? :contentReference\[oaicite:\d+\]\{index=\d+\}
    | (?:&\#8203;``)? 【oaicite:\d+】 (?:``&\#8203;)?
    """,
    re.VERBOSE,
)


def read_chatgpt(fields: Fields) -> Chat:
    mapping = object_in(fields, "mapping")
    nodes = {node_id: object_in(mapping, node_id) for node_id in mapping}
    if nodes and not any("message" in node for node in nodes.values()):
        raise missing_field("message")
    branch = chosen_branch(nodes, fields.get("current_node"), "parent")
    messages = [object_in(node, "message") for node in branch if node.get("message")]
    said = [each for each in map(_said_in, messages) if each]
    message_count = sum(bool(node.get("message")) for node in nodes.values())
    return Chat(
        title=text_in(fields, "title"),
        started=moment_of(fields.get("create_time")),
        messages=said,
        skipped=len(messages) - len(said),
        alternatives=message_count - len(messages),
    )


def _said_in(message: Fields) -> ImportedMessage | None:
    """Return None for a message that the user never saw as part of the talk."""
    role = keyword_in(object_in(message, "author"), "role")
    if not role:
        raise missing_field("author.role")
    parts = map(_words_of_part, list_in(object_in(message, "content"), "parts"))
    marked_up = "\n\n".join(part for part in parts if part)
    text = tidy(_OTHER_MARKS.sub("", _SPAN.sub(_words_of_span, marked_up)))
    is_hidden = object_in(message, "metadata").get("is_visually_hidden_from_conversation")
    is_for_a_tool = keyword_in(message, "recipient") not in ("", "all")
    if not text or role not in ("user", "assistant") or is_hidden or is_for_a_tool:
        return None
    return ImportedMessage(
        speaker="" if role == "user" else "ChatGPT",
        by_user=role == "user",
        moment=moment_of(message.get("create_time")),
        text=text,
        known_as=tidy(_SPAN.sub("", marked_up)),
    )


def _words_of_part(part: Any) -> str:
    """Return what was typed, or spoken in a voice chat."""
    if isinstance(part, dict) and keyword_in(part, "content_type") == "audio_transcription":
        return text_in(part, "text")
    return part if isinstance(part, str) else ""


def _words_of_span(span: re.Match[str]) -> str:
    """Return the words that ChatGPT shows for a span. A citation or a gallery has none."""
    kind, *fields = span[1].split(_BETWEEN_FIELDS)
    if not fields:
        return ""
    if kind in ("url", "link_title", "video"):
        return fields[0]
    return _name_of_entity(fields[0]) if kind.endswith(("entity", "product")) else ""


def _name_of_entity(field: str) -> str:
    """Return the second item of a list such as `["book", "Middlemarch", 0]`."""
    try:
        items = json.loads(field, strict=False)
    except (ValueError, RecursionError):  # A model wrote it, so a quote may be astray.
        items = re.findall(r'"(.*?)"\s*(?:[,\]]|$)', field[:1000])
    return str(items[1]) if isinstance(items, list) and len(items) > 1 else ""
