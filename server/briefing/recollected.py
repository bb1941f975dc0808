"""The notes that have come to a conversation's mind, so that it hears when one is replaced or forgotten.

Those of `MEMORY.md` are left to that part. The digests give each note's unit and day, by its key.
"""

from collections import Counter
from collections.abc import Iterable

from inner_life.server.briefing.part import Digests, short_digest
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr
from inner_life.storage.memory.files import LASTING_UNIT
from inner_life.storage.persona.sections import DAILY

_FILES = "files"
"""The one mark that is no note: the state of the files when we last looked."""
_MOST_KEPT = 40


def with_notes(request: BriefingRequest, heard: Digests, notes: Iterable[tuple[str, str, str]]) -> Digests:
    """Each is a key, a unit and a day."""
    digests = _notes(heard) | {key: f"{unit}@{day}" for key, unit, day in notes if unit != LASTING_UNIT}
    if not digests:
        return {}
    return dict(list(digests.items())[-_MOST_KEPT:]) | {_FILES: _state_of_files(request)}


def what_is_gone(request: BriefingRequest, heard: Digests) -> tuple[str, Digests]:
    """What to say, if anything, and the digests once that is said."""
    if not heard or heard.get(_FILES) == (state := _state_of_files(request)):
        return "", heard
    from inner_life.server.briefing.notes import what_became_of  # A quiet turn reads no note.

    memory, gone = request.character.memory, _gone(request, _notes(heard))
    replaced = memory.lately_replaced() if gone else set()
    lines = [
        what_became_of(DAILY.file, day, count, was_replaced=was_replaced, maybe_edited=True)
        for (day, was_replaced), count in Counter((day, key in replaced) for key, day in gone.items()).items()
    ]
    heading = tr("{heading}, changed", heading=f"# {tr('What came to mind')}")
    digests = {key: place for key, place in heard.items() if key not in gone} | {_FILES: state}
    return "\n".join([heading, "", *lines]) if lines else "", digests


def _gone(request: BriefingRequest, notes: Digests) -> dict[str, str]:
    """The day of each, by its key."""
    character, places = request.character, {key: place.split("@") for key, place in notes.items()}
    told_anyway = character.memory.daily_units(character.settings.daily_notes) if character.has("persona") else set()
    present = character.memory.keys_in({unit for unit, _ in places.values()} - told_anyway)
    missing = {key: day for key, (unit, day) in places.items() if unit in present and key not in present[unit]}
    moved = character.memory.keys_of_today() if missing else set()
    return {key: day for key, day in missing.items() if key not in moved}


def _notes(heard: Digests) -> Digests:
    return {key: place for key, place in heard.items() if key != _FILES}


def _state_of_files(request: BriefingRequest) -> str:
    return short_digest(repr(request.character.memory.signal()))
