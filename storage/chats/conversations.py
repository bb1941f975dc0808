"""Kept conversations: a file for each, under `memory/conversations/`, in the form of imported chats.

A host's chat may go on for months, so a pause of some hours ends one conversation, and the next message begins another.
A file's name holds the time at which it was begun, and a digest of the host's id for the chat:

    2026-10/2026-10-14-210507-9f2c41aa.md

No lock is taken, so a turn never waits. Each chat appends to a file of its own, and a rewrite checks for other writers.
"""

import os
import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.chats.editing import edit_message
from inner_life.storage.chats.format import Message, Side, as_markdown, chat_heading, parse
from inner_life.storage.clock import Clock
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, append_paragraph, make_folder, replace_file
from inner_life.storage.files.stamps import StampedCache
from inner_life.storage.files.workspace import any_case, likely_case, names_in
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import BLANK, digest

FOLDER_NAME = "conversations"
PAUSE = timedelta(hours=4)

_FILE_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-\d{6}-([0-9a-f]{8})(-more)?\.md", re.IGNORECASE)
MOST_FILE_BYTES = 128 * 1024
"""A longer conversation goes on in another file, so that each turn has little to read."""
TURN_LENGTH = 8
"""A message's id starts with that of its turn, which its reply shares."""
_FILES_THAT_MAY_OVERLAP = 8
_MOST_MONTHS_LISTED = 600


class ConversationFile(NamedTuple):
    folder: Path
    name: str
    day: str
    """The ISO date on which it was begun."""
    chat: str
    """A digest of the host's id for the chat."""
    continues: bool
    """Whether it goes on from the chat's previous file."""

    @property
    def path(self) -> Path:
        return self.folder / self.name


class Conversation(NamedTuple):
    """The messages of one file, which has at least one."""

    file: ConversationFile
    messages: list[Message]
    ended: datetime
    """The time of the last message."""

    @property
    def id(self) -> str:
        """The same in all the files of a long conversation."""
        return self.messages[-1].conversation


def chat_digest(chat: str) -> str:
    return digest(chat)[:8]


class Conversations:
    """In these methods, `chat` is the host's id for a chat, and `turn` its id for a turn, if it has one."""

    def __init__(self, persona: Persona, clock: Clock) -> None:
        self._persona = persona
        self._clock = clock
        self._months = StampedCache(_list_month, most=_MOST_MONTHS_LISTED)

    def folder(self) -> Path:
        return likely_case(any_case(self._persona.folder(), DAILY.name), FOLDER_NAME)

    def files(self) -> list[ConversationFile]:
        """Return every file, oldest first. None is read."""
        return list(self._newest_files_first())[::-1]

    def path_for(self, chat: str, begun: datetime, *, continues: bool) -> Path:
        """Return the path of a chat's file that is begun at that local time."""
        name = f"{begun:%Y-%m-%d-%H%M%S}-{chat_digest(chat)}{'-more' if continues else ''}.md"
        return self.folder() / f"{begun:%Y-%m}" / name

    def read(self, file: ConversationFile) -> Conversation | None:
        """Return the file's messages, or None if it has none or can't be read."""
        messages = list(parse(self._persona.reader.text(file.path, [])))
        times = [moment for message in messages if (moment := self.time_of(message))]
        return Conversation(file, messages, ended=max(times)) if times else None

    def time_of(self, message: Message) -> datetime | None:
        if not message.day:
            return None
        try:
            at = time.fromisoformat(message.at or "00:00")
        except ValueError:
            at = time.min
        return self._clock.local(datetime.combine(message.day, at))

    def latest(self) -> list[Conversation]:
        """Return the last few conversations, starting with the one that ended last. None is from the future."""
        now, found = self._clock.now(), list[Conversation]()
        for file in self._newest_files_first():
            conversation = self.read(file) if file.day <= str(now.date() + timedelta(days=1)) else None
            if conversation and conversation.ended < now + timedelta(days=1):
                found.append(conversation)
            if len(found) == _FILES_THAT_MAY_OVERLAP:
                break
        return sorted(found, key=lambda each: (each.ended, os.path.getmtime(each.file.path)), reverse=True)

    def current(self, chat: str) -> Conversation | None:
        """Return the conversation that is going on in a chat, if one is."""
        last = self._last_in(chat)
        return last if last and abs(self._clock.now() - last.ended) < PAUSE else None

    def add_message(self, chat: str, text: str, *, speaker: str, side: Side = "user", turn: str = "") -> None:
        """Append a message that opens a turn. If the host sends the same one again, it is kept once."""
        current = self.current(chat)
        turn_key = _turn_key(turn) if turn else os.urandom(4).hex()
        if current:
            same_turn = [each for each in current.messages if each.id.startswith(turn_key)]
            candidates = same_turn if turn else current.messages[-1:]
            if any(each.side == side and each.text == text for each in candidates):
                return
        self._append(chat, current, self._new_message(turn_key, side, speaker, text))

    def set_reply(self, chat: str, text: str, *, speaker: str, turn: str = "") -> None:
        """Keep the reply of a turn, or of the latest one. It replaces an earlier reply, unless that was forgotten."""
        last = self._last_in(chat)
        messages = last.messages if last else []
        of_the_turn = [each for each in messages if turn and each.id.startswith(_turn_key(turn))]
        before = next(reversed(of_the_turn or messages), None)
        is_another_turn = bool(turn and not of_the_turn)
        if last and before and before.side == "character" and (before.text == BLANK or not is_another_turn):
            if before.text not in (text, BLANK):
                edit_message(self._persona.boundary, last.file.path, before, text)
            return
        if before and before.side == "user":
            self._append(chat, last, self._new_message(before.id[:TURN_LENGTH], "character", speaker, text))
        else:
            turn_key = _turn_key(turn) if turn else os.urandom(4).hex()
            self._append(chat, self.current(chat), self._new_message(turn_key, "character", speaker, text))

    def refuse_reply(self, conversation: Conversation, *, speaker: str) -> None:
        """Put a blank where the reply to the last message would go, so that the reply isn't kept when it comes."""
        turn_key = conversation.messages[-1].id[:TURN_LENGTH]
        blank = self._new_message(turn_key, "character", speaker, BLANK)
        append_paragraph(conversation.file.path, as_markdown(blank), title="", mode=PRIVATE_FILE)

    def _new_message(self, turn_key: str, side: Side, speaker: str, text: str) -> Message:
        now = self._clock.now()
        return Message(turn_key + os.urandom(4).hex(), "", now.date(), f"{now:%H:%M}", speaker, text, side)

    def _append(self, chat: str, conversation: Conversation | None, message: Message) -> None:
        """Add the message to that conversation, or else to a new one."""
        if self._persona.is_overlooked():
            raise Refusal(Problem("would_hide_persona"), kind="broken")
        now = self._clock.now()
        if conversation and (message.side == "character" or self._has_room(conversation.file)):
            path = conversation.file.path
        else:
            path = self.path_for(chat, now, continues=conversation is not None)
        self._persona.boundary.require(path)
        make_private_folder(self.folder())
        make_folder(path.parent, PRIVATE_FOLDER)
        conversation_id = conversation.id if conversation else digest(path.name)[:16]
        title = chat_heading(f"{now:%Y-%m-%d %H:%M}", conversation_id)
        append_paragraph(path, as_markdown(message), title=title, mode=PRIVATE_FILE)

    def _has_room(self, file: ConversationFile) -> bool:
        return file.day >= str(self._yesterday()) and file.path.stat().st_size < MOST_FILE_BYTES

    def _yesterday(self) -> date:
        return self._clock.today() - timedelta(days=1)

    def _last_in(self, chat: str) -> Conversation | None:
        """Return the chat's last file, if that is recent enough to still be in use."""
        earliest = str(self._yesterday() - timedelta(days=1))
        latest = str(self._clock.today() + timedelta(days=1))
        wanted = chat_digest(chat)
        for file in self._newest_files_first():
            if file.day < earliest:
                return None
            if file.chat == wanted and file.day <= latest:
                return self.read(file)
        return None

    def _newest_files_first(self) -> Iterator[ConversationFile]:
        folder = self.folder()
        if not self._persona.boundary.allows(folder):
            return
        for month in sorted(names_in(folder), reverse=True):
            yield from self._months.get(folder / month) or []


def _list_month(folder: Path) -> list[ConversationFile]:
    """Return the files in a month's folder, newest first."""
    names = sorted(names_in(folder), key=lambda name: name.removesuffix(".md"), reverse=True)
    matches = filter(None, map(_FILE_NAME.fullmatch, names))
    return [ConversationFile(folder, found[0], found[1], found[2].lower(), bool(found[3])) for found in matches]


def make_private_folder(folder: Path) -> None:
    """Make a folder that only its owner can read, and that git ignores."""
    make_folder(folder, PRIVATE_FOLDER)
    if not os.path.lexists(folder / ".gitignore"):
        replace_file(folder / ".gitignore", b"*\n", PRIVATE_FILE)


def _turn_key(turn: str) -> str:
    return digest(turn)[:TURN_LENGTH]
