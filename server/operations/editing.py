"""The owner's edits to the persona's files, `WORLD.md`, `us` and the lore. None overwrites a text that wasn't seen."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.operations.operation import operation
from inner_life.storage.files.typed_text import read_text, rewrite_text
from inner_life.storage.files.workspace import any_case
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.lore.format import begins_an_entry, parse, split_entries
from inner_life.storage.memory.files import US_FILE
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.text import digest, tidy

PERSONA_FILES = {section.key: section.file for section in SECTIONS if not section.private}
_NEW_LORE_FILE = "lore.md"


class TextChanged(Refusal):
    """The text is no longer the version that was edited. Nothing was written."""

    def __init__(self, current: str) -> None:
        super().__init__(tr("This changed while you were editing, so nothing was saved."), kind="conflict")
        self.current = current


class LoreText(NamedTuple):
    """One entry of lore, as it stands in its file."""

    id: str
    """Made from its file and its heading, so it outlasts edits to other entries."""
    path: Path
    text: str

    @property
    def entry(self) -> LoreEntry:
        return next(iter(parse(self.text)[0]), LoreEntry())


def version_of(text: str) -> str:
    return digest(tidy(text))[:16]


@operation(needs="edit")
def read_whole(caller: Caller, name: str) -> str:
    """Return the text of "world", "us", or one of `PERSONA_FILES`."""
    character = caller.character
    boundary = character.workspace if name == "world" else character.persona.boundary
    return tidy(read_text(boundary, _path_of(character, name)))


@operation(needs="edit")
def save_whole(caller: Caller, name: str, text: str, *, version: str) -> None:
    """Replace that text, provided that it is still the `version` that was read."""
    character = caller.character
    text = tidy(text)

    def change(old: str) -> str:
        if version_of(old) not in (version, version_of(text)):
            raise TextChanged(tidy(old))
        return f"{text}\n" if text else ""

    if name == "us":
        PrivateFiles(character.persona).rewrite(US_FILE, change)
    elif name == "world":
        rewrite_text(character.workspace, _path_of(character, name), change, lock_folder=character.life.root)
    else:
        _rewrite_in_persona(character, _path_of(character, name), change)


@operation(needs="edit")
def list_lore(caller: Caller) -> list[LoreText]:
    """Return every entry of lore. A file that can't be read is left to `doctor`."""
    character = caller.character
    texts = ((path, character.persona.reader.text(path, [])) for path in character.lore.files([]))
    return [each for path, text in texts for each in _entries_in(character, path, text) if _is_an_entry(each)]


@operation(needs="edit")
def save_lore(caller: Caller, id: str, text: str, *, version: str) -> None:
    """Replace an entry, provided that it is still the `version` that was read. An empty text deletes it.

    With the version of an empty text, and an id that no entry has, the entry is added.
    """
    character = caller.character
    text = tidy(text)
    found = next((each for each in list_lore(caller) if each.id == id), None)
    path = found.path if found else any_case(character.lore.folder(), _NEW_LORE_FILE)

    def change(whole: str) -> str:
        entries = _entries_in(character, path, whole)
        old = next((each for each in entries if each.id == id), None)
        if version_of(old.text if old else "") != version:
            raise TextChanged(tidy(old.text) if old else "")
        if text and not begins_an_entry(text) and (not old or begins_an_entry(old.text)):
            raise Refusal(tr('Begin the entry with a line such as "## The harbour".'))
        if not old:
            return f"{whole.rstrip()}\n\n{text}\n".lstrip()
        ending = old.text[len(old.text.rstrip()) :]
        new = text + ending if text else ""
        return "".join(new if each is old else each.text for each in entries)

    _rewrite_in_persona(character, path, change)


def _entries_in(character: Character, path: Path, text: str) -> list[LoreText]:
    """Return a file in pieces, which make the whole of it when joined."""
    file = character.persona.boundary.name_of(path)
    counts: dict[str, int] = {}
    entries = []
    for piece in split_entries(text):
        heading = piece.partition("\n")[0].strip() if begins_an_entry(piece) else ""
        counts[heading] = counts.get(heading, 0) + 1
        entries.append(LoreText(digest(f"{file} {heading} {counts[heading]}")[:12], path, piece))
    return entries


def _is_an_entry(piece: LoreText) -> bool:
    """Return False for a file's opening, if that is only a title or comments."""
    return begins_an_entry(piece.text) or bool(piece.entry.text)


def _path_of(character: Character, name: str) -> Path:
    if name == "world":
        return any_case(character.life.root, "WORLD.md")
    if name == "us":
        return PrivateFiles(character.persona).path(US_FILE)
    return any_case(character.persona.folder(), PERSONA_FILES[name])


def _rewrite_in_persona(character: Character, path: Path, change: Callable[[str], str]) -> None:
    if character.persona.is_overlooked():
        raise Refusal(Problem("would_hide_persona"), kind="broken")
    rewrite_text(character.persona.boundary, path, change, lock_folder=character.persona.folder())
