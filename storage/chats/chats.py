"""Chats that were imported from other apps: a file for each month, under `memory/imported-chats/`."""

import re
from datetime import date
from pathlib import Path

from inner_life.storage.chats.format import Message, parse
from inner_life.storage.clock import date_in_name
from inner_life.storage.files.tree import FileTree
from inner_life.storage.files.workspace import any_case, likely_case
from inner_life.storage.memory.files import CHATS_FOLDER
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY

_DAY_OF_A_MESSAGE = re.compile(r"^### (\d{4}-\d\d-\d\d) ", re.MULTILINE)


class Chats:
    """They lie within memory's folder, which is how a backup gets them."""

    def __init__(self, persona: Persona) -> None:
        self.boundary = persona.boundary
        self._persona = persona

    def folder(self) -> Path:
        return likely_case(any_case(self._persona.folder(), DAILY.name), CHATS_FOLDER)

    def first_day(self) -> date | None:
        """Return the day of the earliest message."""
        texts = self._texts_of_month(min(self._months(), default=None))
        days = {day for text in texts for day in _DAY_OF_A_MESSAGE.findall(text)}
        return min(filter(None, map(date_in_name, days)), default=None)

    def last_messages(self) -> list[Message]:
        """Return the last month's messages of the chat that was used last."""
        texts = self._texts_of_month(max(self._months(), default=None))
        messages = [message for text in texts for message in parse(text) if message.day]
        if not messages:
            return []
        last = max(reversed(messages), key=lambda message: (message.day, message.at))
        return [message for message in messages if message.chat == last.chat]

    def files(self) -> list[Path]:
        """Return every file of imported chats, at any depth."""
        folder = self.folder()
        if not self.boundary.allows(folder):
            return []
        tree = FileTree(folder, lambda path: path if path.lower().endswith(".md") else None, self.boundary.allows)
        return [Path(path) for path in tree.scan()]

    def _names(self) -> list[str]:
        names = self._persona.reader.names(self.folder(), [])
        return [name for name in names if name.lower().endswith(".md")]

    def _months(self) -> list[str]:
        return [found[0] for name in self._names() if (found := re.match(r"\d{4}-\d\d", name))]

    def _texts_of_month(self, month: str | None) -> list[str]:
        names = [name for name in self._names() if month and name.startswith(month)]
        return [self._persona.reader.text(self.folder() / name, []) for name in names]
