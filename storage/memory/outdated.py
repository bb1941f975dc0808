"""Keeps notes that are no longer true in `replaced-notes/`, where only `recall` finds them."""

from datetime import date

from inner_life.storage.memory.changes import Change, OpenNote
from inner_life.storage.memory.files import LEARNT_FOLDER, file_day, is_within_folder, unit_of
from inner_life.storage.memory.marks import cues_that_fit, safe_cues
from inner_life.storage.memory.notes import render_note


def copy_to_outdated(change: Change, old: OpenNote, *, replaced_by: str = "", day: date | None = None) -> None:
    """Add a note to this month's outdated ones. Taking it out of its own file is left to the caller.

    `replaced_by` is the identity of its successor, if it has one. `day` dates a note whose file's name doesn't.
    """
    for_most_notes, for_learnt_notes = change.files.replaced_folders()
    folder = for_learnt_notes if is_within_folder(old.file_name, LEARNT_FOLDER) else for_most_notes
    file = change.open(folder / f"{change.today:%Y-%m}.md")
    marks = old.note.marks._replace(
        noted=old.note.day(day or file_day(old.file_name)),
        cues=cues_that_fit((*old.note.marks.cues, *subject_as_cues(old))),
        replaced_by=replaced_by,
        taken_from=unit_of(old.file_name),
    )
    if not any(note.key == old.note.key and str(note.marks) == str(marks) for note in file.notes()):
        file.add_under(f"replaced {change.today}", render_note(old.note.text, marks))


def subject_as_cues(old: OpenNote) -> list[str]:
    """Return the note's topic and headings, which may be all that says whom it is about.

    The text of another note above it is left behind, and so is a heading that a cue would spell differently:
    whoever forgot those later would miss the copy.
    """
    other_notes = {context.text.strip("*:： ") for context in old.note.above if not context.is_heading}
    return [part for part in old.subject if part not in other_notes and safe_cues([part]) == (part,)]
