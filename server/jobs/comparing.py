"""Chooses which notes `reconcile` puts side by side, and which of them it may retire. Pure."""

from collections.abc import Iterable
from datetime import date, timedelta

from inner_life.server.jobs.material import most_related_first, note_line
from inner_life.server.jobs.prompts import count_tokens
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.subjects import names

# Notes from an old import are not compared in one call with today's, or we couldn't tell which retired what.
_SPAN_OF_A_BATCH = timedelta(days=14)
_MOST_LOOSE_NOTES = 60


def line_with_ref(filed: FiledNote) -> str:
    return f"{filed.ref} {note_line(filed)}"


def tokens_of(notes: Iterable[FiledNote]) -> int:
    return sum(count_tokens(line_with_ref(filed)) + 1 for filed in notes)


def first_that_fit(notes: Iterable[FiledNote], tokens: int) -> list[FiledNote]:
    chosen = []
    for filed in notes:
        tokens -= tokens_of([filed])
        if tokens < 0:
            break
        chosen.append(filed)
    return chosen


def next_batch(new_notes: list[FiledNote], tokens: int) -> list[FiledNote]:
    """Return the oldest new note, and as many more from about that time as fit. They are given newest first."""
    oldest_first = new_notes[::-1]
    close_in_time = [filed for filed in oldest_first if day_of(filed) - day_of(oldest_first[0]) <= _SPAN_OF_A_BATCH]
    return first_that_fit(close_in_time, tokens) or oldest_first[:1]


def loosely_related(batch: list[FiledNote], others: Iterable[FiledNote]) -> list[FiledNote]:
    """Return notes of other subjects that the batch may still have made untrue, the likeliest first.

    "Laid off", under work, also ends "is the user's boss", under Graham. So none is ruled out, but those come first
    that name one of the batch's subjects, in their text or their cues, or whose subject it names.
    """
    text = " ".join(filed.note.text for filed in batch)
    subjects = {filed.subject for filed in batch if filed.subject}

    def is_linked(filed: FiledNote) -> bool:
        if filed.subject and names(text, filed.subject):
            return True
        its_words = " ".join([filed.note.text, *filed.note.marks.cues])
        return any(names(its_words, subject) for subject in subjects)

    return sorted(most_related_first(others, text), key=is_linked, reverse=True)[:_MOST_LOOSE_NOTES]


def may_retire(filed: FiledNote, witnesses: list[FiledNote]) -> bool:
    """Return whether one of `witnesses` can have made a note untrue: older talk never retires a newer note."""
    if filed.note.is_pinned:
        return False
    same_subject = [other for other in witnesses if other.subject == filed.subject]
    return any(day_of(other) >= day_of(filed) for other in same_subject or witnesses)


def successor_of(filed: FiledNote, witnesses: list[FiledNote]) -> FiledNote | None:
    """Return the note that most likely took this one's place.

    Only one of its own subject counts, since undoing the change sets the successor aside.
    """
    later = [other for other in witnesses if other.subject == filed.subject and day_of(other) >= day_of(filed)]
    return next(iter(most_related_first(later, filed.note.text)), None)


def day_of(filed: FiledNote) -> date:
    return filed.day or date.min
