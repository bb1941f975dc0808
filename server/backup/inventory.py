"""Which files make up a character, and what each is called in a backup."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.diary.layout import CACHE_NAME
from inner_life.storage.files.conflicts import is_copy_of_folder
from inner_life.storage.files.durable import LOCK_NAME, TEMPORARY_SUFFIX
from inner_life.storage.files.workspace import Workspace, is_within, names_in
from inner_life.storage.problems import Problem, Refusal

FORMAT = 1
PARTS = ("diary", "life", "persona", "settings")
MANIFEST = "inner-life-backup.json"
MAX_BYTES = 2 * 1024**3
MAX_FILES = 200_000
_LITTER = (".ds_store", "icon\r", "desktop.ini", "thumbs.db", "ehthumbs.db", ".directory")


class Member(NamedTuple):
    name: str
    path: Path
    lock_folder: Path


def is_disposable(name: str) -> bool:
    """Derived, or the litter of a writer or a file manager."""
    return (
        name.lower() in (LOCK_NAME, CACHE_NAME, ".git", *_LITTER)
        or name.endswith(TEMPORARY_SUFFIX)
        or name.startswith("._")  # What macOS keeps beside a file on another system's disk.
        or is_copy_of_folder(name, CACHE_NAME)
    )


def take_inventory(character: Character, skipped: list[Problem | str]) -> list[Member]:
    """A file that lies in two parts, as when the diary is inside the persona's folder, is listed once."""
    stores = character.owned_files()
    if is_within(character.workspace.root, character.diary.root):  # Then the diary is only what is left.
        stores.sort(key=lambda owned: owned.part == "diary")
    if character.persona.is_overlooked():
        skipped.append(tr("SOUL.md: skipped. A persona at the workspace's root counts only if you pass --workspace."))
    members: dict[Path, Member] = {}
    for part, root, tops, boundary in stores:
        for path in (path for top in tops for path in walk(top, boundary, skipped.append)):
            members.setdefault(path, Member(f"{part}/{path.relative_to(root).as_posix()}", path, root))
    return list(members.values())


def walk(
    path: Path, boundary: Workspace, skip: Callable[[Problem], None], above: tuple[str, ...] = ()
) -> Iterator[Path]:
    if not os.path.lexists(path):
        return
    # A junction on Windows is a folder, and no symbolic link.
    if (path.is_symlink() or path.is_dir() or not above) and not boundary.allows(path):
        skip(Problem("link_leaves", file=boundary.name_of(path)))
    elif path.is_file():
        yield path
    elif not path.is_dir():
        if os.path.lexists(path):  # Else it was deleted just now.
            skip(Problem("not_a_file", file=path.name))
    elif (real := os.path.realpath(path)) not in above:
        try:
            names = sorted(names_in(path))
        except OSError as error:
            raise Refusal(tr("A folder of the character can't be listed ({cause}).", cause=cause_of(error))) from None
        for name in names:
            if not is_disposable(name):
                yield from walk(path / name, boundary, skip, (*above, real))
