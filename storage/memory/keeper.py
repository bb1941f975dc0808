"""Writes to memory: adds a note, corrects one, sets one aside, and stores a reflection (a summary of a month or year).

Notes are Markdown, in `MEMORY.md` (the *lasting* file), in a *daily* file for each day, and in files on a topic.

- A *ref* names one note. Its *key* is a digest of its words. Its *marks* are its pin, its dates, and its
  *cues*: extra words by which a search finds it.
- Its *subject* is its file's topic and the headings above it. The same words under another subject are another note,
  so its *identity* is a digest of both its key and its subject.
- A corrected note isn't deleted. It becomes *outdated*, and moves to `replaced-notes/`. Only `forgetting.py` deletes.
- A text is *withheld*, and never comes up unasked, if it holds something that the user asked us to forget.

The saving itself is left to `apply`. Each method gives it a function that edits the texts of a `Change`. It
holds the lock, and then saves all those files or none, in an order in which a crash loses no note.
"""

from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.files.workspace import any_case
from inner_life.storage.log import log_failure
from inner_life.storage.memory.changes import Change, OpenNote, apply
from inner_life.storage.memory.edits import Edit
from inner_life.storage.memory.files import (
    LASTING_NAME,
    REFLECTIONS_FOLDER,
    SOURCE,
    MemoryFiles,
    holds_current_notes,
    is_daily,
    topic_of,
    unit_of,
)
from inner_life.storage.memory.marks import Marks
from inner_life.storage.memory.new_note import NewNote, merged, text_and_marks
from inner_life.storage.memory.notes import Note, key_of, parse_notes, render_note
from inner_life.storage.memory.outdated import copy_to_outdated
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.subjects import Subject, as_heading, dates_agree, identity_of, subject_of, unnamed_in
from inner_life.storage.memory.withheld import Withheld, stop_withholding
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Ref


class Kept(NamedTuple):
    """The receipt for a note."""

    ref: Ref
    file: str
    """Within the persona's folder."""
    note: Note
    subject: Subject
    is_duplicate: bool = False
    """It was there already, and at most its marks have changed."""
    was_unpinned: bool = False
    replaced: Note | None = None
    """The old note, before the correction."""


class Keeper:
    """Makes the changes to one character's notes."""

    def __init__(self, files: MemoryFiles, clock: Clock) -> None:
        self._files = files
        self._clock = clock

    def remember(self, new: NewNote, replaces: str | None = None) -> Kept:
        """Keep a note. If `replaces` is the ref of a current note, that one becomes outdated."""

        def work(change: Change) -> Kept:
            if replaces is None:
                text, marks = text_and_marks(new, None, change.today)
                kept = _add(change, text, marks, new)
            else:
                kept = _correct(change, _find_current(change, replaces), new)
            stop_withholding(change, kept.note.key)  # The user has brought it up again.
            return kept

        return apply(self._files, self._clock.today(), work)

    def set_aside(self, ref: str, replaced_by: str = "") -> Note:
        """Make a note outdated, and return it. `replaced_by` is any successor's identity. Refuses a pinned note."""

        def work(change: Change) -> Note:
            old = _find_current(change, ref)
            if old.note.is_pinned:
                raise Refusal(Problem("note_is_pinned"), kind="forbidden")
            copy_to_outdated(change, old, replaced_by=replaced_by)
            old.file.remove(old.note)
            return old.note

        return apply(self._files, self._clock.today(), work)

    def reflect(self, period: Period, markdown: str) -> str:
        """Store the reflection on a month or a year, and return its file. An earlier one becomes outdated."""

        def work(change: Change) -> str:
            withheld = Withheld.read(self._files)
            if withheld.holds_any_note_of(markdown):  # It repeats forgotten text, so it would never be shown.
                raise Refusal(Problem("reflection_still_holds_it"))
            file = change.open(any_case(self._files.subfolder(REFLECTIONS_FOLDER), f"{period}.md"))
            for note in parse_notes(file.text):
                if note.text not in markdown and not withheld.holds(note.text):
                    copy_to_outdated(change, _open_note(change, file, note), day=period.last)
            file.text = f"# {period}\n\n{markdown}\n"
            file.loses_words = True  # So that it is saved after the outdated copy.
            return self._files.shown(file.path)

        return apply(self._files, self._clock.today(), work)


def _correct(change: Change, old: OpenNote, new: NewNote) -> Kept:
    """Write a new note for an old one, and keep a copy of the old one as outdated if it said something else."""
    text, marks = text_and_marks(new, old.note, change.today)
    if new.lasting is None:
        new = new._replace(lasting=not is_daily(old.file_name))

    if _stays_in_place(change, old, marks, new):
        kept = _write_in_place(change, old, text, marks, new)
    else:
        old.file.remove(old.note)
        kept = _add(change, text, marks, new)

    is_the_same_fact = kept.note.key == old.note.key and kept.note.marks.dates() == old.note.marks.dates()
    if not is_the_same_fact:
        copy_to_outdated(change, old, replaced_by=identity_of(kept.note.key, kept.subject))
    return kept._replace(replaced=old.note, was_unpinned=old.note.is_pinned and not kept.note.is_pinned)


def _write_in_place(change: Change, old: OpenNote, text: str, marks: Marks, new: NewNote) -> Kept:
    """Write over the old note. If its subject has the new text already, remove the old note and merge the marks."""
    if _find_duplicate(change, old.file, text, marks, old.subject, other_than=old.note):
        old.file.remove(old.note)
        duplicate = _find_duplicate(change, old.file, text, marks, old.subject)  # The removal shifted the offsets.
        if not duplicate:  # It was nested under the old note, and without that has another subject.
            return _add(change, text, marks, new)
        return _merge(change, duplicate, marks, new)
    note = old.file.replace(old.note, text, _dated(change, marks, old.file.path))
    return receipt_for(change, old.file, note)


def _find_current(change: Change, ref: str) -> OpenNote:
    found = change.find(ref)
    if found.is_outdated:
        raise Refusal(Problem("note_already_replaced"), kind="conflict")
    return found


def _stays_in_place(change: Change, old: OpenNote, marks: Marks, new: NewNote) -> bool:
    """Return whether a correction takes the old note's place, and doesn't go where a new note would."""
    if old.file.path == _file_for(change, marks, new):
        return True
    if new.subject:  # It goes to that subject's file.
        return False
    if not holds_current_notes(old.file_name):  # It is in a reflection, whose text doesn't count as current notes.
        return False
    # Moving it would lose its heading, its file's topic or an inherited pin.
    is_pinned_by_a_heading = any(context.pinned for context in old.note.above)
    is_in_plain_daily_file = is_daily(old.file_name) and not topic_of(old.file_name)
    is_in_file_on_a_topic = old.file_name != LASTING_NAME and not is_in_plain_daily_file
    return bool(old.subject) or is_pinned_by_a_heading or is_in_file_on_a_topic


def _file_for(change: Change, marks: Marks, new: NewNote) -> Path:
    """Return the file in which a new note belongs."""
    if new.subject:
        return change.files.of_subject(new.subject)
    if new.lasting or marks.are_lasting:
        return change.files.lasting()
    return change.files.of_day(change.today)


def _add(change: Change, text: str, marks: Marks, new: NewNote) -> Kept:
    """Add a note to the end of its file, unless that file or `MEMORY.md` has it already."""
    file = change.open(_file_for(change, marks, new))
    heading = as_heading(new.subject)
    duplicate = _find_duplicate(change, file, text, marks, (heading,) if heading else ())
    if not duplicate and file.path != change.files.lasting():
        duplicate = _find_lasting_duplicate(change, text, marks, heading)
    if duplicate:
        return _merge(change, duplicate, marks, new)

    earliest_start = 0 if heading else len(file.text)  # Its section may lie anywhere in the file.
    item = render_note(text, _dated(change, marks, file.path))
    if heading:
        file.add_under(heading, item)
    else:
        title = "" if file.path == change.files.lasting() else str(change.today)
        file.append_apart(item, title=title, heading=new.neutral_heading, today=change.today)

    # Read it back, since a code block that was left open could have swallowed it.
    added = [note for note in file.notes() if note.key == key_of(text) and note.span.start >= earliest_start]
    if not added:
        raise file.swallowed()
    return receipt_for(change, file, added[-1])


def _find_duplicate(
    change: Change, file: Edit, text: str, marks: Marks, subject: Subject, other_than: Note | None = None
) -> OpenNote | None:
    """Return the file's note that has the same words, the same subject and no conflicting date, if there is one."""
    key = key_of(text)
    for note in file.notes():
        if note.key != key or note == other_than or note.is_heading or note.is_outdated:
            continue
        found = _open_note(change, file, note)
        # "Noor rows" says the same under the heading "Noor" as under none, so a subject that the text names is ignored.
        has_the_same_subject = unnamed_in(text, found.subject) == unnamed_in(text, subject)
        if has_the_same_subject and dates_agree(note.marks, marks):
            return found
    return None


def _find_lasting_duplicate(change: Change, text: str, marks: Marks, heading: str) -> OpenNote | None:
    """Return the same note in `MEMORY.md`, under that heading or under none."""
    try:
        lasting = change.open(change.files.lasting())
    except Refusal as refusal:  # The briefing reports the fault. It needn't stop a note that goes elsewhere.
        log_failure("Could not look for a duplicate in MEMORY.md", refusal)
        return None
    under_the_heading = _find_duplicate(change, lasting, text, marks, (heading,)) if heading else None
    return under_the_heading or _find_duplicate(change, lasting, text, marks, ())


def _merge(change: Change, duplicate: OpenNote, marks: Marks, new: NewNote) -> Kept:
    """Merge the new marks into a note that is there already."""
    note = duplicate.note
    all_marks = merged(note.marks, marks, new)
    if all_marks != note.marks:
        note = duplicate.file.replace(note, note.text, all_marks)
    was_unpinned = duplicate.note.is_pinned and not note.is_pinned
    return receipt_for(change, duplicate.file, note)._replace(is_duplicate=True, was_unpinned=was_unpinned)


def _dated(change: Change, marks: Marks, path: Path) -> Marks:
    """Return the marks with the day on which the note was learnt. In today's file, the file's name gives that."""
    if marks.noted or path == change.files.of_day(change.today):
        return marks
    return marks._replace(noted=change.today)


def _open_note(change: Change, file: Edit, note: Note) -> OpenNote:
    return OpenNote(note, file, change.files.name_of(file.path))


def receipt_for(change: Change, file: Edit, note: Note) -> Kept:
    """Return the receipt for a note that now stands in `file`."""
    name = change.files.name_of(file.path)
    return Kept(Ref(SOURCE, unit_of(name), note.id), change.files.shown(file.path), note, subject_of(note, name))
