"""Finds a phrase in the contents of a character's files, and erases it from those that the character wrote."""

from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.forgetting.names import is_named_for
from inner_life.server.forgetting.places import Findings, FoundPlace, Store
from inner_life.server.inventory import Member
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.files.conflicts import is_copy_of
from inner_life.storage.files.durable import locked
from inner_life.storage.files.rewriting import replace_if_unchanged
from inner_life.storage.forgetting import record
from inner_life.storage.forgetting.blanking import Blanked, Structure, blank
from inner_life.storage.forgetting.in_diary import DiaryStructure
from inner_life.storage.forgetting.in_json import blank_events, blank_json
from inner_life.storage.forgetting.in_memory import ChatStructure, NotesStructure
from inner_life.storage.forgetting.matching import Phrase
from inner_life.storage.memory.files import JOBS_FOLDER, WITHHELD_FILE, holds_messages, is_within_folder, name_within
from inner_life.storage.problems import Refusal
from inner_life.storage.text import encodable

_TEXT_SUFFIXES = {".md", ".markdown", ".txt", ".json", ".jsonl"}


class ContentSearch:
    """Adds what it finds in each file to `findings`."""

    def __init__(self, character: Character, phrase: Phrase, findings: Findings, *, whole: bool) -> None:
        self._workspace = character.workspace
        self._memory_tops = character.memory.owned_files().tops
        self._memory_folder = character.memory.folder()
        self._max_entry_bytes = character.settings.max_bytes
        self._phrase = phrase
        self._findings = findings
        self._whole = whole

    def search(self, member: Member, *, erase: bool) -> None:
        store = self._store_of(member)
        if store is None:
            return
        # The diary's folders are its secret, and a page's name is enough to find it.
        name = member.path.name if store == "diary" else self._workspace.name_of(member.path)
        try:
            text = _read(member.path)
        except OSError as error:
            self._findings.problems.append(tr("{file} can't be searched ({cause}).", file=name, cause=cause_of(error)))
            return
        if encodable(text) != text or "\0" in text:
            self._findings.problems.append(
                tr(
                    "{file} is not UTF-8, so the text may stand there unseen. Save it as UTF-8, and run this again.",
                    file=name,
                )
            )
        blanked = self._blanked(text, member.path, store)
        places = [FoundPlace(store, name, excerpt.line, excerpt.text) for excerpt in blanked.excerpts]
        if store == "persona":
            self._findings.owners += places
            return
        self._findings.in_structure += blanked.left
        self._findings.longer_words |= self._phrase.longer_words(blanked.text)
        if erase and places and not self._erase(member, store, name):
            self._findings.failed += places
        else:
            self._findings.places += places

    def _erase(self, member: Member, store: Store, name: str) -> bool:
        """Read the file again, now under its lock, and rewrite it. Return whether that worked."""
        try:
            with locked(member.lock_folder):
                text = _read(member.path)
                blanked = self._blanked(text, member.path, store)
                replace_if_unchanged(member.path, _encoded(text), _encoded(blanked.text), name=name)
        except OSError as error:
            self._findings.problems.append(tr("A file can't be changed ({cause}).", cause=cause_of(error)))
            return False
        except Refusal as refusal:
            self._findings.problems.append(refusal.reason)
            return False
        return True

    def _store_of(self, member: Member) -> Store | None:
        """Return the store that a file is part of, or None if it holds no text."""
        path = member.path
        part, _, _ = member.name.partition("/")
        # A copy such as `MEMORY.md.bak` holds as much as the file does.
        suffixes = _TEXT_SUFFIXES.intersection(suffix.lower().rstrip("~") for suffix in path.suffixes)
        if not suffixes or record.FOLDER_NAME in path.parts or path == self._memory_folder / WITHHELD_FILE:
            return None
        if part == "diary":
            return "diary" if ".md" in suffixes else None
        if part == "life":
            return "life" if ".json" in suffixes else "persona"
        is_in_memory = any(path.is_relative_to(top) for top in self._memory_tops)
        return "memory" if is_in_memory or is_copy_of(path.name, "MEMORY.md") else "persona"

    def _blanked(self, text: str, path: Path, store: Store) -> Blanked:
        phrase, whole = self._phrase, self._whole and store != "persona"
        if store == "life":
            return blank_events(text, phrase, whole=whole)
        name = name_within(self._memory_folder, str(path))
        if path.suffix.lower() in (".json", ".jsonl"):
            return blank_json(text, phrase, whole=whole, is_bookkeeping=is_within_folder(name, JOBS_FOLDER))
        structure: Structure
        if store == "diary":
            structure = DiaryStructure(text, max_bytes=self._max_entry_bytes)
        elif store == "persona":
            structure = Structure(text)
        elif holds_messages(name):
            structure = ChatStructure(text)
        else:
            is_named_for_it = path.is_relative_to(self._memory_folder) and is_named_for(path, phrase)
            structure = NotesStructure(text, is_named_for_it=is_named_for_it)
        return blank(structure, phrase, whole=whole)


def _read(path: Path) -> str:
    """Return a file's text, in a form that gives back the same bytes even where they aren't UTF-8."""
    return path.read_bytes().decode(errors="surrogateescape")


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
