"""Kept conversations and imported chats as a person reads them: a month at a time, and each conversation whole."""

import re
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.chats.chats import Chats
from inner_life.storage.chats.conversations import PAUSE, Conversations
from inner_life.storage.chats.format import Message, parse
from inner_life.storage.chats.source import message_ref
from inner_life.storage.files.workspace import names_in
from inner_life.storage.memory.files import is_copy
from inner_life.storage.persona.persona import Persona

UNDATED = "undated"
"""Stands for the month of a file whose name has none."""
_MONTH = re.compile(r"[12]\d{3}-(?:0[1-9]|1[0-2])")


class FiledMessage(NamedTuple):
    path: Path
    message: Message

    @property
    def ref(self) -> str:
        return str(message_ref(self.path, self.message))


class Transcript(NamedTuple):
    """One conversation. It has at least one message with words, and may have blanked ones."""

    messages: list[FiledMessage]

    @property
    def said(self) -> list[FiledMessage]:
        """The messages that still have words."""
        return [each for each in self.messages if each.message.has_words]

    @property
    def title(self) -> str:
        """That of an imported chat. A kept conversation has none."""
        first = self.messages[0].message
        return "" if first.conversation else first.chat

    @property
    def month(self) -> str:
        """The month under which it is listed."""
        return _month_of(self.messages[0].path)


class Transcripts:
    def __init__(self, persona: Persona, kept: Conversations, imported: Chats) -> None:
        self._persona = persona
        self._kept = kept
        self._imported = imported

    def months(self) -> list[str]:
        """Return the months that have files, such as "2026-10", newest first. `UNDATED` comes last."""
        months = {name for name in self._names_in(self._kept.folder()) if _MONTH.fullmatch(name)}
        months |= {_month_of(path) for path in self._imported.files()}
        return sorted(months, key=lambda month: (month != UNDATED, month), reverse=True)

    def of_month(self, month: str) -> list[Transcript]:
        """Return the conversations in a month's files, newest first."""
        found = self._split(self._kept_files(month))
        for path in self._imported.files():
            if _month_of(path) == month and not is_copy(str(path)):
                found += self._split([path])
        return sorted(found, key=_beginning, reverse=True)

    def holding(self, filed: FiledMessage) -> Transcript | None:
        """Return the conversation that a message is part of, from all of its files."""
        paths = [filed.path]
        if filed.message.conversation and filed.message.day:
            middle = filed.message.day.replace(day=15)
            months = [f"{middle + timedelta(days=days):%Y-%m}" for days in (-30, 0, 30)]
            near = (path for month in months for path in self._kept_files(month))
            paths = [path for path in near if filed.message.conversation in self._text_of(path)]
            paths = paths if filed.path in paths else [filed.path]
        return next((each for each in self._split(paths) if filed in each.messages), None)

    def _kept_files(self, month: str) -> list[Path]:
        folder = self._kept.folder() / month
        paths = (folder / name for name in self._names_in(folder) if name.lower().endswith(".md"))
        return sorted((path for path in paths if not is_copy(str(path))), key=lambda path: path.stem)

    def _split(self, paths: Iterable[Path]) -> list[Transcript]:
        """Return the conversations in these files. A kept one has an id. A title or a pause begins an imported one."""
        by_key: dict[object, list[FiledMessage]] = {}
        for path in paths:
            key, chat, last_time = None, None, None
            for place, message in enumerate(parse(self._text_of(path))):
                time = None if message.conversation else self._kept.time_of(message)
                if message.chat != chat or (time and last_time and time - last_time >= PAUSE):
                    key = (path, place)
                chat, last_time = message.chat, time
                by_key.setdefault(message.conversation or key, []).append(FiledMessage(path, message))
        return [Transcript(found) for found in by_key.values() if any(each.message.has_words for each in found)]

    def _text_of(self, path: Path) -> str:
        return self._persona.reader.text(path, [])

    def _names_in(self, folder: Path) -> list[str]:
        return names_in(folder) if self._persona.boundary.allows(folder) else []


def _month_of(path: Path) -> str:
    found = _MONTH.match(path.name) or _MONTH.fullmatch(path.parent.name)
    return found[0] if found else UNDATED


def _beginning(transcript: Transcript) -> tuple[str, str]:
    first = transcript.messages[0].message
    return str(first.day or ""), first.at
