"""Remembering, correcting and forgetting notes."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.language import tr
from inner_life.server.operations.operation import operation
from inner_life.server.operations.similar import (
    SimilarText,
    notes_it_may_correct,
    similar_in,
    similar_notes_even_if_outdated,
)
from inner_life.server.operations.traces import clear_traces
from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.memory import forgetting, undoing
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.given_dates import means_no_date, read_due, read_yearly
from inner_life.storage.memory.keeper import Kept
from inner_life.storage.memory.matter import Matter
from inner_life.storage.memory.new_note import NewNote
from inner_life.storage.memory.notes import Note
from inner_life.storage.memory.periods import Period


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
    similar: list[SimilarText]
    """Current notes that this one may have made untrue."""
    twins: list[SimilarText]
    """Other notes in the same words as the one that was corrected. `recall` gave them all as one hit."""


class ForgottenNote(NamedTuple):
    """What was forgotten, and where else the same may still stand."""

    note: Note
    repeats: int
    """How many other notes said the same, and went with it."""
    items_left: int
    """How many items stood under it in a list."""
    reflections: list[Period]
    """Those that are withheld until they are rewritten."""
    notes: list[SimilarText]
    events: list[SimilarText]
    diary_entries: list[SimilarText]
    messages: list[SimilarText]
    """These no longer come to mind."""


@operation(needs="write memory")
def remember(caller: Caller, note: NoteRequest) -> RememberedNote:
    """Keep a note, unless the same is there already."""
    return _keep(caller, note, replaces="")


@operation(needs="write memory")
def correct(caller: Caller, ref: str, note: NoteRequest) -> RememberedNote:
    """Put `note` in the place of the one at `ref`, which is set aside as outdated. `recall` gives a note's ref."""
    return _keep(caller, note, replaces=ref)


@operation(needs="write memory")
def set_aside(caller: Caller, ref: str) -> Note:
    """Make the note at `ref` outdated, with nothing in its place. Refuses a pinned note."""
    return caller.character.memory.keeper.set_aside(ref)


@operation(needs="see memory")
def list_notes(caller: Caller, subject: str = "") -> list[FiledNote]:
    """Return the current notes, or those on one subject, newest first."""
    notes = caller.character.memory.current_notes()
    return notes.about(subject) if subject else list(notes.newest_first())


@operation(needs="see memory")
def list_replaced_by(caller: Caller, note: FiledNote) -> list[FiledNote]:
    """Return the outdated notes whose place this one took, the latest first."""
    return [old for old in caller.character.memory.outdated_notes() if old.note.marks.replaced_by == note.identity]


@operation(needs="write memory")
def bring_back(caller: Caller, ref: str) -> Kept:
    """Make the outdated note at `ref` current again. The note that replaced it, if any, becomes outdated."""
    memory = caller.character.memory
    successors = {old.note.marks.replaced_by for old in memory.outdated_notes() if old.ref == ref}
    current = (each.ref for each in memory.current_notes().newest_first() if each.identity in successors)
    today = caller.character.clock.today()
    return undoing.bring_back(memory.files, today, ref, successor=next(current, ""), heading=tr("Other notes"))


@operation(needs="write memory")
def forget(caller: Caller, ref: str) -> ForgottenNote:
    """Erase the note at `ref` and its repeats for good, and keep whatever else holds it from coming up unasked."""
    character = caller.character
    files, today = character.memory.files, character.clock.today()
    matter = forgetting.find_matter(files, today, ref)
    messages = similar_in(caller, "chat", matter.text)
    events = similar_in(caller, "life", matter.text) if character.has_past() else []
    held_in = [
        *(message.text for message in messages),
        *(event.text for event in events if matter.is_held_by(event.text)),
        *_reactions_that_hold(caller, matter, events),
    ]
    alike = {each.text for each in similar_in(caller, "memory", matter.text)}

    forgotten = forgetting.forget(files, today, ref, held_in=held_in, alike=alike)
    clear_traces(character)
    return ForgottenNote(
        matter.note,
        repeats=forgotten.repeats,
        items_left=forgotten.notes_under_it,
        reflections=forgotten.reflections,
        notes=similar_notes_even_if_outdated(caller, matter.note.text),
        events=events,
        diary_entries=similar_in(caller, "diary", matter.text) if character.has("diary") else [],
        messages=messages,
    )


def _reactions_that_hold(caller: Caller, matter: Matter, events: list[SimilarText]) -> list[str]:
    days = {day for event in events if (day := date_in_name(event.ref.unit))}
    of_those_days = (event for day in days for event in caller.character.life.events_between(day, day))
    reactions = (str(text) for event in of_those_days for text in event.react.values())
    return [text for text in reactions if matter.is_held_by(text)]


def _keep(caller: Caller, note: NoteRequest, replaces: str) -> RememberedNote:
    kept = caller.character.memory.keeper.remember(_with_dates_read(note, caller.character.clock), replaces)
    similar = notes_it_may_correct(caller, " ".join((kept.note.text, *kept.note.marks.cues)), but=kept.ref)
    twins = []
    old = kept.replaced
    if old and old.key != kept.note.key:
        twins = [each for each in similar_in(caller, "memory", old.text) if each.ref.id.startswith(old.key)]
    return RememberedNote(kept, similar, twins)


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
        heading=tr("Other notes"),
    )
    if note.due and not new.clears_due:
        due = read_due(note.due, note.noted or clock.waking_day(), clock)
        new = new._replace(due=due.day, due_time=due.time)
    if note.yearly and not new.clears_yearly:
        new = new._replace(yearly=read_yearly(note.yearly))
    return new
