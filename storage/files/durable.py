"""Writes that are on disk, whole, when they return, and leave nothing behind when they fail."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from threading import get_ident
from typing import TYPE_CHECKING, BinaryIO

from inner_life.storage.files.anchors import require_in_place
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Problem, Refusal

if TYPE_CHECKING:
    from filelock import BaseFileLock

PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700
ORDINARY_FILE = 0o666
ORDINARY_FOLDER = 0o777
TEMPORARY_SUFFIX = ".inner-life-tmp"
LOCK_NAME = ".inner-life.lock"

_LOCK_SECONDS = 30
_LOCK_POLL_SECONDS = 0.002
_PAUSES_FOR_AN_OPEN_FILE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
_BLANK_LINE = b"\r\n\r\n"
_UNSUPPORTED = {errno.EINVAL, errno.ENOTSUP, errno.ENOTTY, errno.ENOSYS}

_holders: set[tuple[int, Path]] = set()
"""Each thread that holds a lock, with the folder."""
raise_if_cancelled: ContextVar[Callable[[], None]] = ContextVar("raise_if_cancelled", default=lambda: None)
"""How a writer that waits for a lock learns that its caller has given up."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Exclude every other writer of `folder`, in any thread or process. The system frees the lock if we die."""
    holder = (get_ident(), folder)
    if holder in _holders:
        yield
        return
    release = _acquire(folder)
    _holders.add(holder)
    try:
        raise_if_cancelled.get()()
        yield
    finally:
        _holders.discard(holder)
        release()


def _acquire(folder: Path) -> Callable[[], None]:
    """Wait for the folder's lock, and return the function that releases it."""
    lock = _lock_of(folder)
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        make_folder(folder)  # Each time, or the library would make a folder again that was moved while we waited.
        try:
            lock.acquire(timeout=0)
            return lock.release
        except TimeoutError:
            if time.monotonic() > deadline:
                raise Refusal(Problem("lock_timeout", seconds=_LOCK_SECONDS), kind="busy") from None
        time.sleep(_LOCK_POLL_SECONDS)
        raise_if_cancelled.get()()


@lru_cache(maxsize=16)
def _lock_of(folder: Path) -> "BaseFileLock":
    """Return the folder's lock, which is slow to make. Each thread takes it apart from the others."""
    from filelock import FileLock  # Slow to import, and most runs of the hook take no lock.

    return FileLock(folder / LOCK_NAME, mode=PRIVATE_FILE, thread_local=True)


def make_folder(folder: Path, mode: int = ORDINARY_FOLDER) -> None:
    """Make the folder and its parents, all with `mode`. Refuse to make one again that its owner has moved."""
    if folder.is_dir():
        return
    require_in_place(folder)
    if folder.parent != folder:
        make_folder(folder.parent, mode)
    folder.mkdir(mode, exist_ok=True)
    sync_folder(folder.parent)


def append_paragraph(path: Path, text: str, *, title: str, mode: int) -> None:
    """Append `text` after a blank line, so that a torn or hand-typed last line can't swallow it.

    A new or empty file gets `title` first.
    """
    with open_to_append(path, mode) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - len(_BLANK_LINE), 0))
        ending = file.read(len(_BLANK_LINE)).replace(b"\r", b"")
        if not size:
            lead = title
        elif ending.endswith(b"\n\n"):
            lead = ""
        elif ending.endswith(b"\n"):
            lead = "\n"
        else:
            lead = "\n\n"
        _append(file, path, (lead + text).encode())


def append_text(path: Path, data: bytes, *, mode: int) -> None:
    """Append `data` as it is. `mode` is for a file that is new."""
    with open_to_append(path, mode) as file:
        _append(file, path, data)


def open_to_append(path: Path, mode: int) -> BinaryIO:
    """Open the file, unbuffered, to read and append. `mode` is for a file that is new."""
    return open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, mode))


def _append(file: BinaryIO, path: Path, data: bytes) -> None:
    size = file.seek(0, os.SEEK_END)
    written = 0
    try:
        while written < len(data):
            written += file.write(data[written:])
        flush_to_disk(file.fileno())
    except OSError:
        # Other programs append without our lock: take back only what is surely ours.
        if file.seek(0, os.SEEK_END) == size + written:
            file.truncate(size)
            if not size:
                file.close()
                path.unlink()
        raise
    if not size:
        sync_folder(path.parent)


@contextmanager
def replacing(path: Path, mode: int = ORDINARY_FILE, *, keep_mode: bool = True) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` in one step, if the block succeeds. A link stays a link.

    For a file that was read first, and that someone else may edit, use `rewriting.replace_if_unchanged`.
    """
    path = Path(os.path.realpath(path))
    with temporary_beside(path) as temporary:
        with write_new_file(temporary, mode, like=path if keep_mode else None) as file:
            yield file
        patiently(lambda: os.replace(temporary, path))
    sync_folder(path.parent)


def replace_file(path: Path, data: bytes, mode: int = ORDINARY_FILE) -> None:
    """Make `data` the file's whole content, in one step. `mode` is for a file that is new."""
    with replacing(path, mode) as file:
        file.write(data)


@contextmanager
def temporary_beside(path: Path) -> Iterator[Path]:
    """Yield an unused name in the folder of `path`. A file that still has it afterwards is deleted."""
    temporary = path.with_name(f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        yield temporary
    finally:
        try:
            temporary.unlink(missing_ok=True)
        except OSError as error:
            log_failure("Could not delete a temporary file", error)


@contextmanager
def write_new_file(path: Path, mode: int, *, like: Path | None = None) -> Iterator[BinaryIO]:
    """Yield a new file, and flush it to disk afterwards. It gets the mode of `like` if that exists, or else `mode`."""
    copied_mode = stat.S_IMODE(like.stat().st_mode) if like and like.exists() else None
    first_mode = mode if copied_mode is None else PRIVATE_FILE
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        yield file
        file.flush()
        flush_to_disk(file.fileno())
    if copied_mode is not None:
        try:
            os.chmod(path, copied_mode)
        except OSError as error:  # Not every file system has modes.
            log_failure("Could not keep a file's permissions", error)


def patiently(change: Callable[[], None]) -> None:
    """Replace or delete a file, trying for a while: Windows refuses if a virus scanner, say, has it open."""
    for pause in _PAUSES_FOR_AN_OPEN_FILE:
        try:
            return change()
        except PermissionError:
            time.sleep(pause)
    return change()


def flush_to_disk(descriptor: int) -> None:
    """Return once what was written would survive a power cut."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # Here `fsync` leaves the data in the drive's own cache.
            return
        except OSError as error:
            if error.errno not in _UNSUPPORTED:  # As it is on some network drives.
                raise
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make the folder's new and deleted names survive a power cut, where the system can."""
    if sys.platform == "win32":  # It can't open a folder.
        return
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            flush_to_disk(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            log_failure("Could not flush a folder to disk", error)
