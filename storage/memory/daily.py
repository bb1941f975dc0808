"""Finds the latest daily notes. The hook does this on every turn, so it lists two folders and opens no other file."""

import os
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.files.conflicts import copies_in, original_name
from inner_life.storage.files.stamps import StampedCache
from inner_life.storage.memory.files import DAILY_FOLDER, USUAL_DAILY_NAME, MemoryFiles, daily_day, is_markdown
from inner_life.storage.persona.sections import DAILY
from inner_life.storage.problems import Problem, Refusal


class _Listing(NamedTuple):
    notes: list[tuple[str, str]]
    """The ISO date and the name of each daily note in a folder, newest first."""
    possible_copies: list[str]
    """The names that a sync service might have made, and their originals."""


class DailyNotes:
    def __init__(self, files: MemoryFiles) -> None:
        self._files = files
        self._listings = StampedCache(self._list, most=4)

    def latest(self, days: int, today: date, problems: list[Problem]) -> list[Path]:
        """Return the files of the last few days that have any, up to today, oldest first."""
        top = self._files.persona.find(DAILY.name, problems)
        if not top:
            return []
        found: list[tuple[str, Path]] = []
        try:
            for folder in (top, self._files.subfolder(DAILY_FOLDER)):
                found += self._latest_in(folder, days, today, problems)
        except Refusal as refusal:
            problems.append(refusal.problem)
        latest_days = sorted({day for day, _ in found})[-days:]
        found.sort(key=lambda each: (each[0], each[1].name.lower(), each[1]))
        return [path for day, path in found if day in latest_days]

    def _latest_in(self, folder: Path, days: int, today: date, problems: list[Problem]) -> list[tuple[str, Path]]:
        listing = self._listings.get(folder)
        if not listing:
            return []
        copies = copies_in(folder, listing.possible_copies)
        problems += problems_of_copies(self._files, folder, copies)
        found = []
        seen: set[str] = set()
        for day, name in listing.notes:
            if day not in seen and len(seen) == days:
                break
            if day <= str(today) and name not in copies and not os.path.isdir(folder / name):
                seen.add(day)
                found.append((day, folder / name))
        return found

    def _list(self, folder: Path) -> _Listing:
        names = self._files.persona.reader.names_or_refuse(folder) if folder.is_dir() else []
        notes = []
        originals = {}
        for name in names:
            if USUAL_DAILY_NAME.fullmatch(name):
                notes.append((name.removesuffix(".md"), name))
                continue
            if day := daily_day(name):
                notes.append((str(day), name))
            if original := original_name(name):
                originals[name] = original
        of_interest = {name.lower() for name in (*originals, *originals.values())}
        possible_copies = [name for name in names if name.lower() in of_interest] if originals else []
        return _Listing(sorted(notes, reverse=True), possible_copies)


def problems_of_copies(files: MemoryFiles, folder: Path, copies: dict[str, str]) -> list[Problem]:
    return [
        Problem("conflict_copy", file=files.boundary.name_of(folder / name), original=original)
        for name, original in copies.items()
        if is_markdown(original)
    ]
