"""Has Linux note whether anything changes in some folders. It needs no thread, and does nothing until it is asked."""

import ctypes
import os
import select
import sys
import weakref
from collections.abc import Collection
from pathlib import Path

from inner_life.storage.files.linux import is_on_local_disk
from inner_life.storage.log import log_failure

# From linux/inotify.h: a write, new attributes, a close after writing, moves, creation and deletion. Not a read.
_ANY_CHANGE = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_MOST_WATCHES = Path("/proc/sys/fs/inotify/max_user_watches")
_OUR_SHARE = 0.25  # The user's editor and sync service draw on the same allowance.


class Tripwire:
    """An inotify queue that is never read: any event in it means that something has changed."""

    def __init__(self, events: int, claim: int) -> None:
        self._events = events
        self.remove = weakref.finalize(self, _close, events, claim)

    def is_intact(self) -> bool:
        """Return whether nothing has changed since it was laid."""
        poll = select.poll()
        poll.register(self._events, select.POLLIN)
        return not poll.poll(0)


def lay(root: str, folders: Collection[str]) -> Tripwire | None:
    """Return a tripwire on the folders, or None if it couldn't be relied on, or would take too many watches.

    Only one process at a time has one on `root`, which it claims by a lock, so that idle servers don't add up.
    """
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        if len(folders) > int(_MOST_WATCHES.read_bytes()) * _OUR_SHARE or not all(map(is_on_local_disk, folders)):
            return None
        claim = os.open(root, os.O_RDONLY)
    except OSError as error:
        log_failure("Could not watch a folder for changes", error)
        return None
    libc = ctypes.CDLL(None)
    events = libc.inotify_init1(os.O_CLOEXEC)
    if events < 0:
        os.close(claim)
        return None
    tripwire = Tripwire(events, claim)
    try:
        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:  # Another process has claimed it.
        tripwire.remove()
        return None
    if any(libc.inotify_add_watch(events, os.fsencode(folder), _ANY_CHANGE) < 0 for folder in folders):
        tripwire.remove()
        return None
    return tripwire


def _close(*descriptors: int) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
