"""Every note, current or outdated, kept at hand by a running server. Only a file that has changed is read again."""

import threading
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.files.tree import Files
from inner_life.storage.files.watch import Watch
from inner_life.storage.memory.current import FiledNote, current_notes_in
from inner_life.storage.memory.files import MemoryFiles, hidden_until, is_outdated
from inner_life.storage.memory.notes import parse_notes
from inner_life.storage.memory.source import MemorySource
from inner_life.storage.search.folding import fold, unify
from inner_life.storage.search.stems import stem
from inner_life.storage.search.tokens import pieces


class _Entry(NamedTuple):
    filed: FiledNote
    is_outdated: bool
    folded: str
    """Its text, subject and cues, as a search compares them."""


class _File(NamedTuple):
    stamps: Files
    entries: list[_Entry]


class NoteCatalog:
    def __init__(self, files: MemoryFiles, clock: Clock) -> None:
        self._files = files
        self._clock = clock
        self._watch = Watch(MemorySource(files, clock))
        self._lock = threading.Lock()
        self._day = clock.today()
        self._by_unit: dict[str, _File] = {}
        self._current: list[_Entry] = []
        self._outdated: list[_Entry] = []

    def notes(self, words: str = "", *, outdated: bool = False) -> list[FiledNote]:
        """Return the current notes, newest first, or the outdated ones, last replaced first.

        With `words`, return only those that hold every one, whatever its ending.
        """
        with self._lock:
            self._bring_up_to_date(rescan=False)
            entries = self._outdated if outdated else self._current
        for piece in pieces(fold(words)):
            word, root = unify(piece.text), stem(piece.text)
            wanted = root if word.startswith(root) else word  # "working" finds "works".
            entries = [entry for entry in entries if wanted in entry.folded]
        return [entry.filed for entry in entries]

    def look_again(self) -> None:
        """Find edits that were made by hand now, and not within the usual five seconds."""
        with self._lock:
            self._bring_up_to_date(rescan=True)

    def _bring_up_to_date(self, *, rescan: bool) -> None:
        if rescan:
            self._watch.everything(rescan=True)
        changes = self._watch.take_changes()
        today = self._clock.today()
        if today != self._day:  # A file that was dated ahead may now be read differently. Its unit starts with a date.
            earlier = str(min(today, self._day))
            changes = {unit: file.stamps for unit, file in self._by_unit.items() if unit >= earlier} | changes
            self._day = today
        if not changes:
            return
        for unit, stamps in changes.items():
            self._by_unit[unit] = _File(stamps, [entry for path, _ in stamps for entry in self._read(Path(path))])

        latest_written_first = [entry for file in self._by_unit.values() for entry in reversed(file.entries)]
        current = (entry for entry in latest_written_first if not entry.is_outdated)
        outdated = (entry for entry in latest_written_first if entry.is_outdated)
        self._current = sorted(current, key=lambda entry: (entry.filed.day or date.min, entry.filed.file), reverse=True)
        self._outdated = sorted(outdated, key=lambda entry: entry.filed.note.outdated_on or date.min, reverse=True)

    def _read(self, path: Path) -> list[_Entry]:
        name, file = self._files.name_of(path), self._files.shown(path)
        if (hidden_until(name) or self._day) > self._day:
            return []
        text = self._files.persona.reader.text(path, [])
        if is_outdated(name):
            dated = [(note, note.marks.noted) for note in parse_notes(text)]
        else:
            dated = current_notes_in(text, name, self._day)
        notes = (FiledNote.of(note, name, file, day) for note, day in dated)
        return [_Entry(filed, is_outdated(name), _folded(filed)) for filed in notes]


def _folded(filed: FiledNote) -> str:
    return unify(fold(" ".join((filed.note.text, filed.subject, *filed.note.marks.cues))))
