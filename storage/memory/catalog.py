"""Every note, current or outdated, kept at hand by a running server. Only a file that has changed is read again."""

import re
import threading
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.files.tree import Files
from inner_life.storage.files.watch import Watch
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.files import MemoryFiles, hidden_until, is_outdated
from inner_life.storage.memory.listing import current_notes_in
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


class _Shelf:
    """Notes in order. Their texts are joined, since one long text is much quicker to search than many short."""

    def __init__(self, entries: Sequence[_Entry] = ()) -> None:
        self.notes = [entry.filed for entry in entries]
        self._text = "".join(f"{entry.folded}\n" for entry in entries)
        self._ends = list(accumulate(len(entry.folded) + 1 for entry in entries))

    def places_of(self, word: str) -> set[int]:
        """Return the places in `notes` of those that hold the word."""
        return {bisect_right(self._ends, match.start()) for match in re.finditer(re.escape(word), self._text)}


class NoteCatalog:
    def __init__(self, files: MemoryFiles, clock: Clock) -> None:
        self._files = files
        self._clock = clock
        self._watch = Watch(MemorySource(files, clock))
        self._lock = threading.Lock()
        self._day = clock.today()
        self._by_unit: dict[str, _File] = {}
        self._current = self._outdated = _Shelf()

    def notes(self, words: str = "", *, outdated: bool = False) -> list[FiledNote]:
        """Return the current notes, newest first, or the outdated ones, last replaced first.

        With `words`, return only those that hold every one, whatever its ending.
        """
        with self._lock:
            self._bring_up_to_date(rescan=False)
            shelf = self._outdated if outdated else self._current
        places = [shelf.places_of(_without_ending(piece.text)) for piece in pieces(fold(words))]
        if not places:
            return list(shelf.notes)
        return [shelf.notes[place] for place in sorted(set.intersection(*places))]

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
        current = [entry for entry in latest_written_first if not entry.is_outdated]
        outdated = [entry for entry in latest_written_first if entry.is_outdated]
        current.sort(key=lambda entry: (entry.filed.day or date.min, entry.filed.file), reverse=True)
        outdated.sort(key=lambda entry: entry.filed.note.outdated_on or date.min, reverse=True)
        self._current, self._outdated = _Shelf(current), _Shelf(outdated)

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


def _without_ending(folded_word: str) -> str:
    """Return the part of a word that its other forms share, so that "working" finds "works"."""
    word, root = unify(folded_word), stem(folded_word)
    return root if word.startswith(root) else word


def _folded(filed: FiledNote) -> str:
    return unify(fold(" ".join((filed.note.text, filed.subject, *filed.note.marks.cues))))
