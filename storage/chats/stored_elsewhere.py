"""Finds the messages of an app's chat that are stored already: by an import of that chat, or by the outbox."""

from collections import defaultdict
from datetime import UTC, date, datetime
from functools import cached_property
from typing import NamedTuple

from inner_life.storage.chats.chats import Chats
from inner_life.storage.chats.conversations import Conversations
from inner_life.storage.chats.format import Message
from inner_life.storage.chats.mirror_files import MirrorFiles
from inner_life.storage.chats.mirror_record import Slot
from inner_life.storage.clock import Clock
from inner_life.storage.text import BLANK


class _Stored(NamedTuple):
    file: str
    message: Message


class _Minute(NamedTuple):
    day: date | None
    at: str


class StoredElsewhere:
    def __init__(self, files: MirrorFiles, imported: Chats, conversations: Conversations, clock: Clock) -> None:
        self._files = files
        self._imported = imported
        self._conversations = conversations
        self._clock = clock
        self._months_read: set[str] = set()
        self._by_minute: dict[_Minute, list[_Stored]] = defaultdict(list)

    def take(self, slot: Slot, text: str) -> Slot | None:
        """Return the slot with the place where its message is stored, if it is. Each place is given once.

        An imported message of the same minute and speaker that has been blanked is taken to be this one.
        """
        imported = self._imported_at(slot) if slot.is_timed else []
        sent_first = [] if slot.is_user else self._sent_first
        side = "user" if slot.is_user else "character"
        for candidates, wanted in ((imported, text), (sent_first, text), (imported, BLANK)):
            for stored in candidates:
                # An old import doesn't say which side spoke.
                if stored.message.text == wanted and stored.message.side in (side, ""):
                    candidates.remove(stored)
                    return slot._replace(file=stored.file, id=stored.message.id)
        return None

    def _imported_at(self, slot: Slot) -> list[_Stored]:
        moment = self._clock.local(datetime.fromtimestamp(slot.time, UTC))
        month = f"{moment:%Y-%m}"
        if month not in self._months_read:
            self._months_read.add(month)
            for path in self._imported.files():
                if path.name.startswith(month):
                    self._read_imported(self._files.name_of(path))
        return self._by_minute[_Minute(moment.date(), f"{moment:%H:%M}")]

    def _read_imported(self, file: str) -> None:
        for message in self._files.messages_in(file).values():
            if message.id:
                self._by_minute[_Minute(message.day, message.at)].append(_Stored(file, message))

    @cached_property
    def _sent_first(self) -> list[_Stored]:
        """The messages of the recent conversations in which only the character spoke."""
        found = []
        for conversation in self._conversations.latest():
            file = self._files.name_of(conversation.file.path)
            is_one_sided = all(message.side == "character" for message in conversation.messages)
            if is_one_sided and not self._files.is_own(Slot(file=file)):
                found += [_Stored(file, message) for message in conversation.messages]
        return found
