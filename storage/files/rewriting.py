"""Rewrites a file that a person or another program may be editing too, without losing what they wrote.

They don't take our lock. So the file is compared with what was read just before it is replaced, and the replaced file
is read once more afterwards, for anything that arrived in between.
"""

import errno
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeVar

from inner_life.storage.files import linux
from inner_life.storage.files.durable import (
    ORDINARY_FILE,
    append_text,
    patiently,
    replace_file,
    sync_folder,
    temporary_beside,
    write_new_file,
)
from inner_life.storage.problems import Problem, Refusal

T = TypeVar("T")

_PAUSES_BETWEEN_ATTEMPTS = (0.003, 0.01, 0.03, 0.1)
_WAIT_FOR_WRITER_SECONDS = 0.5
_WAIT_FOR_LATE_WRITER_SECONDS = 5
_POLL_SECONDS = 0.005


class FileChanged(Refusal):
    """The file is no longer what was read, and was left as its other writer has it."""

    def __init__(self, name: str) -> None:
        super().__init__(Problem("changed_meanwhile", file=name), kind="conflict")


def replace_if_unchanged(
    path: Path, before: bytes | None, after: bytes, *, name: str, mode: int = ORDINARY_FILE
) -> None:
    """Replace the file with `after` if it still holds `before`, or raise FileChanged.

    `before` is None for a file that wasn't there, which is then made with `mode`. `name` is what a message calls it.
    """
    path = Path(os.path.realpath(path))  # A link stays a link.
    with temporary_beside(path) as temporary:
        with write_new_file(temporary, mode, like=path) as file:
            file.write(after)
        if before is None:
            _create(temporary, path, name)
        else:
            _displace(path, before, name, lambda: os.replace(temporary, path))


def remove_if_unchanged(path: Path, before: bytes, *, name: str) -> None:
    """Delete the file if it still holds `before`, or raise FileChanged."""
    _displace(path, before, name, path.unlink)


def retry_if_changed(work: Callable[[], T]) -> T:
    """Return what `work` returns, calling it again if it raises FileChanged. It must read its files each time."""
    for pause in _PAUSES_BETWEEN_ATTEMPTS:
        try:
            return work()
        except FileChanged:
            time.sleep(pause)
    return work()


def _create(temporary: Path, path: Path, name: str) -> None:
    try:
        os.link(temporary, path)  # Unlike a rename, this fails if the name is taken.
    except OSError:  # Either it is taken, or the disk has no hard links.
        if os.path.lexists(path):
            raise FileChanged(name) from None
        patiently(lambda: os.replace(temporary, path))
    sync_folder(path.parent)


def _displace(path: Path, before: bytes, name: str, displace: Callable[[], None]) -> None:
    """Call `displace`, which replaces or deletes the file, provided that the file holds `before`."""
    try:
        if sys.platform != "win32":
            try:
                return _displace_open_file(path, before, name, displace)
            except OSError as error:
                if error.errno not in (errno.EACCES, errno.EBUSY):  # As a drive that Windows serves answers.
                    raise
        patiently(lambda: _displace_closed_file(path, before, name, displace))
    except FileNotFoundError:
        raise FileChanged(name) from None


def _displace_closed_file(path: Path, before: bytes, name: str, displace: Callable[[], None]) -> None:
    """Windows won't displace an open file, so no writer is left holding the old one."""
    if path.read_bytes() != before:
        raise FileChanged(name)
    displace()


def _displace_open_file(path: Path, before: bytes, name: str, displace: Callable[[], None]) -> None:
    """Elsewhere a writer that has opened the old file goes on writing to it, so we keep it open to see."""
    can_see_writers = linux.is_on_local_disk(path)
    with open(path, "rb", buffering=0) as old:
        if can_see_writers and not _wait_until_closed(old, _WAIT_FOR_WRITER_SECONDS):
            raise FileChanged(name)
        status = os.fstat(old.fileno())
        if old.read() != before or not os.path.samestat(status, os.stat(path)):
            raise FileChanged(name)
        displace()
        sync_folder(path.parent)  # Which also gives a writer that we can't see the time to finish.
        if can_see_writers:
            _wait_until_closed(old, _WAIT_FOR_LATE_WRITER_SECONDS)
        old.seek(0)
        latest = old.read()

    mode = status.st_mode & 0o777
    if not latest.startswith(before):
        replace_file(path, latest, mode)
        raise FileChanged(name)
    if latest != before:
        append_text(path, latest.removeprefix(before), mode=mode)


def _wait_until_closed(file: BinaryIO, seconds: float) -> bool:
    """Return whether every writer has closed the file within `seconds`."""
    deadline = time.monotonic() + seconds
    while linux.is_open_for_writing(file.fileno()):
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True
