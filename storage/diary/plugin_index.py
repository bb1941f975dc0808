"""`.index.jsonl`, which has a row for each recent entry.

The old plugin answers from it, so we keep it up. We read it only to learn which days another program has written to.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from inner_life.storage.files.durable import PRIVATE_FILE, open_to_append, replace_file

Row = Mapping[str, object]

_ROW_DATE = re.compile(rb'"date": ?"(\d{4}-\d\d-\d\d)"')
_OVERLAP_BYTES = 256
_LATEST_BYTES = 64 * 1024


def latest_dates(path: Path) -> set[str]:
    """Return the dates of the last few hundred rows, or none if the file can't be read."""
    try:
        with open(path, "rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _LATEST_BYTES, 0))
            return {text.decode() for text in _ROW_DATE.findall(file.read())}
    except OSError:
        return set()


class IndexWriter:
    """Adds rows, and keeps about `limit` of them. The caller holds the diary's lock."""

    def __init__(self, path: Path, limit: int, newest_rows: Callable[[int], Iterable[Row]]) -> None:
        self._path = path
        self._limit = limit
        self._newest_rows = newest_rows
        # The file as we last left it, so that only what others have added needs counting.
        self._row_count = 0
        self._size = 0
        self._inode = 0

    def add(self, rows: list[Row]) -> None:
        """Add the rows of entries that are already in their day's file."""
        if not self._path.exists() or not self._path.stat().st_size:
            # The plugin rebuilds only an empty index, so a lone new row would hide every older entry from it.
            self.rebuild()
            return
        self._append(b"".join(map(_as_line, rows)))
        if self._row_count > self._limit * 1.25:  # With some slack, or each write would rewrite the file.
            lines = self._path.read_bytes().splitlines(keepends=True)
            self._replace(lines[-self._limit :])

    def rebuild(self) -> None:
        """Make the file again from the day files."""
        self._replace([_as_line(row) for row in self._newest_rows(self._limit)])

    def _append(self, lines: bytes) -> None:
        with open_to_append(self._path, PRIVATE_FILE) as file:
            status = os.fstat(file.fileno())
            if status.st_ino != self._inode or status.st_size < self._size:
                self._row_count = self._size = 0
            file.seek(self._size)
            added_by_others = file.read()
            if added_by_others and not added_by_others.endswith(b"\n"):
                file.write(b"\n")
            file.write(lines)
            self._row_count += added_by_others.count(b"\n") + lines.count(b"\n")
            self._size = file.tell()
            self._inode = status.st_ino

    def _replace(self, lines: list[bytes]) -> None:
        data = b"".join(lines)
        replace_file(self._path, data, PRIVATE_FILE)
        self._row_count = len(lines)
        self._size = len(data)
        self._inode = self._path.stat().st_ino


class IndexFollower:
    """Reads what is added to the index, as `tail -f` does."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0
        self._overlap = b""
        """The last bytes that were read. If they are no longer in their place, the file was rewritten."""

    def new_dates(self) -> set[str] | None:
        """Return the dates of the rows added since the last call, or None if that can't be told."""
        is_first_look = self._offset == 0
        try:
            added = self._read_on()
        except OSError:
            self._offset, self._overlap = 0, b""
            return set() if is_first_look else None
        if added is None or (added and is_first_look):
            return None
        dates = _ROW_DATE.findall(added)
        if len(dates) != added.count(b"\n"):  # A row is torn, or isn't one that we know.
            return None
        return {text.decode() for text in dates}

    def _read_on(self) -> bytes | None:
        """Move to the file's end. Return the bytes that were added, or None if it was rewritten."""
        with open(self._path, "rb", buffering=0) as file:
            file.seek(self._offset - len(self._overlap))
            data = file.read()
            added = data.removeprefix(self._overlap) if data.startswith(self._overlap) else None
            if added is None:
                file.seek(0)
                data = file.read()
            self._offset = file.tell()
        self._overlap = data[-_OVERLAP_BYTES:]
        return added


def _as_line(row: Row) -> bytes:
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
