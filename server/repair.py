"""Throws away every derived file, and makes it again from the files that are the truth."""

import os
from pathlib import Path

from inner_life.server.stores import Stores
from inner_life.storage.database import discard
from inner_life.storage.durable import TEMPORARY_SUFFIX, locked
from inner_life.storage.search.documents import Progress


def rebuild(stores: Stores, progress: Progress) -> None:
    if stores.life.root.is_dir() and stores.life.workspace.allows(stores.life.root):
        _remove_leftovers(stores.life.root)
    if not stores.layout.root.is_dir():
        return
    _remove_leftovers(stores.layout.root)
    cache = stores.layout.cache
    if cache.is_dir():
        # Whole files: a database keeps deleted text in its free pages.
        for database in {cache / path.name.removesuffix("-journal") for path in cache.glob("*.sqlite3*")}:
            discard(database)
    else:
        cache.unlink(missing_ok=True)
    stores.writer.rebuild_index()
    stores.catalog.index.ask(lambda _: None, progress)
    if stores.has("memory"):
        stores.recollections.index.ask(lambda _: None, progress)


def _remove_leftovers(root: Path) -> None:
    """Of writers that were killed. Once we hold the lock, no living writer has one."""
    found = [
        Path(folder, name) for folder, _, names in os.walk(root) for name in names if name.endswith(TEMPORARY_SUFFIX)
    ]
    if found:
        with locked(root):
            for path in found:
                path.unlink(missing_ok=True)
