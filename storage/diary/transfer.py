"""Copies and moves entries from one diary to another. Either can be repeated after a crash, and doubles nothing."""

import os
from collections import Counter
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from inner_life.storage.diary.diary import Diary
from inner_life.storage.diary.format import render_day
from inner_life.storage.diary.layout import INDEX_NAME, OWNER_NAME, SALT_NAME
from inner_life.storage.files.durable import LOCK_NAME, locked
from inner_life.storage.files.rewriting import remove_if_unchanged
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal
from inner_life.storage.search.erasing import discard_caches


def count_entries(diary: Diary) -> dict[date, int]:
    """Return the number of entries on each day. A day that can't be read is left out."""
    counts = {}
    for day in diary.day_files():
        try:
            if page := diary.page(day):
                counts[day] = len(page.entries)
        except Refusal as refusal:
            log_failure("Could not read a day of the diary", refusal)
    return counts


def copy_entries(source: Diary, target: Diary, counts: Mapping[date, int]) -> int:
    """Copy as many of each day's first entries as `counts` gives. Return how many the target didn't have."""
    copied = 0
    for day, count in counts.items():
        page = source.page(day)
        entries = page.entries[:count] if page else []
        present = target.page(day)
        missing = Counter(entries) - Counter(present.entries if present else [])
        if missing:
            target.add_file(day, render_day(day, entries).encode())
            copied += missing.total()
    if copied:
        target.rebuild_plugin_index()
    return copied


def move_days(source: Diary, target: Diary) -> None:
    """Move every day's file, byte for byte, and delete the rest of the source diary. Files that aren't ours stay."""
    with locked(source.root):
        for day, paths in source.day_files().items():
            for path in map(Path, paths):
                data = path.read_bytes()
                target.add_file(day, data)
                remove_if_unchanged(path, data, name=path.name)
        if problems := source.unlisted():
            raise Refusal(problems[0], kind="broken")
        target.rebuild_plugin_index()
        discard_caches(source.cache_folder)
        for name in (INDEX_NAME, SALT_NAME, OWNER_NAME):
            (source.root / name).unlink(missing_ok=True)
    (source.root / LOCK_NAME).unlink(missing_ok=True)
    for folder, _, _ in os.walk(source.root, topdown=False):
        if not os.listdir(folder):
            os.rmdir(folder)
