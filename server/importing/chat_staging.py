"""Holds the messages of an import until all are read, so that a file that is refused at its end has changed nothing."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.importing.chat import Chat, ImportedMessage
from inner_life.server.importing.macros import Macros
from inner_life.server.importing.plan import NewFile, free_paths, in_pieces
from inner_life.server.language import tr
from inner_life.storage.chats.format import Message, as_markdown, chat_heading, parse
from inner_life.storage.forgetting.record import ForgottenTexts
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Progress
from inner_life.storage.text import BLANK, digest

# A small file is quick to index again after a change, and few files are quick to look over.
_FILE_BYTES = 256 * 1024
_MESSAGE_CHARACTERS = 50_000


@dataclass
class ChatCounts:
    """What a file of chats held, for the import's report."""

    messages: int = 0
    undated: int = 0
    skipped: int = 0
    alternatives: int = 0
    faults: list[str] = field(default_factory=list)
    """Why each conversation that was left out could not be read."""


class _Row(NamedTuple):
    id: str
    """A long message is stored in pieces, whose ids end in `+1`, `+2` and so on."""
    month: str
    title: str
    markdown: str


class ChatStaging:
    def __init__(self, character: Character, *, name: str, user: str) -> None:
        """`name` and `user` serve for speakers whom the file doesn't name."""
        self._character = character
        self._name = name
        self._user = user
        self._database = sqlite3.connect("")  # SQLite's own temporary file, which no kill leaves behind.
        self._database.execute("CREATE TABLE new (id TEXT UNIQUE, month TEXT, title TEXT, markdown TEXT)")
        self._forgotten = ForgottenTexts(character.persona)
        self._blanked_titles: dict[str, str] = {}
        self.counts = ChatCounts()
        self.first_day_in_character: date | None = None
        """The earliest day of a chat from an app that plays cards, as opposed to an assistant's."""

    def close(self) -> None:
        self._database.close()

    def add(self, chat: Chat) -> None:
        self.counts.skipped += chat.skipped
        self.counts.alternatives += chat.alternatives
        if chat.fault:
            self.counts.faults.append(chat.fault)
        self._database.executemany("INSERT OR IGNORE INTO new VALUES (?, ?, ?, ?)", self._rows(chat))

    def drop_known(self) -> int:
        """Drop the messages that the character has already, and return the number that are left."""
        for message in self._stored_messages():
            known = self._database.execute("SELECT title FROM new WHERE id = ?", (message.id,)).fetchone()
            if not known:
                continue
            self._database.execute("DELETE FROM new WHERE id = ?", (message.id,))
            if BLANK in message.chat:  # The chat's new messages must not bring the forgotten words back.
                self._blanked_titles[known[0]] = message.chat
        (left,) = self._database.execute("SELECT count(*) FROM new WHERE id NOT LIKE '%+%'").fetchone()
        return int(left)

    def files(self, progress: Progress) -> Iterator[NewFile]:
        """Yield the files to add, a month at a time. Within it, chats and messages keep the order that they had."""
        self._database.execute("CREATE INDEX by_month ON new (month)")
        (month_count,) = self._database.execute("SELECT count(DISTINCT month) FROM new").fetchone()
        rows = map(_Row._make, self._database.execute("SELECT * FROM new ORDER BY month, rowid"))
        for done, (month, its_rows) in enumerate(groupby(rows, key=lambda row: row.month)):
            progress(done, month_count)
            paths = free_paths(self._character.chats.folder(), month)
            for data in self._in_files(its_rows):
                yield NewFile(next(paths), data.removesuffix(b"\n"))

    def _in_files(self, rows: Iterator[_Row]) -> Iterator[bytes]:
        data = bytearray()
        title = ""
        for row in rows:
            if len(data) > _FILE_BYTES:
                yield bytes(data)
                data.clear()
            if not data or row.title != title:
                title = row.title
                data += chat_heading(self._blanked_titles.get(title, title)).encode()
            data += row.markdown.encode()
        yield bytes(data)

    def _stored_messages(self) -> Iterator[Message]:
        for path in self._character.chats.files():
            yield from parse(self._read(path))

    def _read(self, path: Path) -> str:
        try:
            text, _ = self._character.chats.boundary.read_markdown(path)
        except Refusal as refusal:
            raise Refusal(Problem("left_unchanged", because=refusal.problem), kind="broken") from None
        return text

    def _rows(self, chat: Chat) -> Iterator[_Row]:
        character_name = _first_speaker(chat, by_user=False) or self._name
        user_name = _first_speaker(chat, by_user=True) or self._user
        title = self._forgotten.blank(chat.title) or tr("Untitled")
        for message_id, moment, said in _identified(chat):
            speaker = said.speaker or (user_name if said.by_user else character_name)
            text = said.text
            if chat.has_macros:
                macros = Macros(character=character_name if said.by_user else speaker, user=user_name)
                is_greeting = said is chat.messages[0] and not said.by_user
                text = macros.resolve(text) if is_greeting else macros.resolve_in_a_message(text)
            if not text:
                self.counts.skipped += 1
                continue
            self.counts.messages += 1
            if not said.moment:
                self.counts.undated += 1
            local = self._character.clock.local(moment) if moment else None
            if local and chat.has_macros:
                self.first_day_in_character = min(local.date(), self.first_day_in_character or date.max)
            for number, piece in enumerate(in_pieces(self._forgotten.blank(text), _MESSAGE_CHARACTERS)):
                message = Message(
                    id=f"{message_id}+{number}" if number else message_id,
                    chat=title,
                    day=local.date() if local else None,
                    at=f"{local:%H:%M}" if local else "",
                    speaker=self._forgotten.blank(speaker),
                    text=piece,
                    side="user" if said.by_user else "character",
                )
                yield _Row(message.id, f"{local:%Y-%m}" if local else "undated", title, as_markdown(message))


def _first_speaker(chat: Chat, *, by_user: bool) -> str:
    return next((said.speaker for said in chat.messages if said.speaker and said.by_user == by_user), "")


def _identified(chat: Chat) -> Iterator[tuple[str, datetime | None, ImportedMessage]]:
    """Yield each message with its id and its time. One with no date takes that of the one before it.

    An id is the same in a branch's file and in next year's export, in any time zone and under any names.
    """
    moment = chat.started or next((said.moment for said in chat.messages if said.moment), None)
    repeats: Counter[str] = Counter()
    message_id = ""
    for said in chat.messages:
        moment = said.moment or moment
        when = moment.timestamp() if moment and moment.tzinfo else moment
        previous_id = "" if said.moment else message_id
        content = digest(f"{when}|{previous_id}|{said.by_user}|{said.known_as or said.text}")
        repeats[content] += 1
        message_id = digest(f"{content}|{repeats[content]}")[:16]
        yield message_id, moment, said
