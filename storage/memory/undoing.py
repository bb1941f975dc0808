"""Makes an outdated note current again."""

from datetime import date
from pathlib import Path

from inner_life.storage.memory.changes import Change, OpenNote, apply
from inner_life.storage.memory.edits import Edit
from inner_life.storage.memory.files import LEARNT_FOLDER, MemoryFiles, holds_current_notes, is_within_folder, topic_of
from inner_life.storage.memory.keeper import Kept, receipt_for
from inner_life.storage.memory.marks import Marks
from inner_life.storage.memory.notes import Note, render_note
from inner_life.storage.memory.outdated import copy_to_outdated, subject_as_cues
from inner_life.storage.memory.subjects import identity_of
from inner_life.storage.problems import Problem, Refusal


def bring_back(files: MemoryFiles, today: date, ref: str, *, successor: str = "", heading: str) -> Kept:
    """Make the outdated note with this ref current again.

    It takes the place of the note whose ref is `successor`, which becomes outdated in its turn. With no successor, it
    returns to the file that it was taken from, under `heading` if that file's last section is on another subject.
    """

    def restore(change: Change) -> Kept:
        old = change.find(ref)
        if not old.is_outdated:
            raise Refusal(Problem("note_not_outdated"), kind="conflict")
        if successor:
            return _swap(change, old.note, change.find(successor))
        return _put_back(change, old, heading)

    def remove_outdated_copy(change: Change) -> None:
        old = change.find(ref)
        old.file.remove(old.note)

    # In two steps, since each file both gains and loses a note: a crash between them leaves a copy, and loses nothing.
    kept = apply(files, today, restore)
    apply(files, today, remove_outdated_copy)
    return kept


def _swap(change: Change, old: Note, current: OpenNote) -> Kept:
    marks = _as_current(old.marks, subject_as_cues(current))
    note = current.file.replace(current.note, old.text, marks)
    copy_to_outdated(change, current, replaced_by=identity_of(note.key, current.subject))
    return receipt_for(change, current.file, note)._replace(replaced=current.note)


def _put_back(change: Change, old: OpenNote, heading: str) -> Kept:
    file = change.open(_home_of(change, old))
    topic = topic_of(change.files.name_of(file.path))
    last_cue = old.note.marks.cues[-1] if old.note.marks.cues else ""
    is_learnt = is_within_folder(old.file_name, LEARNT_FOLDER)
    if last_cue and (is_learnt or file.end_of_section(last_cue) is not None):
        file.add_under(last_cue, render_note(old.note.text, _as_current(old.note.marks, [topic, last_cue])))
    else:
        item = render_note(old.note.text, _as_current(old.note.marks, [topic]))
        file.append_apart(item, title="", heading=heading, today=change.today)
    return receipt_for(change, file, _last_in_its_words(file, old.note))


def _home_of(change: Change, old: OpenNote) -> Path:
    """Return the file that the note was taken from, or else one that is as private."""
    unit = old.note.marks.taken_from
    for path, _ in change.files.files_of(unit) if unit else ():
        if holds_current_notes(change.files.name_of(path)):
            return Path(path)
    if is_within_folder(old.file_name, LEARNT_FOLDER):
        return change.files.of_subject(old.note.marks.cues[-1] if old.note.marks.cues else "")
    return change.files.lasting()


def _as_current(marks: Marks, subject: list[str]) -> Marks:
    """Return the marks without those that were added when the note was set aside."""
    cues = tuple(cue for cue in marks.cues if cue.casefold() not in map(str.casefold, subject))
    return marks._replace(cues=cues, replaced_by="", taken_from="")


def _last_in_its_words(file: Edit, old: Note) -> Note:
    for note in reversed(file.notes()):
        if note.key == old.key:
            return note
    raise file.swallowed()
