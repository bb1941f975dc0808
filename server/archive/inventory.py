"""Which files make up a character, and what each is called in a backup."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.settings import FILE_NAME
from inner_life.storage.diary.layout import CACHE_NAME
from inner_life.storage.durable import LOCK_NAME, TEMPORARY_SUFFIX
from inner_life.storage.errors import Refusal, cause_of
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.workspace import Workspace, any_case, is_within

FORMAT = 1
PARTS = ("diary", "life", "persona", "settings")
MANIFEST = "inner-life-backup.json"
MAX_BYTES = 2 * 1024**3
MAX_FILES = 200_000


class Member(NamedTuple):
    name: str
    path: Path
    lock_folder: Path


def is_disposable(name: str) -> bool:
    """Derived, or the litter of a writer or a file manager."""
    return name in (LOCK_NAME, CACHE_NAME, ".git", ".DS_Store", "Thumbs.db") or name.endswith(TEMPORARY_SUFFIX)


def take_inventory(character: Character, skipped: list[str]) -> list[Member]:
    """A file that lies in two parts, as when the diary is inside the persona's folder, is listed once."""
    workspace, persona, diary = character.life.workspace, character.persona.folder(), character.layout.root
    persona_tops = [persona]
    if is_within(workspace.root, persona):  # Then the folder holds much that is no persona.
        persona_tops = [any_case(persona, section.name) for section in SECTIONS]
    parts = [
        ("diary", diary, [diary], Workspace(diary, follow_links=True)),
        ("life", character.life.root, [character.life.root], workspace),
        ("persona", persona, persona_tops, character.persona.boundary),
        ("settings", workspace.root, [any_case(workspace.root, FILE_NAME)], workspace),
    ]
    if is_within(workspace.root, diary):
        parts.append(parts.pop(0))
    if character.persona.is_overlooked():
        skipped.append("SOUL.md: skipped. A persona at the workspace's root counts only if you pass --workspace.")
    members: dict[Path, Member] = {}
    for part, root, tops, boundary in parts:
        for path in (path for top in tops for path in walk(top, boundary, skipped)):
            members.setdefault(path, Member(f"{part}/{path.relative_to(root).as_posix()}", path, root))
    return list(members.values())


def walk(path: Path, boundary: Workspace, skipped: list[str], above: tuple[str, ...] = ()) -> Iterator[Path]:
    if not os.path.lexists(path):
        return
    if (path.is_symlink() or not above) and not boundary.allows(path):
        skipped.append(f"{boundary.name_of(path)}: skipped, a link that leaves the workspace. Pass --follow-links.")
    elif path.is_file():
        yield path
    elif not path.is_dir():
        skipped.append(f"{path.name}: skipped, not a regular file.")
    elif (real := os.path.realpath(path)) not in above:
        try:
            names = sorted(os.listdir(path))
        except OSError as error:
            raise Refusal(f"A folder of the character can't be listed ({cause_of(error)}).") from None
        for name in names:
            if not is_disposable(name):
                yield from walk(path / name, boundary, skipped, (*above, real))
