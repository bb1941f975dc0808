"""Takes deleted text out of the caches, where it would otherwise outlive its file."""

import re
import sqlite3
from pathlib import Path

from inner_life.storage.files.conflicts import is_copy_of_folder
from inner_life.storage.files.database import discard
from inner_life.storage.files.workspace import names_in

# The index, its version, and whatever a sync service added to its copy.
_CACHE = r"(?:diary|recall-[0-9a-f]{16})-\d\d?(?!\d).*\.sqlite3.*"


def discard_caches(folder: Path, *, kind: str = "", but: Path | None = None) -> None:
    """Delete our caches in a folder, of any version, with a sync service's copies of them and of the folder.

    With a `kind`, only those whose names start with it go. The one at `but` stays.
    """
    copies = [folder.with_name(name) for name in names_in(folder.parent) if is_copy_of_folder(name, folder.name)]
    for place in (folder, *(copy for copy in copies if not copy.is_symlink())):
        for name in names_in(place):
            path = place / name.removesuffix("-journal")
            if name.startswith(kind) and re.fullmatch(_CACHE, name) and path != but:
                discard(path)


def drop_dead_words(database: sqlite3.Connection) -> None:
    """Take the words of deleted documents out of the vocabulary and the full-text indexes, where they linger."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        for table in ("by_words", "by_terms"):
            database.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        living = {word for (words,) in database.execute("SELECT words FROM documents") for word in words.split()}
        dead = [row for row in database.execute("SELECT word FROM vocabulary") if row[0] not in living]
        database.executemany("DELETE FROM vocabulary WHERE word = ?", dead)
