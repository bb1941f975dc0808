"""Writes that are on disk, whole, when they return, and leave nothing behind when they fail."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from threading import get_ident
from typing import BinaryIO

from inner_life.storage.files.anchors import require_in_place
from inner_life.storage.problems import Problem, Refusal

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
ORDINARY_FILE, ORDINARY_FOLDER = 0o666, 0o777
TEMPORARY_SUFFIX = ".inner-life-tmp"
LOCK_NAME = ".inner-life.lock"

_BINARY = getattr(os, "O_BINARY", 0)
_LOCK_SECONDS = 30
_LOCK_POLL_SECONDS = 0.002
_REPLACE_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)

_holders: set[tuple[int, Path]] = set()
raise_if_cancelled: ContextVar[Callable[[], None]] = ContextVar("raise_if_cancelled", default=lambda: None)
"""How a writer that waits for a lock learns that its caller has given up."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Excludes every other writer of `folder`, in any thread or process. The system frees it if we die."""
    if (holder := (get_ident(), folder)) in _holders:  # This thread has it already.
        yield
        return
    deadline = time.monotonic() + _LOCK_SECONDS
    while not (release := _try_to_lock(folder)):
        if time.monotonic() > deadline:
            raise Refusal(Problem("lock_timeout", seconds=_LOCK_SECONDS), kind="busy")
        time.sleep(_LOCK_POLL_SECONDS)
        raise_if_cancelled.get()()
    _holders.add(holder)
    try:
        raise_if_cancelled.get()()  # Getting here may have been slow, too.
        yield
    finally:
        _holders.discard(holder)
        release()


def _try_to_lock(folder: Path) -> Callable[[], None] | None:
    """The way to release it, or None if it is held."""
    make_folder(folder)
    with suppress(OSError):
        return _try_flock(os.path.join(folder, LOCK_NAME))
    from filelock import FileLock  # It makes the file, and knows Windows and file systems that have no flock.

    lock = FileLock(folder / LOCK_NAME, mode=PRIVATE_FILE)
    try:
        lock.acquire(timeout=0)
    except TimeoutError:
        return None
    return lock.release


def _try_flock(path: str) -> Callable[[], None] | None:
    """The usual case. It is the library's lock without its bookkeeping, which takes a tenth of a write's time."""
    if sys.platform == "win32":
        raise OSError
    else:
        import fcntl

        with ExitStack() as stack, suppress(BlockingIOError):
            stack.callback(os.close, descriptor := os.open(path, os.O_RDWR | os.O_NOFOLLOW))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(descriptor).st_nlink:  # Or it was deleted just now, and excludes nobody.
                return stack.pop_all().close
        return None


def make_folder(folder: Path, mode: int = ORDINARY_FOLDER) -> None:
    """Unlike `mkdir(parents=True)`, gives the parents that it makes the same mode, and refuses one that was moved."""
    if not folder.is_dir():
        require_in_place(folder)
        if folder.parent != folder:
            make_folder(folder.parent, mode)
        folder.mkdir(mode, exist_ok=True)
        _sync_folder(folder.parent)


def append_paragraph(path: Path, text: str, *, title: str, mode: int) -> None:
    """Adds `text` after a blank line, so that a torn or hand-typed last line can't swallow it."""

    def after(tail: bytes) -> bytes:
        ending = tail.replace(b"\r", b"")
        gap = "" if ending.endswith(b"\n\n") else "\n" if ending.endswith(b"\n") else "\n\n"
        return ((gap if tail else title) + text).encode()

    _append(path, after, mode)


def append_text(path: Path, data: bytes, *, mode: int) -> None:
    _append(path, lambda _: data, mode)


def _append(path: Path, data_after: Callable[[bytes], bytes], mode: int) -> None:
    with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, mode)) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 4, 0))
        data, written = data_after(file.read(4)), 0
        try:
            while written < len(data):
                written += file.write(data[written:])
            os.fsync(file.fileno())
        except OSError:
            # The old plugin appends without our lock: take back only what is surely ours.
            if file.seek(0, os.SEEK_END) == size + written:
                file.truncate(size)
                if not size:
                    file.close()
                    path.unlink()
            raise
    if not size:
        _sync_folder(path.parent)


@contextmanager
def replacing(path: Path, mode: int = ORDINARY_FILE, *, keep_mode: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` in one step, if the block succeeds. A link stays a link."""
    path = Path(os.path.realpath(path))
    temporary = path.with_name(f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    old_mode = stat.S_IMODE(path.stat().st_mode) if keep_mode and path.exists() else None
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
        with open(os.open(temporary, flags, mode if old_mode is None else PRIVATE_FILE), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old_mode is not None:
            with suppress(OSError):  # Not every file system has modes.
                os.chmod(temporary, old_mode)
        _replace_patiently(temporary, path)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    _sync_folder(path.parent)


def replace_file(path: Path, data: bytes, mode: int = ORDINARY_FILE) -> None:
    with replacing(path, mode) as file:
        file.write(data)


def _replace_patiently(source: Path, target: Path) -> None:
    """Windows refuses while any program, such as a virus scanner, has the target open."""
    for pause in _REPLACE_PAUSES:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(source, target)


def _sync_folder(folder: Path) -> None:
    """Makes a new name survive a power cut. Windows can't open a folder for this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
