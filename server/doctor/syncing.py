"""What a sync service may leave that no store would notice: copies of whole folders, and files that aren't here."""

import os
from collections.abc import Iterator

from inner_life.server.character import Character
from inner_life.server.language import tr_count
from inner_life.server.settings import FILE_NAME
from inner_life.storage.files.conflicts import is_copy_of, original_folder, original_name
from inner_life.storage.files.workspace import names_in
from inner_life.storage.memory.files import OUR_FOLDERS
from inner_life.storage.problems import Problem

_PLACEHOLDER = ".icloud"


def left_by_syncing(character: Character) -> Iterator[Problem | str]:
    """Yield a problem for each copy of one of our folders or of the settings, and one for files left in iCloud."""
    yield from _copies(character)
    found = set(_placeholders(character))
    if found:
        yield tr_count(
            "{count} file is only in iCloud, so it reads as missing: {file}. Keep the folder downloaded.",
            "{count} files are only in iCloud, so they read as missing, such as {file}. Keep the folder downloaded.",
            len(found),
            file=min(found),
        )


def _placeholders(character: Character) -> Iterator[str]:
    for owned in character.owned_files():
        for top in owned.tops:
            for folder, _, names in os.walk(top):
                yield from (os.path.join(folder, name) for name in names if name.endswith(_PLACEHOLDER))


def _copies(character: Character) -> Iterator[Problem]:
    root = character.workspace.root
    memory = character.memory.folder()
    ours = [character.persona.folder(), character.life.root, character.lore.folder(), memory]
    ours += [memory / name for name in OUR_FOLDERS]
    for folder in ours:
        if folder == root or not os.path.isdir(folder.parent):
            continue
        for name in sorted(names_in(folder.parent)):
            original = original_folder(name)
            if original and original.lower() == folder.name.lower():
                yield Problem("conflict_copy", file=str(folder.with_name(name)), original=folder.name)
    for name in sorted(names_in(root)):
        if original_name(name) and is_copy_of(name, FILE_NAME):
            yield Problem("conflict_copy", file=name, original=FILE_NAME)
