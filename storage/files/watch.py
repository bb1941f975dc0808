"""Keeps a picture of many files that is never five seconds old, and costs nothing while nobody asks."""

import threading
import time
from collections.abc import Mapping
from typing import Generic, Protocol, TypeVar

from inner_life.storage.files.tree import Files, FileTree
from inner_life.storage.log import log_failure

_STALE_SECONDS = 4.8
_SCAN_SECONDS = 4.0
_KEEP_SCANNING_SECONDS = 15.0


class Watched(Protocol):
    def scan_all(self) -> dict[str, Files]:
        """Return the files of every key. This is the slow look, which finds edits made by hand."""

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        """Return the files of the few keys that a program may just have written, or None if it takes a full scan."""


W = TypeVar("W", bound=Watched, covariant=True)


class Watch(Generic[W]):
    """The files of each key. Every call takes the quick look, and the slow one if the last is too old.

    If all that is watched lies in `tree`, the first call after a rest needn't scan when nothing has changed.
    """

    def __init__(self, watched: W, tree: FileTree | None = None) -> None:
        self.watched = watched
        self._tree = tree
        self._lock = threading.RLock()
        self._known: dict[str, Files] = {}
        self._changed: set[str] = set()
        self._scanned_at = self._used_at = float("-inf")
        self._scans_in_background = False

    def files_of(self, key: str) -> Files:
        """Return the files of one key."""
        with self._lock:
            self._refresh()
            return self._known.get(key, ())

    def everything(self, *, rescan: bool = False) -> dict[str, Files]:
        """Return the files of every key. `rescan` takes the slow look now."""
        with self._lock:
            self._refresh(rescan)
            return dict(self._known)

    def take_changes(self) -> dict[str, Files]:
        """Return what changed since this was last called. A key whose files are gone has none."""
        with self._lock:
            self._refresh()
            changed, self._changed = self._changed, set()
            return {key: self._known.get(key, ()) for key in changed}

    def _refresh(self, rescan: bool = False) -> None:
        # Wall time, since a monotonic clock stands still while a laptop sleeps.
        self._used_at = time.time()
        seen = self.watched.scan_recent(self._known)
        is_fresh = 0 <= self._used_at - self._scanned_at < _STALE_SECONDS
        if rescan or seen is None or not (is_fresh or self._is_unchanged()):
            self._scan()
        else:
            self._note(seen)
        if not self._scans_in_background:
            self._scans_in_background = True
            threading.Thread(target=self._scan_between_calls, name="inner-life watch", daemon=True).start()

    def _is_unchanged(self) -> bool:
        return bool(self._tree and self._tree.is_unchanged())

    def _scan(self) -> None:
        started = time.time()
        seen = self.watched.scan_all()
        self._note({key: () for key in self._known if key not in seen})
        self._note(seen)
        self._scanned_at = started

    def _note(self, seen: Mapping[str, Files]) -> None:
        for key, files in seen.items():
            if self._known.get(key, ()) != files:
                self._changed.add(key)
                if files:
                    self._known[key] = files
                else:
                    del self._known[key]

    def _scan_between_calls(self) -> None:
        """Scan for as long as calls keep coming, so that the next one needn't. Then guard the tree, and stop."""
        pause = _SCAN_SECONDS
        while True:
            time.sleep(pause)
            with self._lock:
                is_in_use = 0 <= time.time() - self._used_at < _KEEP_SCANNING_SECONDS
                try:
                    if is_in_use and not self._is_unchanged():
                        self._scan()
                    elif not is_in_use and self._tree:
                        self._tree.guard()
                except Exception as error:  # The next call scans for itself, and reports the cause.
                    log_failure("A scan between calls failed", error)
                    is_in_use = False
                if not is_in_use:
                    self._scans_in_background = False
                    return
            until_the_next_scan = self._scanned_at + _SCAN_SECONDS - time.time()
            pause = min(max(until_the_next_scan, _SCAN_SECONDS / 2), _SCAN_SECONDS)
