"""Remembering and correcting notes, and forgetting a note or a message."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.language import tr
from inner_life.server.operations import recall
from inner_life.server.operations.conversations import drop_forget_request
from inner_life.server.operations.learnt import record_as_learnt
from inner_life.server.operations.operation import operation
from inner_life.server.operations.similar import (
    MOST_SIMILAR,
    messages_holding,
    notes_it_may_correct,
    similar_in,
    similar_notes_even_if_outdated,
)
from inner_life.server.operations.traces import clear_traces
from inner_life.storage.chats.editing import edit_message
from inner_life.storage.chats.format import Message, parse
from inner_life.storage.chats.source import message_ref
from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.memory import forgetting, undoing
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.given_dates import means_no_date, read_due, read_yearly
from inner_life.storage.memory.keeper import Kept
from inner_life.storage.memory.matter import Matter
from inner_life.storage.memory.new_note import NewNote
from inner_life.storage.memory.notes import Note
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.yearly import year_in
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.relationship.erasing import erase_matter
from inner_life.storage.search.documents import Hit, Ref
from inner_life.storage.text import BLANK

_MOST_EVENTS = 50
_MOST_NOTES = 100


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


class ForgottenText(NamedTuple):
    """What was forgotten, and where else the same may still stand."""

    text: str
    repeats: int
    """How many other notes said the same, and went with it."""
    items_left: int
    """How many items stood under it in a list."""
    reflections: list[Period]
    """Those that are withheld until they are rewritten."""
    notes: list[Hit]
    events: list[Hit]
    diary_entries: list[Hit]
    messages: list[Hit]
    """These no longer come to mind."""


class _StoredMessage(NamedTuple):
    path: Path
    message: Message


@operation(needs="write memory")
def remember(caller: Caller, note: NoteRequest) -> RememberedNote:
    """Keep a note, unless the same is there already."""
    return _keep(caller, note, replaces="")


@operation(needs="write memory")
def correct(caller: Caller, ref: str, note: NoteRequest) -> RememberedNote:
    """Put `note` in the place of the one at `ref`, which is set aside as outdated. `recall` gives a note's ref."""
    return _keep(caller, note, replaces=ref)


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


@operation(needs="write memory")
def forget(caller: Caller, ref: str) -> ForgottenText:
    """Erase the note or the message at `ref` for good, and keep whatever else holds it from coming up unasked."""
    character = caller.character
    files, today = character.memory.files, character.clock.today()
    message = _find_message(caller, ref)
    matter = Matter.of_text(message.message.text) if message else forgetting.find_matter(files, today, ref)
    drop_forget_request(caller, matter.text)

    messages = _messages_that_hold(caller, matter, but=ref)
    events = similar_in(caller, "life", matter.text, _MOST_EVENTS) if character.has_past() else []
    learnt_from_it = _learnt_from(caller, ref) if message else []
    held_in = [
        *(hit.text for hit in (*messages, *learnt_from_it)),
        *(event.text for event in events if matter.is_held_by(event.text)),
        *_reactions_that_hold(caller, matter, events),
    ]
    alike = matter.held_among([hit.text for hit in similar_in(caller, "memory", matter.text, _MOST_NOTES)])

    # The text itself goes last. If anything before that fails, the same call can be made again.
    _erase_from_relationship(caller, matter, message or _find_origin(caller, matter))
    if message:
        forgotten = forgetting.withhold_matter(files, today, matter, held_in=held_in, alike=alike)
        edit_message(character.persona.boundary, message.path, message.message, BLANK)
    else:
        forgotten = forgetting.forget(files, today, ref, held_in=held_in, alike=alike)
    clear_traces(character)

    notes = {hit.ref: hit for hit in (*learnt_from_it, *similar_notes_even_if_outdated(caller, matter.note.text))}
    return ForgottenText(
        matter.note.text,
        repeats=forgotten.repeats,
        items_left=forgotten.notes_under_it,
        reflections=forgotten.reflections,
        notes=list(notes.values()),
        events=events[:MOST_SIMILAR],
        diary_entries=similar_in(caller, "diary", matter.text) if character.has("diary") else [],
        messages=messages,
    )


def _find_message(caller: Caller, written_ref: str) -> _StoredMessage | None:
    """Return the message that a ref names, or None if it is another kind of ref. Refuses one whose message is gone."""
    ref = Ref.parse(written_ref)
    source = caller.character.chat_source()
    if not ref or ref.source != source.name:
        return None
    found = source.find(ref)
    if not found or not _read(caller, written_ref):  # Only the index knows whether it is still hidden in the future.
        raise Refusal(Problem("message_is_gone"), kind="not_found")
    return _StoredMessage(*found)


def _find_origin(caller: Caller, matter: Matter) -> _StoredMessage | None:
    """Return the message that a note came from, if it is still there."""
    ref = Ref.parse(matter.note.marks.source)
    found = caller.character.chat_source().find(ref) if ref else None
    return _StoredMessage(*found) if found else None


def _erase_from_relationship(caller: Caller, matter: Matter, said_in: _StoredMessage | None) -> None:
    """Erase the matter from `us` and the gists. The gist of the talk in which it was said goes, whatever its words."""
    character = caller.character
    same_talk = []
    if said_in:
        messages = parse(character.persona.reader.text(said_in.path, []))
        same_talk = [str(message_ref(said_in.path, each)) for each in messages if each.chat == said_in.message.chat]
    notes = (filed.note.text for filed in character.memory.current_notes().newest_first())
    erase_matter(character.persona, matter.test_for_retellings(notes), same_talk)


def _messages_that_hold(caller: Caller, matter: Matter, but: str) -> list[Hit]:
    """Return the message that a note came from, and then the others that hold the matter."""
    origin = _read(caller, matter.note.marks.source) if matter.note.marks.source else None
    alike = messages_holding(caller, matter.text)
    holding = matter.held_among([hit.text for hit in alike])
    found = [*([origin] if origin else []), *(hit for hit in alike if hit.text in holding)]
    return list({hit.ref: hit for hit in found if str(hit.ref) != but}.values())


def _learnt_from(caller: Caller, message_ref: str) -> list[Hit]:
    notes = caller.character.memory.current_notes().newest_first()
    hits = (_read(caller, filed.ref) for filed in notes if filed.note.marks.source == message_ref)
    return [hit for hit in hits if hit]


def _read(caller: Caller, ref: str) -> Hit | None:
    """Return what `recall` has at that ref, or None if it has nothing there."""
    try:
        return recall.read(caller, ref).hit
    except Refusal:
        return None


def _reactions_that_hold(caller: Caller, matter: Matter, events: list[Hit]) -> list[str]:
    days = {day for event in events if (day := date_in_name(event.ref.unit))}
    of_those_days = (event for day in days for event in caller.character.life.events_between(day, day))
    reactions = (str(text) for event in of_those_days for text in event.react.values())
    return [text for text in reactions if matter.is_held_by(text)]


def _keep(caller: Caller, note: NoteRequest, replaces: str) -> RememberedNote:
    kept = caller.character.memory.keeper.remember(_with_dates_read(note, caller.character.clock), replaces)
    if note.source and not kept.is_duplicate and not replaces:
        record_as_learnt(caller.character, kept.note)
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
        new = new._replace(yearly=read_yearly(note.yearly), first_year=year_in(note.yearly))
    return new
