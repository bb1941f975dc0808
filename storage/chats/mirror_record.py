"""What an app's chat held when we last heard of it, and where each of its messages is stored.

The conversations' files alone can't tell that: a message may have been forgotten since, or be stored for another chat.
Each chat has a record in `memory/.app-chats/`. It holds digests and file names, and no text.
"""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.chats.conversations import make_private_folder
from inner_life.storage.files.durable import PRIVATE_FILE, replace_file
from inner_life.storage.files.workspace import MIB, any_case, names_in
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import digest

FOLDER_NAME = ".app-chats"
_LARGEST_RECORD = 256 * MIB
# A sync service's copy has a longer name, and doesn't count.
_FILE_NAME = re.compile(r"[0-9a-f]{24}\.json")
_LAST_REPLY = re.compile(rb'\{"last_reply":(\d{1,10}),')


class Slot(NamedTuple):
    """One place in a chat. The default is a gap: a place whose message we were never sent."""

    fingerprint: str = ""
    """A digest of the message as the app sent it."""
    is_user: bool = False
    time: int = 0
    """In Unix seconds."""
    is_timed: bool = False
    """Whether the app gave that time."""
    file: str = ""
    """Within `memory/`. Empty if the message isn't stored."""
    id: str = ""
    """The message's id in that file."""
    is_forgotten: bool = False
    """Whether it was left unstored because the user had it forgotten."""


class MirrorRecord(NamedTuple):
    slots: list[Slot]
    context_start: int
    """The index at which the app's context begins, for an app that doesn't say."""
    forgotten: list[Slot]
    """Forgotten messages that have left the chat. An undo could bring them again."""
    leftovers: list[Slot]
    """What is to be taken out of the files, if a change was cut short."""


class MirrorRecords:
    """In these methods, `chat` is the app's id for a chat."""

    def __init__(self, persona: Persona) -> None:
        self._boundary = persona.boundary
        self._folder = any_case(persona.folder(), DAILY.name) / FOLDER_NAME

    def exists(self, chat: str) -> bool:
        return os.path.lexists(self._path(chat))

    def read(self, chat: str) -> MirrorRecord:
        if not self.exists(chat):
            return MirrorRecord([], 0, [], [])
        path = self._path(chat)
        try:
            return _from_json(self._boundary.read_bytes(path, _LARGEST_RECORD))
        except (ValueError, TypeError, KeyError):
            raise Refusal(Problem("chat_record_damaged", file=self._boundary.name_of(path)), kind="broken") from None

    def save(self, chat: str, record: MirrorRecord) -> None:
        path = self._path(chat)
        self._boundary.require(path)
        make_private_folder(self._folder)
        last_reply = next((slot.time for slot in reversed(record.slots) if slot.time and not slot.is_user), 0)
        stored = {"last_reply": last_reply, **record._asdict()}
        replace_file(path, json.dumps(stored, separators=(",", ":")).encode(), PRIVATE_FILE)

    def time_of_last_reply(self, chat: str) -> int:
        """Return it in Unix seconds, or 0. Each turn asks, so it stands first in the record, which may be long."""
        path = self._path(chat)
        if not (path.is_file() and self._boundary.allows(path)):
            return 0
        with path.open("rb") as file:
            found = _LAST_REPLY.match(file.read(64))
        return int(found[1]) if found else 0

    def others_holding(self, fingerprints: set[str], *, but: str) -> Iterator[MirrorRecord]:
        """Yield the record of each other chat that has any of these messages."""
        wanted = {fingerprint.encode() for fingerprint in fingerprints}
        own_name = self._path(but).name
        for name in sorted(names_in(self._folder)) if wanted else ():
            if name == own_name or not _FILE_NAME.fullmatch(name):
                continue
            try:
                data = self._boundary.read_bytes(self._folder / name, _LARGEST_RECORD)
                if not wanted.isdisjoint(data.split(b'"')):  # Much quicker than parsing it.
                    yield _from_json(data)
            except (Refusal, ValueError, TypeError, KeyError):  # That chat's own app is told of it.
                continue

    def _path(self, chat: str) -> Path:
        return self._folder / f"{digest(chat)[:24]}.json"


def _from_json(data: bytes) -> MirrorRecord:
    stored = json.loads(data)
    return MirrorRecord(
        slots=[Slot(*row) for row in stored["slots"]],
        context_start=int(stored["context_start"]),
        forgotten=[Slot(*row) for row in stored["forgotten"]],
        leftovers=[Slot(*row) for row in stored["leftovers"]],
    )
