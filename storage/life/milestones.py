"""Finds the life-changing events of any number of years, without reading every day each time."""

import json
import re
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from inner_life.storage.clock import date_in_name
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.files.stamps import stamp_of
from inner_life.storage.life.day_file import MAX_FILE_BYTES
from inner_life.storage.life.events import LIFE_CHANGING, Event
from inner_life.storage.life.folders import Folder, LifeFolders
from inner_life.storage.life.window import past_events
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal

# Older days are checked when `.life/` changes, as it does with every write of ours, and at least this often.
_ALWAYS_CHECKED_DAYS = 100
_CHECK_ALL_SECONDS = 600
_MAY_BE_LIFE_CHANGING = rb'importance"\s*+:\s*+"?\s*+(?:[5-9]|\d\d)'


def most_important(events: Iterable[Event], most: int) -> list[Event]:
    """Choose up to `most` events, by importance and then by how recent they are. Return them oldest first."""
    ranked = sorted(events, key=lambda event: (event.importance, event.time), reverse=True)
    return sorted(ranked[:most], key=lambda event: event.time)


class _Memo(NamedTuple):
    """Which day folders are worth reading. It holds no text, and can be thrown away."""

    root: str
    """The stamp of `.life/` when every folder was last checked."""
    at: float
    """When that was."""
    stamps: dict[str, int]
    """A checksum of each folder's file's stamp."""
    promising: set[str]
    """The folders that may hold a life-changing event."""


class Milestones:
    def __init__(self, life: LifeFolders, memo_file: Path) -> None:
        self._life = life
        self._memo_file = memo_file
        self._memo: _Memo | None = None
        self._lock = threading.Lock()

    def life_changing(self, most: int) -> list[Event]:
        """Return the latest life-changing events that have happened, oldest first."""
        folders = self._promising_folders()
        found: list[Event] = []
        while folders and len(found) <= most:
            past = past_events(self._life.read([folders.pop()]), self._life.horizon())
            found += [event for event in past if event.importance == LIFE_CHANGING]
        return most_important(found, most)

    def _promising_folders(self) -> list[Folder]:
        with self._lock:
            old = self._memo or self._read_memo()
            memo = self._memo = self._brought_up_to_date(old)
            if memo != old:
                self._save_memo(memo)
        return sorted(Folder(day, name) for name in memo.promising if (day := date_in_name(name)))

    def _brought_up_to_date(self, old: _Memo) -> _Memo:
        memo = old._replace(stamps=dict(old.stamps), promising=set(old.promising))
        folders = self._life.latest(_ALWAYS_CHECKED_DAYS)
        root_stamp = repr(stamp_of(self._life.root))
        is_stale = root_stamp != old.root or abs(time.time() - old.at) > _CHECK_ALL_SECONDS
        if is_stale and len(folders) < self._life.count():
            folders = self._life.all()
            memo = memo._replace(root=root_stamp, at=time.time())
        for folder in folders:
            files = self._life.stamped_file_of(folder)
            checksum = crc32(repr([stamp for _, stamp in files]).encode())
            if memo.stamps.get(folder.name) == checksum:
                continue
            memo.stamps[folder.name] = checksum
            if any(self._is_promising(path) for path, _ in files):
                memo.promising.add(folder.name)
            else:
                memo.promising.discard(folder.name)
        return memo

    def _is_promising(self, path: str) -> bool:
        try:
            data = self._life.workspace.read_bytes(path, MAX_FILE_BYTES)
        except Refusal:  # `doctor` reports it.
            return False
        return bool(re.search(_MAY_BE_LIFE_CHANGING, data.lower()))

    def _read_memo(self) -> _Memo:
        """Return the saved memo, or an empty one if it is missing or damaged."""
        try:
            saved = json.loads(self._memo_file.read_bytes())
            return _Memo(saved["root"], float(saved["at"]), dict(saved["stamps"]), set(map(str, saved["promising"])))
        except (OSError, ValueError, TypeError, KeyError):
            return _Memo(root="", at=0.0, stamps={}, promising=set())

    def _save_memo(self, memo: _Memo) -> None:
        saved = memo._asdict() | {"promising": sorted(memo.promising)}
        try:
            make_folder(self._memo_file.parent, PRIVATE_FOLDER)
            replace_file(self._memo_file, json.dumps(saved).encode(), PRIVATE_FILE)
        except OSError as error:
            log_failure("Could not save the memo of milestones", error)
