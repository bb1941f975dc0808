"""A note that is to be kept, and the text and marks that it gets. Pure."""

import re
from datetime import date
from typing import NamedTuple

from inner_life.storage.memory.marks import (
    MOST_CUE_CHARACTERS,
    Marks,
    cues_that_fit,
    mark_as_text,
    safe_cues,
    split_marks,
)
from inner_life.storage.memory.notes import Note, key_of
from inner_life.storage.memory.yearly import Yearly
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import tidy

_TIME_IN_BRACKETS = r" \(\d\d?:\d\d\)$"


class NewNote(NamedTuple):
    text: str
    """Marks that are typed in it count too."""
    lasting: bool | None = None
    """True for `MEMORY.md`, and False for today's file. None leaves it to its marks, and to a note that it replaces."""
    pin: bool | None = None
    """None keeps the pin of a note that it replaces."""
    due: date | None = None
    due_time: str = ""
    """Such as "07:30". It is kept in the text."""
    yearly: Yearly | None = None
    first_year: str = ""
    """If `yearly` came with one, such as a year of birth. It is kept in the text."""
    clears_due: bool = False
    clears_yearly: bool = False
    """Without these two, it keeps the dates of a note that it replaces."""
    cues: tuple[str, ...] = ()
    subject: str = ""
    """For a note that was taken from a conversation: whom or what it is filed under."""
    noted: date | None = None
    """When it was learnt, if that wasn't today."""
    source: str = ""
    """The ref of the message that it came from."""
    neutral_heading: str = "Other notes"
    """In the character's language. It sets the note apart from a file's last section, if that is on another subject."""


def text_and_marks(new: NewNote, old: Note | None, today: date) -> tuple[str, Marks]:
    """Return the new note's text and marks, with those that it takes over from the `old` note that it replaces."""
    text = tidy(new.text)
    if "\n" not in text:
        text = text.removeprefix("- ").strip()
    text, typed = split_marks(text, given=Marks(due=new.due, yearly=new.yearly))
    if not text:
        raise Refusal(Problem("blank_text"))
    for detail in (new.first_year, new.due_time):
        if detail not in text:
            text += f" ({detail})"
    cues = safe_cues((*new.cues, *typed.cues))
    if cues_that_fit(cues) != cues:
        raise Refusal(Problem("too_many_cues", most=MOST_CUE_CHARACTERS))

    # A model may copy the old note's bracket along with its words.
    is_typed_date_its_own = typed.noted and typed.noted <= today and not (old and old.marks.noted == typed.noted)
    marks = Marks(
        noted=new.noted or (typed.noted if is_typed_date_its_own else None),
        pinned=_is_pinned(new, typed, old),
        due=typed.due,
        yearly=typed.yearly,
        cues=cues,
        source=new.source or typed.source,
    )
    return _with_old_marks(text, marks, new, old) if old else (text, marks)


def merged(old: Marks, marks: Marks, new: NewNote) -> Marks:
    """Return the marks of a stored note once the same words have come again with `marks`."""
    has_new_cues = not set(marks.cues) <= set(old.cues)
    return old._replace(
        pinned=(old.pinned or marks.pinned) if new.pin is None else new.pin,
        due=None if new.clears_due else marks.due or old.due,
        yearly=None if new.clears_yearly else marks.yearly or old.yearly,
        cues=cues_that_fit((*old.cues, *marks.cues)) if has_new_cues else old.cues,
    )


def _is_pinned(new: NewNote, typed: Marks, old: Note | None) -> bool:
    if new.pin is not None:
        return new.pin
    is_typed_pin = typed.pinned and not new.subject  # Nothing that is said in a conversation pins a note.
    return is_typed_pin or bool(old and old.marks.pinned)


def _with_old_marks(text: str, marks: Marks, new: NewNote, old: Note) -> tuple[str, Marks]:
    """Add the old note's dates, unless the call changes or clears them. The same words keep all their marks."""
    if key_of(text) == old.key:
        marks = marks._replace(cues=marks.cues or old.marks.cues, source=marks.source or old.marks.source)
    keeps_due = not (marks.due or new.clears_due)
    keeps_yearly = not (marks.yearly or new.clears_yearly)

    if keeps_due and old.marks.due:
        marks = marks._replace(due=old.marks.due)
        old_time = re.search(_TIME_IN_BRACKETS, old.text)
        if old_time and not re.search(r"(?i)\d(?::\d\d| ?[ap]m\b|点)", text):
            text += old_time[0]
    if keeps_yearly:
        marks = marks._replace(yearly=old.marks.yearly)
    for day in old.marks.other_dates:
        if keeps_yearly if isinstance(day, Yearly) else keeps_due:
            text += f" {mark_as_text(day)}"
    return text, marks
