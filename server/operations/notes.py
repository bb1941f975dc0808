"""Listing, remembering and correcting notes."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.language import tr
from inner_life.server.operations.learnt import record_as_learnt
from inner_life.server.operations.operation import operation
from inner_life.server.operations.similar import (
    SEARCH_FAILURES,
    notes_it_may_correct,
    similar_in,
)
from inner_life.storage.clock import Clock
from inner_life.storage.log import log_failure
from inner_life.storage.memory import undoing
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.given_dates import means_no_date, read_due, read_yearly
from inner_life.storage.memory.keeper import Kept
from inner_life.storage.memory.new_note import NewNote
from inner_life.storage.memory.notes import Note
from inner_life.storage.memory.yearly import year_in
from inner_life.storage.search.documents import Hit, Ref


class NoteRequest(NamedTuple):
    """A note as a model or a person gives it, with its dates still in words."""

    text: str
    lasting: bool | None = None
    """None leaves it to the marks, and to the place of a note that it corrects."""
    pin: bool | None = None
    """None keeps the pin of a note that it corrects."""
    due: str = ""
    yearly: str = ""
    """Left empty, each keeps the date of a note that it corrects. "none" clears that."""
    cues: Sequence[str] = ()
    subject: str = ""
    """For a note that is taken from a conversation: whom or what it is about. Such notes are kept out of git."""
    noted: date | None = None
    """The day of the message that it is taken from. "tomorrow" then counts from that day."""
    source: str = ""
    """The ref of that message."""


class RememberedNote(NamedTuple):
    kept: Kept
    similar: list[Hit]
    """Current notes that this one may have made untrue."""
    twins: list[Hit]
    """Other notes in the same words as the one that was corrected. `recall` gave them all as one hit."""


@operation(needs="write memory")
def remember(caller: Caller, note: NoteRequest) -> RememberedNote:
    """Keep a note, unless the same is there already."""
    return _keep(caller, note, replaces=None)


@operation(needs="write memory")
def correct(caller: Caller, ref: Ref | str, note: NoteRequest) -> RememberedNote:
    """Put `note` in the place of the one at `ref`, which becomes outdated. `list_notes` gives each note's ref."""
    return _keep(caller, note, replaces=str(ref))


@operation(needs="write memory")
def set_aside(caller: Caller, ref: str, successor: FiledNote | None = None) -> Note:
    """Make the note at `ref` outdated. `successor` is a stored note that says what holds now. Refuses a pinned note."""
    return caller.character.memory.keeper.set_aside(ref, successor.identity if successor else "")


@operation(needs="write memory")
def bring_back(caller: Caller, ref: str) -> Kept:
    """Make the outdated note at `ref` current again. The note that replaced it, if any, becomes outdated."""
    memory = caller.character.memory
    successors = {old.note.marks.replaced_by for old in memory.outdated_notes() if old.ref == ref}
    current = (each.ref for each in memory.current_notes().newest_first() if each.identity in successors)
    today = caller.character.clock.today()
    return undoing.bring_back(memory.files, today, ref, successor=next(current, ""), heading=tr("Other notes"))


def _keep(caller: Caller, note: NoteRequest, replaces: str | None) -> RememberedNote:
    kept = caller.character.memory.keeper.remember(_with_dates_read(note, caller.character.clock), replaces)
    if note.source and not kept.is_duplicate and replaces is None:
        record_as_learnt(caller.character, kept.note)
    try:
        similar = notes_it_may_correct(caller, " ".join((kept.note.text, *kept.note.marks.cues)), but=kept.ref)
        return RememberedNote(kept, similar, _twins(caller, kept))
    except SEARCH_FAILURES as error:  # Failing now would only make the model send the note again.
        log_failure("Saved, but could not look for similar notes", error)
        return RememberedNote(kept, similar=[], twins=[])


def _twins(caller: Caller, kept: Kept) -> list[Hit]:
    """Return the other notes in the same words as the one that was corrected."""
    old = kept.replaced
    if not old or old.key == kept.note.key:
        return []
    return [hit for hit in similar_in(caller, "memory", old.text) if hit.ref.id.startswith(old.key)]


def _with_dates_read(note: NoteRequest, clock: Clock) -> NewNote:
    new = NewNote(
        text=note.text,
        lasting=note.lasting,
        pin=note.pin,
        clears_due=means_no_date(note.due),
        clears_yearly=means_no_date(note.yearly),
        cues=tuple(note.cues),
        subject=note.subject,
        noted=note.noted,
        source=note.source,
        neutral_heading=tr("Other notes"),
    )
    if note.due and not new.clears_due:
        due = read_due(note.due, note.noted or clock.waking_day(), clock)
        new = new._replace(due=due.day, due_time=due.time)
    if note.yearly and not new.clears_yearly:
        new = new._replace(yearly=read_yearly(note.yearly), first_year=year_in(note.yearly))
    return new
