"""Holds the messages of an import until all are read, so that a file that is refused at its end has changed nothing."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from itertools import groupby
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.importing.chat import Chat, Said
from inner_life.server.importing.macros import Macros
from inner_life.server.importing.plan import Plan, free_paths, in_pieces
from inner_life.server.language import tr, tr_count
from inner_life.storage.chats.format import Message, as_markdown, chat_heading, parse
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Progress
from inner_life.storage.text import digest

# A file is indexed in one go, so a small one never holds up a turn. Few files are quick to look over.
_FILE_BYTES = 256 * 1024
_MESSAGE_CHARACTERS = 50_000


class ChatStaging:
    def __init__(self, character: Character, *, name: str, user: str) -> None:
        self._character = character
        self._name, self._user = name, user
        self._database = sqlite3.connect("")  # SQLite's own temporary file, which no kill leaves behind.
        self._database.execute("CREATE TABLE new (id TEXT UNIQUE, month TEXT, chat TEXT, markdown TEXT)")
        self.counts: Counter[str] = Counter()

    def close(self) -> None:
        self._database.close()

    def add(self, chat: Chat) -> None:
        self.counts.update(skipped=chat.skipped, alternatives=chat.alternatives)
        self._database.executemany("INSERT OR IGNORE INTO new VALUES (?, ?, ?, ?)", self._rows(chat))

    def drop_known(self) -> int:
        """Returns the number of messages that are left."""
        for files in self._character.chats.source().scan_all().values():
            try:
                text, _ = self._character.chats.boundary.read_markdown(Path(files[0][0]))
            except Refusal as refusal:
                raise Refusal(Problem("left_unchanged", because=refusal.problem), kind="broken") from None
            self._database.executemany("DELETE FROM new WHERE id = ?", ((message.id,) for message in parse(text)))
        return int(self._database.execute("SELECT count(*) FROM new WHERE id NOT LIKE '%+%'").fetchone()[0])

    def files(self, progress: Progress) -> Iterator[tuple[Path, bytes]]:
        """A month at a time. Within it, chats and messages keep the order that they had."""
        self._database.execute("CREATE INDEX by_month ON new (month)")
        (months,) = self._database.execute("SELECT count(DISTINCT month) FROM new").fetchone()
        rows = self._database.execute("SELECT month, chat, markdown FROM new ORDER BY month, rowid")
        for done, (month, messages) in enumerate(groupby(rows, key=lambda row: row[0])):
            progress(done, months)
            paths, data, title = free_paths(self._character.chats.folder(), month), bytearray(), None
            for _, chat, markdown in messages:
                if len(data) > _FILE_BYTES:
                    yield next(paths), bytes(data[:-1])
                    data, title = bytearray(), None
                data += ((chat_heading(chat) if chat != title else "") + markdown).encode()
                title = chat
            yield next(paths), bytes(data[:-1])

    def summary(self, new: int) -> Plan:
        plan, counts = Plan(files={}, taken=[], left_out=[]), self.counts
        if new:
            plan.taken.append(tr_count("{count} message", "{count} messages", new))
        if new and (count := counts["undated"]):
            plan.taken.append(
                tr_count(
                    "{count} message has no date that we can read, and takes the one before it, if any",
                    "{count} messages have no date that we can read, and take the one before them, if any",
                    count,
                )
            )
        if count := counts["messages"] - new:
            plan.left_out.append(
                tr_count("{count} message that is here already", "{count} messages that are here already", count)
            )
        if count := counts["alternatives"]:
            plan.left_out.append(
                tr_count(
                    "{count} swipe or message on a branch that was not chosen",
                    "{count} swipes or messages on branches that were not chosen",
                    count,
                )
            )
        if count := counts["skipped"]:
            plan.left_out.append(
                tr_count(
                    "{count} message that is hidden, from the system or a tool, or without text",
                    "{count} messages that are hidden, from the system or a tool, or without text",
                    count,
                )
            )
        return plan

    def _rows(self, chat: Chat) -> Iterator[tuple[str, str, str, str]]:
        names = {said.by_user: said.speaker for said in reversed(chat.messages) if said.speaker}
        speakers = {False: names.get(False, self._name), True: names.get(True, self._user)}
        # A message with no date takes that of the one before it.
        moment = chat.started or next((said.moment for said in chat.messages if said.moment), None)
        repeats: Counter[str] = Counter()
        id = ""
        for said in chat.messages:
            moment = said.moment or moment
            content = _identity(said, moment, "" if said.moment else id)
            repeats[content] += 1
            id = digest(f"{content}|{repeats[content]}")[:16]
            speaker, text = said.speaker or speakers[said.by_user], said.text
            if chat.has_macros:
                macros = Macros(character=speakers[False] if said.by_user else speaker, user=speakers[True])
                is_greeting = said is chat.messages[0] and not said.by_user
                text = macros.resolve(text) if is_greeting else macros.resolve_in_a_message(text)
            self.counts["messages" if text else "skipped"] += 1
            self.counts["undated"] += bool(text and not said.moment)
            day, at = self._on_our_clock(moment)
            for number, piece in enumerate(filter(None, in_pieces(text, _MESSAGE_CHARACTERS))):
                piece_id = f"{id}+{number}" if number else id
                message = Message(id=piece_id, chat=chat.title, day=day, at=at, speaker=speaker, text=piece)
                yield piece_id, f"{day:%Y-%m}" if day else "undated", chat.title or tr("Untitled"), as_markdown(message)

    def _on_our_clock(self, moment: datetime | None) -> tuple[date | None, str]:
        if moment is None:
            return None, ""
        local = self._character.clock.local(moment)
        return local.date(), f"{local:%H:%M}"


def _identity(said: Said, moment: datetime | None, after: str) -> str:
    """The same in a branch's file and in next year's export, in any time zone and under any names."""
    when = moment.timestamp() if moment and moment.tzinfo else moment
    return digest(f"{when}|{after}|{said.by_user}|{said.text}")
