"""Finds files under a folder, listing again only the folders that changed."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from inner_life.storage.files.stamps import Stamp, stamp_of
from inner_life.storage.files.workspace import is_within

if TYPE_CHECKING:
    from inner_life.storage.files.tripwire import Tripwire

Files = tuple[tuple[str, Stamp], ...]
"""The paths and stamps of the files that share one key."""

_MAX_DEPTH = 16
_WORTH_A_TRIPWIRE = 500  # Folders or files. Fewer are quick to scan.


def stamped(paths: list[str]) -> Files:
    """Return those of the paths that exist, with their stamps."""
    files = []
    for path in sorted(paths):
        if stamp := stamp_of(path):
            files.append((path, stamp))
    return tuple(files)


class _Listing(NamedTuple):
    stamp: Stamp
    folders: list[str]
    keys: dict[str, str]
    """The key of each wanted file, by its path."""


class FileTree:
    """The wanted files under `root`, grouped by key.

    `key_of` gives the key of a wanted file's path, and None for any other. `enters` says whether to look in a folder.
    """

    def __init__(self, root: Path, key_of: Callable[[str], str | None], enters: Callable[[str], bool]) -> None:
        self._root = str(root)
        self._key_of = key_of
        self._enters = enters
        self._lock = threading.RLock()
        self._listings: dict[str, _Listing] = {}
        self._found: dict[str, Files] = {}
        self._tripwire: Tripwire | None = None
        self.failures: list[OSError] = []
        """Why the last scan couldn't list some folders."""

    def guard(self) -> None:
        """Have the system note any change since the last scan, if the tree is large and the system can."""
        with self._lock:
            is_large = max(len(self._listings), len(self._found)) >= _WORTH_A_TRIPWIRE
            if self._tripwire or not is_large or self.failures:
                return
            from inner_life.storage.files.tripwire import lay  # It loads ctypes, and a hook never gets here.

            self._tripwire = lay(self._root, self._listings)
            if self._tripwire and not self._is_as_scanned():
                self._remove_tripwire()

    def is_unchanged(self) -> bool:
        """Return whether nothing has changed since the last scan. Without `guard` we can't tell, and say False."""
        with self._lock:
            if not self._tripwire or not self._tripwire.is_intact():
                return False
            return stamp_of(self._root) == self._listings[self._root].stamp  # This shows a move of a folder above it.

    def current(self) -> dict[str, Files]:
        """Return the files of each key, without a scan if the tree is known to be unchanged."""
        with self._lock:
            return dict(self._found) if self.is_unchanged() else self.scan()

    def scan(self) -> dict[str, Files]:
        """Return the files of each key."""
        with self._lock:
            self._remove_tripwire()
            self._list_folders()
            paths_by_key = defaultdict(list)
            for listing in self._listings.values():
                for path, key in listing.keys.items():
                    paths_by_key[key].append(path)
            self._found = {key: files for key, paths in paths_by_key.items() if (files := stamped(paths))}
            return dict(self._found)

    def _list_folders(self) -> None:
        """Bring the listings up to date, level by level."""
        listings: dict[str, _Listing] = {}
        failures: list[OSError] = []
        level = [self._root]
        for _ in range(_MAX_DEPTH):
            below: list[str] = []
            for folder in level:
                stamp = stamp_of(folder)
                if stamp is None:
                    continue
                listing = self._listings.get(folder)
                if listing is None or listing.stamp != stamp:
                    try:
                        listing = self._list(folder, stamp)
                    except OSError as error:
                        failures.append(error)
                        continue
                listings[folder] = listing
                below += listing.folders
            level = below
        self._listings = listings
        self.failures = failures

    def _list(self, folder: str, stamp: Stamp) -> _Listing:
        listing = _Listing(stamp, [], {})
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                if key := self._key_of(entry.path):
                    listing.keys[entry.path] = key
                elif entry.is_dir() and not self._loops(entry, folder) and self._enters(entry.path):
                    listing.folders.append(entry.path)
        return listing

    def _loops(self, entry: os.DirEntry[str], parent: str) -> bool:
        """Return whether the entry is a link back into the tree, which would show its files twice."""
        return entry.is_symlink() and (is_within(entry.path, self._root) or is_within(parent, entry.path))

    def _is_as_scanned(self) -> bool:
        """Return whether the tree is as last scanned, and has no link through which a file could change unnoticed."""
        folders = [(folder, listing.stamp) for folder, listing in self._listings.items()]
        files = [file for files in self._found.values() for file in files]
        try:
            return (
                all(stamp_of(path) == stamp for path, stamp in folders + files)
                and not any(os.path.islink(path) for path, _ in folders + files if path != self._root)
                and all(os.stat(path).st_nlink == 1 for path, _ in files)
            )
        except OSError:
            return False

    def _remove_tripwire(self) -> None:
        if self._tripwire:
            self._tripwire.remove()
            self._tripwire = None
