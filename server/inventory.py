"""Lists the files that make up a character, for a backup or an erasure."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.diary.layout import CACHE_NAME, OWNER_NAME, SHARED_NAME
from inner_life.storage.files.conflicts import is_copy_of_folder
from inner_life.storage.files.durable import LOCK_NAME, TEMPORARY_SUFFIX
from inner_life.storage.files.workspace import Workspace, is_within, names_in
from inner_life.storage.problems import Problem, Refusal

_OF_THIS_MACHINE = (LOCK_NAME, CACHE_NAME, OWNER_NAME, SHARED_NAME, ".git")
_OF_FILE_MANAGERS = (".ds_store", "icon\r", "desktop.ini", "thumbs.db", "ehthumbs.db", ".directory")


class Member(NamedTuple):
    """One file of a character."""

    name: str
    """Its path in a backup, such as `persona/SOUL.md`."""
    path: Path
    lock_folder: Path
    """The folder whose lock its writers take."""


def is_disposable(name: str) -> bool:
    """Return whether a file or folder of this name is bookkeeping or litter, and no part of a character."""
    return (
        name.lower() in (*_OF_THIS_MACHINE, *_OF_FILE_MANAGERS)
        or name.endswith(TEMPORARY_SUFFIX)
        or name.startswith("._")  # What macOS keeps beside a file on another system's disk.
        or is_copy_of_folder(name, CACHE_NAME)
    )


def take_inventory(character: Character, skipped: list[Problem | str]) -> list[Member]:
    """Return every file of the character, and add to `skipped` what had to be left out.

    A file that lies in two parts, as when the diary is inside the persona's folder, is listed once.
    """
    stores = character.owned_files()
    if is_within(character.workspace.root, character.diary.root):  # Then the diary is only what is left.
        stores.sort(key=lambda owned: owned.part == "diary")
    if character.persona.is_overlooked():
        skipped.append(tr("SOUL.md: skipped. A persona at the workspace's root counts only if you pass --workspace."))
    members: dict[Path, Member] = {}
    for store in stores:
        for top in store.tops:
            for path in walk(top, store.boundary, skipped.append):
                name = f"{store.part}/{path.relative_to(store.root).as_posix()}"
                members.setdefault(path, Member(name, path, store.root))
    return list(members.values())


def walk(
    path: Path, boundary: Workspace, skip: Callable[[Problem], None], above: tuple[str, ...] = ()
) -> Iterator[Path]:
    """Yield the regular files at or under `path`. `above` holds the folders above it, to stop a loop of links."""
    if not os.path.lexists(path):
        return
    may_lead_out = path.is_symlink() or path.is_dir() or not above  # A junction on Windows looks like a folder.
    if may_lead_out and not boundary.allows(path):
        skip(Problem("link_leaves", file=boundary.name_of(path)))
    elif path.is_file():
        yield path
    elif path.is_dir():
        real_path = os.path.realpath(path)
        if real_path not in above:
            for name in _names_to_keep(path):
                yield from walk(path / name, boundary, skip, (*above, real_path))
    elif os.path.lexists(path):  # Else it was deleted just now.
        skip(Problem("not_a_file", file=path.name))


def _names_to_keep(folder: Path) -> list[str]:
    try:
        return sorted(name for name in names_in(folder) if not is_disposable(name))
    except OSError as error:
        reason = tr("A folder of the character can't be listed ({cause}).", cause=cause_of(error))
        raise Refusal(reason, kind="broken") from None
