"""Remembering, correcting and forgetting notes."""

from collections.abc import Sequence
from datetime import date, timedelta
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
from inner_life.storage.clock import Clock
from inner_life.storage.memory.keeper import Kept, NewNote
from inner_life.storage.memory.notes import Note
from inner_life.storage.memory.yearly import Yearly
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line

_DAYS_AHEAD = {"tomorrow": 1, "明天": 1, "后天": 2}


class NoteRequest(NamedTuple):
    """A note as a model or a person gives it, with its dates still in words."""

    text: str
    lasting: bool | None = None
    """None leaves it to the marks, and to the place of a note that it corrects."""
    pin: bool | None = None
    """None keeps the pin of a note that it corrects."""
    due: str = ""
    yearly: str = ""
    cues: Sequence[str] = ()


class RememberedNote(NamedTuple):
    kept: Kept
    similar: list[SimilarText]
    """Current notes that this one may have made untrue."""
    twins: list[SimilarText]
    """Other notes in the same words as the one that was corrected. `recall` gave them all as one hit."""


class ForgottenNote(NamedTuple):
    """What was forgotten, and where else the same may still stand."""

    note: Note
    items_left: int
    """How many items stood under it in a list."""
    notes: list[SimilarText]
    events: list[SimilarText]
    diary_entries: list[SimilarText]
    messages: list[SimilarText]


@operation(needs="write memory")
def remember(caller: Caller, note: NoteRequest) -> RememberedNote:
    return _keep(caller, note, replaces="")


@operation(needs="write memory")
def correct(caller: Caller, ref: str, note: NoteRequest) -> RememberedNote:
    """Put `note` in the place of the one at `ref`, which is set aside as outdated. `recall` gives a note's ref."""
    return _keep(caller, note, replaces=ref)


@operation(needs="write memory")
def forget(caller: Caller, ref: str) -> ForgottenNote:
    """Erase the note at `ref` for good."""
    character = caller.character
    note, items_left = character.memory.forget(ref)
    clear_traces(character)
    return ForgottenNote(
        note,
        items_left,
        notes=similar_notes_even_if_outdated(caller, note.text),
        events=similar_in(caller, "life", note.text) if character.has_past() else [],
        diary_entries=similar_in(caller, "diary", note.text) if character.has("diary") else [],
        messages=similar_in(caller, "chat", note.text),
    )


def _keep(caller: Caller, note: NoteRequest, replaces: str) -> RememberedNote:
    new = NewNote(
        text=note.text,
        lasting=note.lasting,
        pin=note.pin,
        due=_read_due(note.due, caller.character.clock) if note.due else None,
        yearly=_read_yearly(note.yearly) if note.yearly else None,
        cues=tuple(note.cues),
        heading=tr("Other notes"),
    )
    kept = caller.character.memory.remember(new, replaces)
    similar = notes_it_may_correct(caller, " ".join((kept.note.text, *kept.note.marks.cues)), but=kept.ref)
    twins = []
    if (old := kept.replaced) and old.key != kept.note.key:
        twins = [each for each in similar_in(caller, "memory", old.text) if each.ref.id.startswith(old.key)]
    return RememberedNote(kept, similar, twins)


def _read_due(written: str, clock: Clock) -> date:
    if days := _DAYS_AHEAD.get(written.lower()):
        return clock.today() + timedelta(days=days)
    try:
        return clock.parse_day(written)
    except Refusal:
        raise Refusal(
            tr('due: "{text}" is not a date. Use YYYY-MM-DD or "tomorrow".', text=one_line(written, 40))
        ) from None


def _read_yearly(written: str) -> Yearly:
    yearly = Yearly.parse(written[:40])
    if not yearly:
        raise Refusal(
            tr('yearly: "{text}" is not a day of the year. Use MM-DD, or "lunar MM-DD".', text=one_line(written, 40))
        )
    return yearly
