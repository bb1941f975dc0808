"""Tells whether a file has changed without reading it."""

import os
import stat
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

Stamp = tuple[int, ...]
"""Numbers that change when a file does. The first is its size."""
T = TypeVar("T")

_SECOND = 1_000_000_000
# A tick is the step of the clock that dates a file.
_FINE_TICK = 20_000_000
_COARSE_TICK = 2 * _SECOND  # FAT and HFS+ keep whole seconds.
_EXFAT_TICK = 10_000_000
_ON_WINDOWS = os.name == "nt"


def stamp_of(path: str | Path) -> Stamp | None:
    """Return the file's stamp, or None if there is no such file. Equal stamps mean equal content."""
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return (0,) if os.path.islink(path) else None  # A link to nothing, such as an unplugged drive, is a fault.
    except OSError:
        return (time.time_ns(),)  # Whoever reads it will report the cause.

    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    may_be_exfat = modified % _EXFAT_TICK == 0
    if stat.S_ISDIR(status.st_mode):
        if _ON_WINDOWS or may_be_exfat:  # There a folder's time needn't change with its files.
            changed = _checksum_of_names(path)
    elif _ON_WINDOWS:  # There `st_ctime` is the creation time.
        changed = _change_time(path) or changed

    now = time.time_ns()
    tick = _FINE_TICK if modified % _SECOND else _COARSE_TICK
    if abs(now - changed) < tick or abs(now - modified) < tick:
        # A second edit within this tick could leave no mark, so this stamp equals no other.
        return (status.st_size, now, int.from_bytes(os.urandom(4)))
    return (status.st_size, modified, changed, status.st_ino)


def _checksum_of_names(folder: str | Path) -> int:
    try:
        return zlib.crc32(os.fsencode("/".join(sorted(os.listdir(folder)))))
    except OSError:  # Whoever lists it will report the cause.
        return -1


def _change_time(path: str | Path) -> int | None:
    from inner_life.storage.files.windows import change_time  # Only Windows needs it, or ctypes.

    return change_time(str(path))


class StampedCache(Generic[T]):
    """Keeps what `load` made of up to `most` paths, for as long as each is unchanged. A failure isn't kept."""

    def __init__(self, load: Callable[[Path], T], most: int) -> None:
        self._load = load
        self._most = most
        self._kept: dict[Path, tuple[Stamp, T]] = {}

    def get(self, path: Path) -> T | None:
        """Return what `load` makes of the path, or None if there is no such file."""
        stamp = stamp_of(path)
        if stamp is None:
            return None
        kept_stamp, value = self._kept.get(path, (None, None))
        if stamp != kept_stamp:
            if len(self._kept) >= self._most:
                self._kept.clear()
            value = self._load(path)
            self._kept[path] = (stamp, value)
        return value
