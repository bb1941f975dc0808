"""Reading inside a folder that may be a stranger's checkout."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.files.anchors import anchor
from inner_life.storage.problems import Problem, Refusal, cause_of
from inner_life.storage.text import decode, encodable

MIB = 1024 * 1024
MAX_TEXT_FILE = 2 * MIB


def is_within(path: str | Path, folder: str | Path) -> bool:
    """Return whether `path` is the folder or lies in it, once links are followed."""
    return _canonical(path).startswith(_canonical(folder))


def _canonical(path: str | Path) -> str:
    """Return the real path with a separator at its end, so that `a/bc` doesn't begin with `a/b`."""
    return os.path.join(os.path.normcase(os.path.realpath(path)), "")


def _is_plainly_within(path: str, folder: str) -> bool:
    """Return whether `path` lies in the folder with no link on the way. This is quicker than `is_within`."""
    if not path.startswith(folder + os.sep) or os.pardir in path:
        return False
    try:
        while len(path) > len(folder):
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", None):
                return False
            path = os.path.dirname(path)
    except OSError:
        return False
    return True


def names_in(folder: str | Path) -> list[str]:
    """Return the folder's names, or none if there is no such folder."""
    try:
        return os.listdir(folder)
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError) or os.path.isfile(folder):  # Codes for it vary.
            return []
        raise


def pick_name(names: list[str], wanted: str) -> str | None:
    """Return `wanted` as spelled if it is among the names, else in any letter case, else None."""
    if wanted in names:
        return wanted
    return min((name for name in names if name.lower() == wanted.lower()), default=None)


def any_case(folder: Path, wanted: str) -> Path:
    """Return the file of that name in any letter case, or where it would be."""
    as_given = folder / wanted
    if os.path.lexists(as_given):
        return as_given
    try:
        return folder / (pick_name(os.listdir(folder), wanted) or wanted)
    except OSError:
        return as_given


def likely_case(folder: Path, wanted: str) -> Path:
    """Like `any_case`, for a subfolder among thousands of names, where only the likely spellings are tried."""
    spellings = (wanted, wanted.capitalize(), wanted.title(), wanted.upper())
    return next((folder / each for each in spellings if os.path.isdir(folder / each)), folder / wanted)


class Workspace:
    """A folder whose files may be read, and which no link may lead out of unless `follow_links` is set."""

    def __init__(self, root: Path, follow_links: bool = False) -> None:
        self.root = root
        self.follow_links = follow_links
        anchor(root)

    def name_of(self, path: str | Path) -> str:
        """Return what a message calls the file. It shows nothing above the workspace."""
        path = Path(path)
        return encodable(path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else path.name)

    def allows(self, path: str | Path) -> bool:
        return self.follow_links or _is_plainly_within(str(path), str(self.root)) or is_within(path, self.root)

    def require(self, path: str | Path) -> None:
        """Refuse a path that leads out of the workspace."""
        if not self.allows(path):
            raise Refusal(Problem("link_leaves", file=self.name_of(path)), kind="broken")

    def list_names(self, folder: Path) -> list[str]:
        """Return the folder's names, sorted, or refuse."""
        self.require(folder)
        try:
            return sorted(os.listdir(folder))
        except OSError as error:
            raise Refusal(
                Problem("unlistable", file=self.name_of(folder), cause=cause_of(error)), kind="broken"
            ) from None

    def read_bytes(self, path: str | Path, most: int) -> bytes:
        """Return a regular file's content, or refuse if it can't be read or has over `most` bytes."""
        self.require(path)
        try:
            status = os.stat(path)
            if not stat.S_ISREG(status.st_mode):
                raise Refusal(Problem("not_a_file", file=self.name_of(path)), kind="broken")
            if status.st_size > most:
                raise Refusal(Problem("too_large", file=self.name_of(path), mib=most // MIB), kind="broken")
            with open(path, "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            raise Refusal(
                Problem("unreadable", file=self.name_of(path), cause=cause_of(error)), kind="broken"
            ) from None

    def read_markdown(self, path: str | Path) -> tuple[str, Problem | None]:
        """Return the file's text, and what is wrong with it, if anything."""
        text, intact = decode(self.read_bytes(path, MAX_TEXT_FILE))
        return text.strip(), None if intact else Problem("some_bytes_not_utf8", file=self.name_of(path))


class OwnedFiles(NamedTuple):
    """The files that belong to one store."""

    part: str
    """Its folder in a backup."""
    root: Path
    """Where that folder is on disk."""
    tops: list[Path]
    """The files and folders within `root` that are the store's, whether or not they exist."""
    boundary: Workspace
