"""Finds the folders that we would write to, and can't."""

import os
from collections.abc import Iterator
from pathlib import Path

from inner_life.server.character import Character
from inner_life.storage.state.folder import state_folder


def unwritable_folders(character: Character) -> list[Path]:
    """Only the topmost of each branch."""
    trees, single = [state_folder()], []
    if character.has_past() and character.life.exists():
        trees.append(character.life.root)
    if character.has("world") and not character.life.exists():
        single.append(character.workspace.root)
    if character.has("memory") and not character.settings.shared:
        single.append(character.persona.folder())
        trees.append(character.memory.folder())
    if (character.has("diary") or character.has("memory")) and not character.settings.shared:
        trees.append(character.diary.root)
    found = [folder for folder in map(_nearest, (*single, *trees)) if not _is_writable(folder)]
    found += [folder for tree in trees if _is_writable(tree) for folder in _unwritable_within(tree)]
    return list(dict.fromkeys(found))


def _nearest(folder: Path) -> Path:
    """One that is missing would be made there."""
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)


def _is_writable(folder: Path) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)


def _unwritable_within(top: Path) -> Iterator[Path]:
    for parent, names, _ in os.walk(top):
        closed = [name for name in names if not _is_writable(Path(parent, name))]
        names[:] = sorted(set(names) - set(closed))
        yield from (Path(parent, name) for name in sorted(closed))
