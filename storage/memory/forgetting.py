"""Forgets a note: deletes it and its repeats, and withholds whatever else holds it."""

from collections.abc import Callable, Collection
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.log import log_failure
from inner_life.storage.memory.changes import Change, OpenNote, apply
from inner_life.storage.memory.files import (
    DREAMING_FOLDER,
    REFLECTIONS_FOLDER,
    MemoryFiles,
    is_daily,
    is_outdated,
    is_within_folder,
)
from inner_life.storage.memory.matter import Matter
from inner_life.storage.memory.notes import Note, parse_notes
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.withheld import withhold
from inner_life.storage.problems import Refusal


class _File(NamedTuple):
    path: Path
    name: str
    notes: list[Note]


class ErasedNote(NamedTuple):
    notes_under_it: int
    """How many notes stood under it. They stay."""
    repeats: int
    """How many other notes said the same, and went with it."""
    reflections: list[Period]
    """Those that hold it, and are withheld until they are rewritten."""


def find_matter(files: MemoryFiles, today: date, ref: str) -> Matter:
    """Return what the note with this ref is about, and change nothing."""
    found = Change(files, today).find(ref)
    return Matter(found.note, found.file_name)


def forget(
    files: MemoryFiles, today: date, ref: str, *, held_in: Collection[str] = (), alike: Collection[str] = ()
) -> ErasedNote:
    """Delete a note and its repeats, and withhold the reflections and daily notes that hold it.

    `held_in` are texts outside memory, such as messages, that are to be withheld too. `alike` are the texts in memory
    that a search found to be like it: a reflection with one of those is taken to hold it.
    """

    def work(change: Change) -> ErasedNote:
        target = change.find(ref)
        matter = Matter(target.note, target.file_name)
        notes_under_it = sum(each.span == target.note.span for note in target.file.notes() for each in note.above)
        target.file.remove(target.note)
        withhold(change, held_in)

        repeats = 0
        every_file = _read_every_file(files)
        for file in every_file:
            is_repeat = _test_for_repeats(matter, target, file.name)
            if not is_within_folder(file.name, REFLECTIONS_FOLDER) and any(map(is_repeat, file.notes)):
                repeats += _remove_all(change, file.path, is_repeat)
        reflections = _withhold_what_holds(change, matter, every_file, alike)
        return ErasedNote(notes_under_it, repeats, reflections)

    return apply(files, today, work)


def withhold_matter(
    files: MemoryFiles, today: date, matter: Matter, *, held_in: Collection[str] = (), alike: Collection[str] = ()
) -> ErasedNote:
    """Withhold all that `forget` would, for a matter that was erased elsewhere, such as a message. Deletes nothing."""

    def work(change: Change) -> ErasedNote:
        withhold(change, held_in)
        return ErasedNote(0, 0, _withhold_what_holds(change, matter, _read_every_file(files), alike))

    return apply(files, today, work)


def _withhold_what_holds(change: Change, matter: Matter, files: list[_File], alike: Collection[str]) -> list[Period]:
    """Withhold the reflections and the daily notes that hold the matter, and return those reflections' periods."""
    periods = []
    for path, name, notes in files:
        if is_within_folder(name, REFLECTIONS_FOLDER):
            still_there = (note for note in notes if note.id != matter.note.id)
            holding = [note.text for note in still_there if note.text in alike or matter.is_held_by(note.text)]
            withhold(change, holding)
            if holding and (period := Period.parse(path.stem)):
                periods.append(period)
        elif is_daily(name) or is_within_folder(name, DREAMING_FOLDER):
            withhold(change, (note.text for note in notes if matter.is_told_by(note, name)))
    return sorted(periods, key=Period.order)


def _read_every_file(files: MemoryFiles) -> list[_File]:
    """Return each file of notes. A sync service's copy may be merged back, so it counts as its original would."""
    names = {Path(path): files.name_of(path) for found in files.scan().values() for path, _ in found}
    names |= {copy: files.name_of(original) for copy, original in files.copies().items()}
    return [_File(path, name, parse_notes(files.persona.reader.text(path, []))) for path, name in names.items()]


def _test_for_repeats(matter: Matter, target: OpenNote, file_name: str) -> Callable[[Note], bool]:
    """Return the test of whether a note in the file of that name repeats the forgotten one."""

    def is_repeat(note: Note) -> bool:
        if note.is_heading:
            return False
        if is_outdated(file_name) or note.is_outdated:
            return matter.is_repeated_by_outdated(note)
        # Whoever forgets an outdated note means only that one. Its words may be current with another date.
        return not target.is_outdated and matter.is_repeated_by(note, file_name)

    return is_repeat


def _remove_all(change: Change, path: Path, is_repeat: Callable[[Note], bool]) -> int:
    """Remove the file's notes that pass the test, and return how many there were."""
    try:
        file = change.open(path)
    except Refusal as refusal:  # The receipt lists the repeat among the similar notes.
        log_failure("Could not forget a repeat in a file that can't be changed", refusal)
        return 0
    repeats = [note for note in file.notes() if is_repeat(note)]
    file.remove(*repeats)
    return len(repeats)
