"""Kept conversations and imported chats, as documents for the search engine. A unit is a file, a document a message."""

import json
import os
import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta, timezone
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.chats.chats import Chats
from inner_life.storage.chats.conversations import Conversations
from inner_life.storage.chats.format import Message, parse, parse_with_places
from inner_life.storage.clock import Clock
from inner_life.storage.files.stamps import stamp_of
from inner_life.storage.files.tree import Files, FileTree, stamped
from inner_life.storage.files.workspace import names_in
from inner_life.storage.memory.files import holds_messages, is_copy, name_within
from inner_life.storage.search.documents import CHARACTER, Document, Loaded, Ref, Unit
from inner_life.storage.search.markup import visible_text
from inner_life.storage.text import digest

NAME = "chat"

# A reply may still be added to a conversation that began this many days ago.
_DAYS_IN_USE = 2
_DATE_OF_A_FILE = re.compile(r"\d{4}-\d\d(?:-\d\d(?!\d))?")
_OUR_ID = re.compile("[0-9a-f]{16}")
_ASSISTANTS = ("assistant", "chatgpt", "claude")
_EARLIEST_ZONE = timezone(timedelta(hours=14))


class _Bookmark(NamedTuple):
    """Where a file's last message began when it was read. That message is read again, since it may have changed."""

    position: int = 0
    digest_of_start: str = digest("")
    """Of all the text before `position`."""
    documents: int = 0
    """How many that text holds."""
    chat: str = ""
    conversation: str = ""
    """The title and the id of the chat that is open there."""
    titled_chat: str = ""
    """The last chat whose title was given to a document."""


def message_ref(path: Path, message: Message) -> Ref:
    """Return a message's ref. It outlasts a moved workspace, and a word that is blanked in the message."""
    return Ref(NAME, _key_of(str(path)), message_id(message))


def unit_of(path: Path) -> Unit:
    return Unit(NAME, _key_of(str(path)))


def message_id(message: Message) -> str:
    """Return the last part of a message's ref."""
    is_unique = _OUR_ID.fullmatch(message.id)
    return digest(message.id if is_unique else message.id + message.at + message.text)[:12]


class ChatSource:
    """`own_names` returns the character's names, which tell its side in a chat that was imported without sides."""

    name = NAME

    def __init__(self, imported: Chats, kept: Conversations, clock: Clock, own_names: Callable[[], list[str]]) -> None:
        self._boundary = imported.boundary
        self._imported = imported
        self._kept = kept
        self._clock = clock
        self._own_names = own_names
        self._trees: dict[Path, FileTree] = {}
        self._folder_stamps: object = None

    def scan_all(self) -> dict[str, Files]:
        found: dict[str, Files] = {}
        for folder in (self._imported.folder(), self._kept.folder()):
            found |= self._scan(folder)
        return found

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        # We append only to recent files. Any other write of ours replaces a file, which changes its folder's stamp.
        kept = self._kept.folder()
        before = self._folder_stamps
        self._folder_stamps = (self.signal(), [stamp_of(kept / month) for month in self._names_in(kept)])
        return self.recent_units() if before == self._folder_stamps else None

    def signal(self) -> object:
        return self._clock.today(), stamp_of(self._imported.folder()), stamp_of(self._kept.folder())

    def recent_units(self) -> dict[str, Files]:
        today = self._clock.today()
        return self._kept_units(*(str(today - timedelta(days=back)) for back in range(_DAYS_IN_USE + 1)))

    def files_of(self, key: str) -> Files:
        day = key.partition("~")[0]
        files = self._kept_units(day).get(key) or self._scan(self._imported.folder()).get(key)
        return files or self._scan(self._kept.folder()).get(key, ())

    def find(self, ref: Ref) -> tuple[Path, Message] | None:
        """Return the message that a ref names and its file, or None if it is gone."""
        for path, _ in self.files_of(ref.unit):
            text, _ = self._boundary.read_markdown(Path(path))
            for message in parse(text):
                if message.has_words and message_id(message) == ref.id:
                    return Path(path), message
        return None

    def load(self, key: str, files: Files) -> Loaded:
        return self._load(Path(files[0][0]), _Bookmark())

    def load_rest(self, key: str, files: Files, bookmark: str) -> Loaded:
        return self._load(Path(files[0][0]), _Bookmark(*json.loads(bookmark)))

    def _load(self, path: Path, bookmark: _Bookmark) -> Loaded:
        text, problem = self._boundary.read_markdown(path)
        if digest(text[: bookmark.position]) != bookmark.digest_of_start:
            bookmark = _Bookmark()
        rest = text[bookmark.position :]
        # The bookmark lies within a chat, whose heading is behind it. That chat goes on until the next such heading.
        next_chat = re.search(r"^##(?: |$)", rest, re.MULTILINE)
        end_of_open_chat = next_chat.start() if next_chat else len(rest)

        documents: list[Document] = []
        sides: dict[str, str] = {}
        titled_chat, last_message = bookmark.titled_chat, bookmark
        for message, start, _ in parse_with_places(rest):
            if start < end_of_open_chat:
                message = message._replace(chat=bookmark.chat, conversation=bookmark.conversation)
            start_of_heading = rest.rfind("\n", 0, start) + 1
            if rest.startswith("### ", start_of_heading):
                position, count = bookmark.position + start_of_heading, bookmark.documents + len(documents)
                last_message = _Bookmark(position, "", count, message.chat, message.conversation, titled_chat)
            if not message.side and message.speaker not in sides:
                sides[message.speaker] = self._side_of(message.speaker)
            # Only a chat's first message has its title, or a title would find every line.
            title = message.chat if message.chat != titled_chat else ""
            if document := _as_document(message, title, message.side or sides[message.speaker]):
                documents.append(document)
                titled_chat = message.chat

        last_message = last_message._replace(digest_of_start=digest(text[: last_message.position]))
        return Loaded(documents, problem, json.dumps(last_message, ensure_ascii=False), skipped=bookmark.documents)

    def _side_of(self, speaker: str) -> str:
        """Return `CHARACTER` if a speaker is an assistant or has the character's name, and else "" for unknown."""
        names = [*_ASSISTANTS, *(name.lower() for name in self._own_names())]
        return CHARACTER if speaker and speaker.lower() in names else ""

    def _scan(self, folder: Path) -> dict[str, Files]:
        if not self._boundary.allows(folder):
            return {}
        if folder not in self._trees:
            self._trees[folder] = self._tree(folder)
        return self._trees[folder].scan()

    def _tree(self, folder: Path) -> FileTree:
        memory_folder = folder.parent

        def key_of(path: str) -> str | None:
            return _key_if_wanted(path) if holds_messages(name_within(memory_folder, path)) else None

        return FileTree(folder, key_of, self._boundary.allows)

    def _kept_units(self, *days: str) -> dict[str, Files]:
        """Return the kept conversations that began on these days, which are in ISO form."""
        units = {}
        for month in {day[: len("2026-10")] for day in days}:
            folder = self._kept.folder() / month
            for name in self._names_in(folder):
                path = os.path.join(folder, name)
                if name.startswith(days) and (key := _key_if_wanted(path)):
                    units[key] = stamped([path])
        return units

    def _names_in(self, folder: Path) -> list[str]:
        try:
            return names_in(folder) if self._boundary.allows(folder) else []
        except OSError:  # A full scan passes over such a folder too.
            return []


def _key_of(path: str) -> str:
    """Return a file's key. It starts with the file's date, so that the latest chats are indexed first."""
    folder, name = os.path.split(path)
    dated = _DATE_OF_A_FILE.match(name)
    return f"{dated[0] if dated else ''}~{digest(f'{os.path.basename(folder).lower()}/{name}')[:12]}"


def _key_if_wanted(path: str) -> str | None:
    """Return the key of a Markdown file, unless it is a sync service's copy, which may hold forgotten words."""
    return _key_of(path) if path.lower().endswith(".md") and not is_copy(path) else None


def _as_document(message: Message, title: str, side: str) -> Document | None:
    """Return a message as a document, or None if it has no words to show."""
    text = visible_text(message.text) if message.has_words else ""
    if not text:
        return None
    # In a kept conversation the title is only a time, and the speakers are only "User" and "Me".
    is_kept = bool(message.conversation)
    return Document(
        id=message_id(message),
        text=text,
        day=message.day,
        at=message.at,
        labels="" if is_kept else title,
        keywords="" if is_kept else message.speaker,
        hidden_until=_begins_somewhere(message.day) if message.day else None,
        speaker=message.speaker,
        side=side,
        conversation=message.conversation,
        original=message.text if text != message.text else "",
    )


def _begins_somewhere(day: date) -> float:
    """Return when a day begins anywhere on earth. Until then, a message of that day is from a clock that was wrong."""
    return datetime.combine(day, time.min, _EARLIEST_ZONE).timestamp()
