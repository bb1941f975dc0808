"""Finds the folders that we would write to, and can't."""

import os
from collections.abc import Iterator
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.roles import may


def unwritable_folders(character: Character) -> list[Path]:
    """Return the folders that can't be written to. Of those inside one another, only the topmost is given."""
    settings = character.settings
    folders: list[Path] = []
    trees = [settings.state_folder]  # We write in their subfolders too.
    if character.has_past() and character.life.exists():
        trees.append(character.life.root)
    if character.has("world") and not character.life.exists():
        folders.append(character.workspace.root)
    if character.has("memory") and may(settings.audience, "write memory"):
        folders.append(character.persona.folder())
        trees += [character.memory.folder(), character.diary.root]  # The search caches are in the diary's folder.
    if character.has("diary") and may(settings.audience, "write diary"):
        trees.append(character.diary.root)

    found = [folder for folder in map(_nearest, (*folders, *trees)) if not _is_writable(folder)]
    for tree in filter(_is_writable, trees):
        found += _unwritable_within(tree)
    return list(dict.fromkeys(found))


def _nearest(folder: Path) -> Path:
    """Return the folder, or if it is missing the parent in which it would be made."""
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)


def _is_writable(folder: Path) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)


def _unwritable_within(top: Path) -> Iterator[Path]:
    for parent, names, _ in os.walk(top):
        closed = [name for name in names if not _is_writable(Path(parent, name))]
        names[:] = sorted(set(names) - set(closed))
        yield from (Path(parent, name) for name in sorted(closed))
