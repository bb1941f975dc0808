"""The changes that an import is about to make, and making them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.files.durable import ORDINARY_FILE, make_folder, replace_file
from inner_life.storage.files.rewriting import replace_if_unchanged
from inner_life.storage.log import log_failure


class NewFile(NamedTuple):
    path: Path
    data: bytes


class Rewrite(NamedTuple):
    path: Path
    before: bytes
    after: bytes


@dataclass
class Plan:
    files: dict[Path, bytes] = field(default_factory=dict)
    """The files to add, in order. One that exists stays as it is."""
    rewrites: list[Rewrite] = field(default_factory=list)
    """The files of lore in which a newer edition replaces entries."""
    taken: list[str] = field(default_factory=list)
    """The lines of the report. So is `left_out`."""
    left_out: list[str] = field(default_factory=list)

    def paths_to_change(self) -> list[Path]:
        new = [path for path in self.files if not os.path.lexists(path)]
        return new + [rewrite.path for rewrite in self.rewrites]

    def carry_out(self) -> list[Path]:
        """Make the changes, and return the files that were added. If this is cut short, a repeat finishes it."""
        made = add_files(NewFile(path, data) for path, data in self.files.items())
        for rewrite in self.rewrites:
            replace_if_unchanged(rewrite.path, rewrite.before, rewrite.after, name=rewrite.path.name)
        return made


def add_files(files: Iterable[NewFile], mode: int = ORDINARY_FILE) -> list[Path]:
    """Add those of the files that don't exist, all or none, and return their paths."""
    made: list[Path] = []
    try:
        for path, data in files:
            if not os.path.lexists(path):
                make_folder(path.parent)
                replace_file(path, data, mode)
                made.append(path)
    except BaseException:
        _remove(made)
        raise
    return made


def _remove(paths: list[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            log_failure("Could not take back a file of a failed import", error)


def free_paths(folder: Path, stem: str) -> Iterator[Path]:
    """Yield names that no file has in any letter case, and that look neither like a date nor like a conflict copy."""
    taken = {name.lower() for name in os.listdir(folder)} if folder.is_dir() else set()
    for number in count(1):
        name = f"{stem}.md" if number == 1 else f"{stem}.part{number}.md"
        if name.lower() not in taken:
            yield folder / name


def in_pieces(text: str, most: int) -> list[str]:
    """Return `text` in pieces of at most `most` characters, parted at a line's end or a space where there is one."""
    pieces = []
    start = 0
    while len(text) - start > most:
        earliest, latest = start + most // 2, start + most
        end = text.rfind("\n", earliest, latest)
        if end < 0:
            end = text.rfind(" ", earliest, latest)
        if end < 0:
            end = latest
        pieces.append(text[start:end].strip())
        start = end
    pieces.append(text[start:].strip())
    return [piece for piece in pieces if piece]
