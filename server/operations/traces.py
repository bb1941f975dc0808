"""Takes text that is gone from the files out of everything that was derived from them."""

import os
import sqlite3
from pathlib import Path

from inner_life.server.character import Character
from inner_life.storage.diary.layout import INDEX_NAME
from inner_life.storage.files.conflicts import is_copy_of
from inner_life.storage.files.durable import TEMPORARY_SUFFIX, locked
from inner_life.storage.log import log_failure
from inner_life.storage.search.erasing import discard_caches


def clear_traces(character: Character) -> None:
    """Leave no forgotten text in a cache, in the plugin's index or in a temporary file."""
    remove_leftovers(character)
    diary = character.diary
    if not diary.root.is_dir():  # The caches are in there too.
        return
    try:
        diary.index.erase_traces()
        character.recall_index.erase_traces()
        diary.rebuild_plugin_index()
    except (OSError, sqlite3.Error) as error:
        # Deleting needs no room on a full disk, and all of these are made again when they are next needed.
        log_failure("Could not clear the caches in place", error)
        discard_caches(diary.cache_folder)
        (diary.root / INDEX_NAME).unlink(missing_ok=True)


def remove_leftovers(character: Character) -> None:
    """Delete the temporary files of writers that were killed, and a sync service's copies of the plugin's index."""
    life, persona, diary = character.life.root, character.persona.folder(), character.diary.root
    if life.is_dir() and character.workspace.allows(life):
        _remove_temporary_files(life)
    if persona.is_dir() and character.persona.boundary.allows(persona):
        _remove_temporary_files(persona)
    if diary.is_dir():
        _remove_temporary_files(diary)
        for name in os.listdir(diary):
            if is_copy_of(name, INDEX_NAME):  # It holds the opening words of entries.
                (diary / name).unlink(missing_ok=True)


def _remove_temporary_files(root: Path) -> None:
    found = [
        Path(folder, name) for folder, _, names in os.walk(root) for name in names if name.endswith(TEMPORARY_SUFFIX)
    ]
    if found:
        with locked(root):  # Once we hold the lock, no living writer has one.
            for path in found:
                path.unlink(missing_ok=True)
