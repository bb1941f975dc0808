"""Remembers the workspaces and diaries that this process has seen, which it calls anchored.

If one goes missing, its owner has moved it. Making it again would split the character in two, so writers refuse.
"""

import os
from pathlib import Path

from inner_life.storage.problems import Problem, Refusal

_anchored: set[Path] = set()


def anchor(folder: Path) -> None:
    """Remember the folder, if it exists."""
    if folder not in _anchored and os.path.isdir(folder):
        _anchored.add(folder)


def anchor_afresh(folder: Path) -> None:
    """Like `anchor`, and forget the folder if it doesn't exist: it is then one that is still to be made."""
    _anchored.discard(folder)
    anchor(folder)


def require_in_place(path: Path) -> None:
    """Refuse if `path` is, or lies in, a folder that has gone."""
    if os.path.exists(path):
        return
    if any(each in _anchored and _is_gone(each) for each in (path, *path.parents)):
        raise Refusal(Problem("folder_gone"), kind="broken")


def _is_gone(folder: Path) -> bool:
    try:
        os.stat(folder)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
