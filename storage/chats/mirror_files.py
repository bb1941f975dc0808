"""The files that hold the messages of an app's chat: reads them, and chooses where each new message goes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from inner_life.storage.chats.conversations import (
    MOST_FILE_BYTES,
    PAUSE,
    Conversations,
    chat_digest,
    make_private_folder,
)
from inner_life.storage.chats.format import Message, Side, as_markdown, chat_heading, parse
from inner_life.storage.chats.mirror_record import Slot
from inner_life.storage.chats.splicing import Insertion, splice
from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, append_paragraph, make_folder
from inner_life.storage.files.workspace import MAX_TEXT_FILE, any_case
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY
from inner_life.storage.text import byte_size, decode, digest

_ONE_DAY = timedelta(days=1)


@dataclass
class _OwnFile:
    """A file of this chat that new messages may go into."""

    conversation: str
    title: str
    size: int
    insertions: list[Insertion] = field(default_factory=list)


class MirrorFiles:
    """One change to them. A file is named as in a `Slot`. Nothing is written until `save`."""

    def __init__(self, persona: Persona, conversations: Conversations, clock: Clock, chat: str) -> None:
        self._boundary = persona.boundary
        self._memory = any_case(persona.folder(), DAILY.name)
        self._conversations = conversations
        self._clock = clock
        self._chat = chat
        self._messages: dict[str, dict[str, Message]] = {}
        self._own: dict[str, _OwnFile] = {}

    def path_of(self, file: str) -> Path:
        return self._memory / file

    def name_of(self, path: Path) -> str:
        return path.relative_to(self._memory).as_posix()

    def messages_in(self, file: str) -> dict[str, Message]:
        """Return a file's messages in order, by their ids. A file that is gone has none."""
        if file not in self._messages:
            path = self.path_of(file)
            data = self._boundary.read_bytes(path, MAX_TEXT_FILE) if os.path.lexists(path) else b""
            self._messages[file] = {message.id: message for message in parse(decode(data)[0])}
        return self._messages[file]

    def is_own(self, slot: Slot) -> bool:
        """Return whether the message is stored for this chat, and not for another or by an import."""
        return f"-{chat_digest(self._chat)}" in slot.file

    def add(self, slot: Slot, text: str, speaker: str, *, earlier: Sequence[Slot], following: Slot | None) -> Slot:
        """Choose a file for a new message, and return its slot with the file and the id filled in.

        `earlier` are the messages that it replaces or follows, and `following` is the next one that is stored already.
        """
        moment = self._clock.local(datetime.fromtimestamp(slot.time, UTC))
        side: Side = "user" if slot.is_user else "character"
        message = Message(os.urandom(8).hex(), "", moment.date(), f"{moment:%H:%M}", speaker, text, side)
        file = self._file_for(slot, moment, earlier, following)
        before = following.id if following and following.file == file else ""
        self._own[file].insertions.append(Insertion(message, before))
        self._own[file].size += byte_size(as_markdown(message))
        return slot._replace(file=file, id=message.id)

    def save(self, removed: Iterable[Slot]) -> None:
        """Write the new messages, and take out the `removed` ones."""
        ids_by_file = defaultdict(set)
        for slot in removed:
            ids_by_file[slot.file].add(slot.id)
        for file, own in self._own.items():
            if own.insertions:
                self._write(file, own, ids_by_file.pop(file, set()))
        for file, ids in ids_by_file.items():
            splice(self._boundary, self.path_of(file), [], ids, title="")

    def _file_for(self, slot: Slot, moment: datetime, earlier: Sequence[Slot], following: Slot | None) -> str:
        """Return the file of a neighbour with no pause in between, if it has room, and else a new file."""
        neighbours = [*earlier, following] if following else earlier
        near = [each for each in neighbours if abs(each.time - slot.time) < PAUSE.total_seconds() and self._open(each)]
        for neighbour in near:
            is_last = not (following and following.file == neighbour.file)
            # A reply stays with the message that it answers.
            if not (is_last and slot.is_user and self._is_full(neighbour.file, moment.date())):
                return neighbour.file
        return self._begin_file(moment, continued=self._own[near[0].file] if near else None)

    def _open(self, slot: Slot) -> bool:
        """Return whether new messages may go into the slot's file."""
        if slot.file not in self._own and self.is_own(slot):
            messages = list(self.messages_in(slot.file).values())
            if messages:
                title = chat_heading(messages[-1].chat, messages[-1].conversation)
                self._own[slot.file] = _OwnFile(
                    messages[-1].conversation, title, self.path_of(slot.file).stat().st_size
                )
        return slot.file in self._own

    def _is_full(self, file: str, day: date) -> bool:
        """A file holds at most the day on which it was begun, and the next."""
        return self._own[file].size >= MOST_FILE_BYTES or self._day_of(file) < day - _ONE_DAY

    def _day_of(self, file: str) -> date:
        return date_in_name(self.path_of(file).name[: len("2026-10-14")]) or date.min

    def _begin_file(self, moment: datetime, continued: _OwnFile | None) -> str:
        begun = moment
        while True:
            path = self._conversations.path_for(self._chat, begun, continues=continued is not None)
            file = self.name_of(path)
            if file not in self._own and not os.path.lexists(path):
                break
            begun += timedelta(seconds=1)  # Many messages may have come with one time.
        conversation = continued.conversation if continued else digest(path.name)[:16]
        self._own[file] = _OwnFile(conversation, chat_heading(f"{moment:%Y-%m-%d %H:%M}", conversation), size=0)
        return file

    def _write(self, file: str, own: _OwnFile, removed: set[str]) -> None:
        path = self.path_of(file)
        self._boundary.require(path)
        make_private_folder(self._conversations.folder())
        make_folder(path.parent, PRIVATE_FOLDER)
        only_grows = not removed and not any(insertion.before for insertion in own.insertions)
        # Search notices at once that a recent file has grown. Any other file must be replaced for that.
        if only_grows and self._day_of(file) >= self._clock.today() - _ONE_DAY:
            text = "".join(as_markdown(insertion.message) for insertion in own.insertions)
            append_paragraph(path, text, title=own.title, mode=PRIVATE_FILE)
        else:
            splice(self._boundary, path, own.insertions, removed, own.title)
