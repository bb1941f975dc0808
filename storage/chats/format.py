"""A file of chats: a `## ` heading for each chat, and a `### ` heading for each message. Pure.

## Title <!-- the conversation's id -->

### 2026-10-14 21:05 · Speaker <!-- the message's id, and the side that spoke -->

The text.
"""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from inner_life.storage.clock import split_date
from inner_life.storage.text import BLANK, one_line

Side = Literal["user", "character", ""]
"""Empty where the file doesn't say."""

_HEADING = re.compile(r"^\ufeff?(#{1,3})(?: (.*?))?\r?$", re.MULTILINE)
_NEEDS_ESCAPE = re.compile(r"^(?=\\*\ufeff?#{1,3}(?: |$))", re.MULTILINE)
_ESCAPE = re.compile(r"^\\(?=\\*\ufeff?#{1,3}(?: |$))", re.MULTILINE)
_TIME = re.compile(r"\d\d:\d\d")
_CONVERSATION_ID = re.compile(r"\s*<!-- ([0-9a-f]{16}) -->$")
_SIDES: dict[str, Side] = {"user": "user", "character": "character"}


class Message(NamedTuple):
    id: str
    """Tells a later import that the message is here, even once its text is blanked."""
    chat: str
    day: date | None
    at: str
    speaker: str
    text: str
    side: Side = ""
    conversation: str = ""
    """The id of the kept conversation that it is part of."""

    @property
    def has_words(self) -> bool:
        """False once it has been forgotten whole."""
        return self.text not in ("", BLANK)


class Placed(NamedTuple):
    """A message, and where its text stands in the file."""

    message: Message
    start: int
    end: int


def chat_heading(title: str, conversation: str = "") -> str:
    comment = f" <!-- {conversation} -->" if conversation else ""
    return f"## {one_line(title, 200)}{comment}\n\n"


def as_markdown(message: Message) -> str:
    when = f"{message.day} {message.at} · " if message.day else ""
    comment = f"{message.id} {message.side}".strip()
    return f"### {when}{one_line(message.speaker, 80)} <!-- {comment} -->\n\n{_escaped(message.text)}\n\n"


def parse(text: str) -> Iterator[Message]:
    """Yield the messages. Any part of a heading may have been blanked or edited, which costs only that part."""
    return (placed.message for placed in parse_with_places(text))


def parse_with_places(text: str) -> Iterator[Placed]:
    headings = list(_HEADING.finditer(text))
    ends = [*(heading.start() for heading in headings), len(text)]
    chat, conversation = "", ""
    for heading, end in zip([None, *headings], ends, strict=True):
        level, title, start = (heading[1], heading[2] or "", heading.end()) if heading else ("", "", 0)
        body = _ESCAPE.sub("", text[start:end].replace("\r\n", "\n").strip())
        if level == "##":
            chat, conversation = _read_chat_heading(title.strip())
        if level == "###":
            message = _read_message_heading(title.strip())
            yield Placed(message._replace(chat=chat, text=body, conversation=conversation), start, end)
        elif body:  # Text that was typed outside any message.
            yield Placed(Message("", chat, None, "", "", body, conversation=conversation), start, end)


def with_text_replaced(text: str, placed: Placed, new_text: str) -> str:
    """Return the file's text with one message's text replaced, and every other character as it was."""
    return f"{text[: placed.start]}\n\n{_escaped(new_text)}\n\n{text[placed.end :]}"


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(r"\\", text)


def _read_chat_heading(title: str) -> tuple[str, str]:
    """Return the chat's title, and its id if it has one."""
    found = _CONVERSATION_ID.search(title)
    return (title[: found.start()], found[1]) if found else (title, "")


def _read_message_heading(title: str) -> Message:
    comment = ""
    if "<!--" in title:
        title, _, comment = title.rpartition("<!--")
    id, _, side = comment.removesuffix("-->").strip().partition(" ")
    day, at, speaker = None, "", title
    if dated := split_date(title):
        day, rest = dated
        when, _, speaker = rest.partition("·")
        time = _TIME.search(when)
        at = time[0] if time else ""
    return Message(id, "", day, at, speaker.strip(), "", side=_SIDES.get(side.strip().lower(), ""))
