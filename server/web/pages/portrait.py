"""The character's name and picture."""

import os
from pathlib import Path
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.importing.records import PICTURE, records_folder
from inner_life.server.naming import name_of
from inner_life.storage.files.workspace import any_case

# No SVG, which can hold a script.
PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
    ".gif": "image/gif",
}


class Portrait(NamedTuple):
    name: str
    picture: str = ""
    """Its address, if there is one."""


def portrait_of(character: Character, base: str) -> Portrait:
    path = picture_file(character)
    # The address changes with the file, so a browser may keep the picture.
    picture = f"{base}/picture?version={path.stat().st_mtime_ns}" if path else ""
    return Portrait(name_of(character, lambda problem: None), picture)


def picture_file(character: Character) -> Path | None:
    folder = records_folder(character)
    paths = (any_case(folder, PICTURE + suffix) for suffix in PICTURE_TYPES)
    return next((path for path in paths if os.path.isfile(path) and character.persona.boundary.allows(path)), None)
