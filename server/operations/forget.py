"""Forgetting one note or one message, so that its matter doesn't come back. `erase.py` erases a text everywhere."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.operations import recall
from inner_life.server.operations.conversations import drop_forget_request
from inner_life.server.operations.operation import operation
from inner_life.server.operations.similar import (
    MOST_SIMILAR,
    SEARCH_FAILURES,
    similar_in,
    similar_messages,
    similar_notes_even_if_outdated,
)
from inner_life.server.operations.traces import clear_traces
from inner_life.storage.chats.editing import edit_message
from inner_life.storage.chats.forgetting import telling_terms
from inner_life.storage.chats.format import Message, parse
from inner_life.storage.chats.source import message_ref
from inner_life.storage.clock import date_in_name
from inner_life.storage.log import log_failure
from inner_life.storage.memory import forgetting
from inner_life.storage.memory.matter import Matter
from inner_life.storage.memory.periods import Period
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.relationship.erasing import erase_matter
from inner_life.storage.search.documents import Hit, Ref
from inner_life.storage.text import BLANK

_MOST_EVENTS = 50
_MOST_NOTES = 100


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


class _Mentions(NamedTuple):
    """Where else a matter stands."""

    messages: list[Hit]
    events: list[Hit]
    learnt_notes: list[Hit]
    """Those that were taken from the message that is being forgotten."""
    certain_texts: list[str]
    """The messages, events, reactions and learnt notes that must no longer come up."""
    similar_notes: set[str]


@operation(needs="write memory")
def forget(caller: Caller, ref: str) -> ForgottenText:
    """Erase the note or the message at `ref` for good, and keep whatever else holds it from coming up unasked."""
    character = caller.character
    files, today = character.memory.files, character.clock.today()
    message = _find_message(caller, ref)
    matter = Matter.of_text(message.message.text) if message else forgetting.find_matter(files, today, ref)
    drop_forget_request(caller, matter.text)
    mentions = _find_mentions(caller, matter, ref)

    # The text itself goes last. If anything before that fails, the same call can be made again.
    _erase_from_relationship(caller, matter, message or _find_origin(caller, matter))
    held_in, alike = mentions.certain_texts, mentions.similar_notes
    if message:
        erased = forgetting.withhold_matter(files, today, matter, held_in=held_in, alike=alike)
        edit_message(character.persona.boundary, message.path, message.message, BLANK)
    else:
        erased = forgetting.forget(files, today, ref, held_in=held_in, alike=alike)
    clear_traces(character)

    notes_left, diary_entries = _similar_notes_and_entries(caller, matter)
    notes = {hit.ref: hit for hit in (*mentions.learnt_notes, *notes_left)}
    return ForgottenText(
        matter.note.text,
        repeats=erased.repeats,
        items_left=erased.notes_under_it,
        reflections=erased.reflections,
        notes=list(notes.values()),
        events=mentions.events[:MOST_SIMILAR],
        diary_entries=diary_entries,
        messages=mentions.messages,
    )


def _find_mentions(caller: Caller, matter: Matter, ref: str) -> _Mentions:
    """Return where else the matter stands. A failed search is raised, since those places would go on coming up."""
    messages = _messages_that_hold(caller, matter, but=ref)
    events = similar_in(caller, "life", matter.text, _MOST_EVENTS) if caller.character.has_past() else []
    learnt_notes = _learnt_from(caller, ref)
    certain_texts = [
        *(hit.text for hit in (*messages, *learnt_notes)),
        *(event.text for event in events if matter.is_held_by(event.text)),
        *_reactions_that_hold(caller, matter, events),
    ]
    similar_notes = matter.held_among([hit.text for hit in similar_in(caller, "memory", matter.text, _MOST_NOTES)])
    return _Mentions(messages, events, learnt_notes, certain_texts, similar_notes)


def _similar_notes_and_entries(caller: Caller, matter: Matter) -> tuple[list[Hit], list[Hit]]:
    """Return the notes and the diary entries that are like the matter, now that it has gone."""
    try:
        notes = similar_notes_even_if_outdated(caller, matter.note.text)
        entries = similar_in(caller, "diary", matter.text) if caller.character.has("diary") else []
    except SEARCH_FAILURES as error:
        log_failure("Forgot, but could not look for similar texts", error)
        return [], []
    return notes, entries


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
    erase_matter(character.persona, matter.matcher_for_retellings(notes), same_talk)


def _messages_that_hold(caller: Caller, matter: Matter, but: str) -> list[Hit]:
    """Return the message that a note came from, and then the others that hold the matter."""
    origin = _read(caller, matter.note.marks.source) if matter.note.marks.source else None
    alike = similar_messages(caller, matter.text)
    holding = matter.held_among([hit.text for hit in alike])
    echoes = _echoes(caller, matter, matter.note.marks.source or but)
    found = [*([origin] if origin else []), *(hit for hit in alike if hit.text in holding), *echoes]
    return list({hit.ref: hit for hit in found if str(hit.ref) != but}.values())


def _echoes(caller: Caller, matter: Matter, written_ref: str) -> list[Hit]:
    """Return the character's reply to a message, if it takes up a word of the matter."""
    ref = Ref.parse(written_ref)
    found = caller.character.chat_source().find(ref) if ref else None
    if not found:
        return []
    path, message = found
    messages = parse(caller.character.persona.reader.text(path, []))
    replies = [after for before, after in pairwise(messages) if before == message and after.side == "character"]
    echoes = [reply for reply in replies if telling_terms(reply.text) & telling_terms(matter.text)]
    hits = (_read(caller, str(message_ref(path, reply))) for reply in echoes)
    return [hit for hit in hits if hit]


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
