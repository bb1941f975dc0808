"""Kept conversations and imported chats, as the jobs read them. What was forgotten is left out."""

from collections.abc import Collection, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.server.briefing.parts.last_time import FIRST_MESSAGES
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.importing.names import user_name
from inner_life.server.naming import name_of
from inner_life.server.operations.conversations import keep_first_word
from inner_life.storage.chats.conversations import PAUSE
from inner_life.storage.chats.format import Message, parse
from inner_life.storage.chats.source import message_ref
from inner_life.storage.files.stamps import stamp_of
from inner_life.storage.jobs.done import key_for

_NIGHT_ENDS = timedelta(hours=4)
# A file holds at most the day on which it was begun, and the next.
_DAYS_IN_A_FILE = timedelta(days=2)


class Said(NamedTuple):
    """One message."""

    ref: str
    """As `recall` shows it. It outlasts a move of the workspace."""
    is_user: bool
    time: datetime | None
    speaker: str
    text: str

    @property
    def day(self) -> date | None:
        return self.time.date() if self.time else None

    @property
    def waking_day(self) -> date | None:
        """The day from which "tomorrow" counts: until 04:00, that is the day before."""
        return (self.time - _NIGHT_ENDS).date() if self.time else None


class Talk(NamedTuple):
    """One conversation, or as much of a very long one as one file holds."""

    file: str
    """A key for its file, which says nothing of the file's name."""
    version: str
    """A key for that file as it now is."""
    messages: list[Said]

    @property
    def ended(self) -> datetime | None:
        return max((said.time for said in self.messages if said.time), default=None)


def character_name(character: Character) -> str:
    return name_of(character, lambda problem: None)


def talks_of(character: Character, *, imported: bool, skip_versions: Collection[str] = ()) -> Iterator[Talk]:
    """Yield the kept conversations, oldest first, and then the imported ones if they are asked for."""
    paths = [file.path for file in character.conversations.files()]
    for path in [*paths, *(_imported_files(character) if imported else ())]:
        if _version(path) not in skip_versions:
            yield from _talks_in(character, path)


def talks_in_file(character: Character, file: str) -> list[Talk]:
    paths = [*(file.path for file in character.conversations.files()), *_imported_files(character)]
    return [talk for path in paths if key_for(path.name) == file for talk in _talks_in(character, path)]


def said_on(character: Character, day: date) -> list[Said]:
    """Return the kept messages of a day on which the user spoke, in order."""
    files = character.conversations.files() if character.has("memory") else []
    paths = [file.path for file in files if str(day - _DAYS_IN_A_FILE) <= file.day <= str(day)]
    messages = [said for said in _messages_in(character, paths) if said.day == day]
    return messages if any(said.is_user for said in messages) else []


def last_said(character: Character, count: int) -> list[Said]:
    """Return the last few kept messages, in order."""
    latest = character.conversations.latest() if character.has("memory") else []
    return _messages_in(character, [each.file.path for each in reversed(latest)])[-count:]


def last_talk_time(character: Character) -> datetime | None:
    """Return when the user last spoke, or was last there in a host whose conversations aren't kept."""
    store = character.conversations
    times = [store.time_of(message) for each in store.latest() for message in each.messages if message.side == "user"]
    times.append(character.deliveries["main"].last_visit())
    return max(filter(None, times), default=None)


def keep_first_message(character: Character, text: str) -> None:
    """Keep a message that the character sent unasked, as a conversation of its own."""
    keep_first_word(Caller(character, "main"), FIRST_MESSAGES, text)


def _imported_files(character: Character) -> list[Path]:
    folder = character.chats.folder()
    names = character.persona.reader.names(folder, []) if folder.is_dir() else []
    return [folder / name for name in sorted(names) if name.lower().endswith(".md")]


def _version(path: Path) -> str:
    return key_for(path.name, stamp_of(path))


def _messages_in(character: Character, paths: list[Path]) -> list[Said]:
    """Return the dated messages of these files that are not from the future, in order of time."""
    now = character.clock.now()
    messages = (said for path in paths for talk in _talks_in(character, path) for said in talk.messages)
    return sorted((said for said in messages if said.time and said.time <= now), key=lambda said: said.time or now)


def _talks_in(character: Character, path: Path) -> list[Talk]:
    """Return a file's conversations. In an imported file, another chat or a long pause begins a new one."""
    version = _version(path)
    withheld = character.memory.withheld()
    messages = [each for each in parse(character.persona.reader.text(path, [])) if each.has_words]
    users = _users_among(character, messages)
    talks: list[Talk] = []
    chat, last_time = None, None
    for message in messages:
        if withheld.holds(message.text):
            continue
        time = character.conversations.time_of(message)
        if message.chat != chat or (time and last_time and time - last_time >= PAUSE):
            talks.append(Talk(key_for(path.name), version, []))
        chat, last_time = message.chat, time
        is_user = message.side == "user" if message.side else message.speaker in users
        ref = str(message_ref(path, message))
        said = Said(ref, is_user, time, message.speaker, message.text)
        talks[-1].messages.append(said)
    return talks


def _users_among(character: Character, messages: list[Message]) -> set[str]:
    """Return the user's names, for old imports, which don't say which side spoke."""
    speakers = {message.speaker for message in messages if message.speaker and not message.side}
    if not speakers:
        return set()
    others = speakers - {character_name(character)}
    is_one_to_one = len(speakers) == 2 and len(others) == 1
    return others if is_one_to_one else {user_name(character, "")}
