"""What a conversation is told of notes that it was shown, and that have since been replaced or forgotten."""

from collections import Counter
from collections.abc import Collection, Mapping

from inner_life.server.briefing.part import short_digest
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr, tr_count
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.files import LASTING_UNIT
from inner_life.storage.memory.subjects import names
from inner_life.storage.persona.sections import DAILY
from inner_life.storage.text import one_line

_MOST_SUCCESSORS = 5
_LONGEST_SUCCESSOR = 200


def state_of_files(request: BriefingRequest) -> str:
    """Return a digest that changes when a note may have gone from any file but `MEMORY.md` and today's."""
    return short_digest(repr(request.character.memory.signal()))


def notice_of_gone(request: BriefingRequest, title: str, days: Mapping[str, str], successors: list[FiledNote]) -> str:
    """Return the notice for a part with that title. `days` has the day of each note that has gone, by its key."""
    replaced = request.character.memory.lately_replaced()
    fates = Counter((day, key in replaced) for key, day in days.items())
    lines = [
        what_became_of(DAILY.file, day, count, was_replaced=was_replaced, maybe_edited=True)
        for (day, was_replaced), count in fates.items()
    ]
    heading = tr("{heading}, changed", heading=f"# {title}")
    return "\n".join([heading, "", *lines, *map(what_holds_now, successors)])


def successors_of(request: BriefingRequest, keys: Collection[str]) -> list[FiledNote]:
    """Return the notes that have taken the place of those with these keys, unless another part gives them."""
    replaced_by: dict[str, list[str]] = {}
    for old in request.character.memory.outdated_notes():  # All, since a conversation may be taken up after months.
        replaced_by.setdefault(old.note.marks.replaced_by, []).append(old.note.key)
    gone = set(keys)
    if all(gone.isdisjoint(earlier) for earlier in replaced_by.values()):
        return []
    found = [filed for filed in request.notes.newest_first() if _earlier_keys(filed, replaced_by) & gone]
    told_anyway, given = units_told_anyway(request), request.given()
    untold = [filed for filed in found if filed.unit not in told_anyway and filed.note.key not in given]
    return [filed for filed in untold if not filed.note.marks.pinned][:_MOST_SUCCESSORS]


def _earlier_keys(filed: FiledNote, replaced_by: Mapping[str, list[str]]) -> set[str]:
    """Return the keys of the notes that this one replaced, and of those that they had replaced in turn."""
    earlier: set[str] = set()
    waiting = list(replaced_by.get(filed.identity, []))
    while waiting:
        key = waiting.pop()
        if key not in earlier:
            earlier.add(key)
            waiting += replaced_by.get(filed.identity_with(key), [])
    return earlier


def units_told_anyway(request: BriefingRequest) -> set[str]:
    """Return the units of `MEMORY.md` and the last daily notes, whose own parts tell of each change."""
    character = request.character
    if not character.has("persona"):
        return set()
    return {LASTING_UNIT, *character.memory.daily_units(character.settings.daily_notes)}


def what_holds_now(successor: FiledNote) -> str:
    """Return a sentence with the words of a note that has replaced another."""
    text = one_line(successor.note.text, _LONGEST_SUCCESSOR)
    return tr("What holds now: {note}", note=with_subject_and_marks(successor, text))


def with_subject_and_marks(filed: FiledNote, text: str) -> str:
    """Return a note's text as it is given away from its file: after its subject, unless the text names that."""
    needs_its_subject = filed.subject and not names(text, filed.subject)
    subject = f"[{one_line(filed.subject, 60)}]" if needs_its_subject else ""
    return " ".join(filter(None, (subject, text, filed.note.marks.for_display().strip())))


def what_became_of(file: str, noted: str, count: int, *, was_replaced: bool, maybe_edited: bool) -> str:
    """Return a sentence on notes that have gone. It leaves out their text, which is no longer ours to repeat."""
    which = (
        tr_count("A note of {day}", "{count} notes of {day}", count, day=noted)
        if noted
        else tr_count("A note in {file}", "{count} notes in {file}", count, file=file)
    )
    if was_replaced:
        return tr_count(
            "{note} was replaced, and is no longer true.",
            "{note} were replaced, and are no longer true.",
            count,
            note=which,
        )
    if maybe_edited:
        return tr_count(
            "{note} was reworded, or else forgotten. Rely only on what stands now.",
            "{note} were reworded, or else forgotten. Rely only on what stands now.",
            count,
            note=which,
        )
    return tr_count(
        "{note} was forgotten. Don't rely on it, and don't bring it up.",
        "{note} were forgotten. Don't rely on them, and don't bring them up.",
        count,
        note=which,
    )
