"""Folders that this process has seen, and so must not make again: if one is missing, its owner has moved it."""

import os
from pathlib import Path

from inner_life.storage.problems import Problem, Refusal

_anchored: set[Path] = set()


def anchor(folder: Path) -> None:
    """Does nothing for a folder that is still to be made."""
    if folder not in _anchored and os.path.isdir(folder):
        _anchored.add(folder)


def anchor_afresh(folder: Path) -> None:
    _anchored.discard(folder)
    anchor(folder)


def require_in_place(path: Path) -> None:
    """Refuses if `path` is, or lies in, a folder that has gone."""
    if any(each in _anchored and _is_gone(each) for each in (path, *path.parents)):
        raise Refusal(Problem("folder_gone"), kind="broken")


def _is_gone(folder: Path) -> bool:
    try:
        os.stat(folder)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
