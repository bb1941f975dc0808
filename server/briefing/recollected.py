"""The notes that have come to a conversation's mind, so that it hears when one is replaced or forgotten.

Those of `MEMORY.md` are left to that part. The digests give each note's unit and day, by its key.
"""

from collections.abc import Iterable
from typing import NamedTuple

from inner_life.server.briefing.gone import notice_of_gone, state_of_files, successors_of, units_told_anyway
from inner_life.server.briefing.part import Digests
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr
from inner_life.server.language.dates import iso
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.files import LASTING_UNIT

_FILES = "files"
"""The one digest that is no note: the state of the files when we last looked."""
_MOST_KEPT = 40


class RecalledNote(NamedTuple):
    key: str
    unit: str
    day: str
    """In ISO form, or empty."""


def record_recalled(request: BriefingRequest, heard: Digests, notes: Iterable[RecalledNote]) -> Digests:
    """Return the digests with these notes added."""
    kept = [*_notes_in(heard), *(note for note in notes if note.unit != LASTING_UNIT)]
    if not kept:
        return {}
    digests = {note.key: f"{note.unit}@{note.day}" for note in kept[-_MOST_KEPT:]}
    return digests | {_FILES: state_of_files(request)}


def record_successors(request: BriefingRequest, heard: Digests, successors: Iterable[FiledNote]) -> Digests:
    """Return the digests with these notes added, which the conversation was given in place of others."""
    recalled = [RecalledNote(filed.note.key, filed.unit, iso(filed.day)) for filed in successors]
    return heard | record_recalled(request, heard, recalled) if recalled else heard


def what_is_gone(request: BriefingRequest, heard: Digests) -> tuple[str, Digests]:
    """Return what to say of recalled notes that are gone, if any are, and the digests once that is said."""
    state = state_of_files(request)
    if heard.get(_FILES) == state:
        return "", heard
    gone = _gone(request, _notes_in(heard))
    gone_keys = {note.key for note in gone}
    digests = {key: value for key, value in heard.items() if key not in gone_keys} | {_FILES: state}
    if not gone:
        return "", digests

    successors = successors_of(request, gone_keys)
    notice = notice_of_gone(request, tr("What came to mind"), {note.key: note.day for note in gone}, successors)
    return notice, record_successors(request, digests, successors)


def _gone(request: BriefingRequest, notes: list[RecalledNote]) -> list[RecalledNote]:
    """Return the notes that are no longer in their files, but for those whose going the briefing tells anyway."""
    memory = request.character.memory
    units = {note.unit for note in notes} - units_told_anyway(request)
    present = memory.keys_in(units)
    missing = [note for note in notes if note.unit in units and note.key not in present.get(note.unit, ())]
    if not missing:
        return []
    # The words of a note that was replaced or forgotten may still stand elsewhere, about someone else.
    surely_gone = memory.lately_replaced() | memory.withheld().keys
    may_be_renamed = any(note.unit not in present and note.key not in surely_gone for note in missing)
    elsewhere = memory.keys_anywhere() if may_be_renamed else memory.keys_of_today()
    return [note for note in missing if note.key in surely_gone or note.key not in elsewhere]


def _notes_in(heard: Digests) -> list[RecalledNote]:
    return [RecalledNote(key, *value.split("@")) for key, value in heard.items() if key != _FILES]
