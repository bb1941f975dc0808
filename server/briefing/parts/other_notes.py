"""Notes beyond what `MEMORY.md` and the last daily notes show: every pin, and then whatever else there is room for."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice

from inner_life.server.briefing.gone import notice_of_gone, state_of_files, successors_of, with_subject_and_marks
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import labelled, tr, tr_count
from inner_life.server.language.dates import iso
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.persona.sections import MEMORY
from inner_life.storage.text import byte_size, first_bytes, one_line

_MOST_SPARE_BYTES = 24_000
_SHORTEST_LINE = 20
_LONGEST_SPARE_NOTE = 1200
# Besides these two, the digests give the day of each note that was shown, by its key and identity.
_FILES = "files"
"""The state of the files when we last looked."""
_MAY_OWE = "may owe"
"""Set while a pin may not have arrived yet."""


def _pins(request: BriefingRequest, heard: Digests) -> Draft | None:
    character = request.character
    if not (character.has("persona") or character.has("memory")):
        return None
    if request.is_news and _MAY_OWE not in heard and heard.get(_FILES) == state_of_files(request):
        return None
    notice, digests = _what_is_gone(request, heard)
    owed = _owed_pins(request)
    if not request.is_news and request.notes.pinned():
        digests[_MAY_OWE] = "yes"  # The briefing may have to cut some from MEMORY.md. The next turn sees to those.
    if not owed:
        return sentence_draft(notice, digests=digests, speaks_alone=bool(notice))

    lead = "\n\n".join(filter(None, (notice, f"# {tr('More pinned notes')}\n")))
    longest = request.budget // 2

    def render(room: int) -> Shown:
        chosen = _that_fit(owed, room - byte_size(lead + _more_pins(request, len(owed))), longest)
        waiting = len(owed) - len(chosen)
        text = lead + "".join(line for _, line in chosen) + _more_pins(request, waiting)
        # The other parts report what becomes of the notes in their own files.
        tracked = _tracked(filed for filed, _ in chosen if not _is_in_memory_md(filed))
        still_owed = {_MAY_OWE: "yes"} if waiting else {}
        keys = [filed.note.key for filed, _ in chosen]
        return Shown(text, digests | tracked | still_owed, is_cut=bool(waiting), given=keys)

    return Draft(render, in_items=True, has_priority=True)


def _owed_pins(request: BriefingRequest) -> list[FiledNote]:
    pins = [filed for filed in request.notes.pinned() if not _is_loaded_by_the_host(filed, request)]
    if not request.is_news and request.character.has("persona"):
        pins = [filed for filed in pins if not _is_in_memory_md(filed)]
    given = request.given() if pins else ()
    return [filed for filed in pins if filed.note.key not in given]


def _more_pins(request: BriefingRequest, count: int) -> str:
    if not count:
        return ""
    if request.route == "hook":
        return "\n" + tr_count("({count} more follows next turn.)", "({count} more follow next turn.)", count)
    return "\n" + tr_count("({count} more is in your notes.)", "({count} more are in your notes.)", count)


def _spare(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.route == "resource":
        return None
    if request.is_news:
        if not heard or heard.get(_FILES) == state_of_files(request):
            return None
        notice, digests = _what_is_gone(request, heard)
        return sentence_draft(notice, digests=digests, speaks_alone=bool(notice))

    lead = "# {}\n\n{}\n".format(
        tr("More that you remember"),
        tr("From your older notes, newest first. Where two differ, go by the newer. Use what fits."),
    )

    def render(room: int) -> Shown:
        room = min(room, _MOST_SPARE_BYTES) - byte_size(lead)
        candidates = islice(_not_yet_given(request), max(room, 0) // _SHORTEST_LINE)
        chosen = _that_fit(candidates, room, _LONGEST_SPARE_NOTE)
        if not chosen:
            return Shown("", {})
        keys = [filed.note.key for filed, _ in chosen]
        text = lead + "".join(line for _, line in chosen)
        return Shown(text, _tracked(filed for filed, _ in chosen) | {_FILES: state_of_files(request)}, given=keys)

    return Draft(render, in_items=True, speaks_alone=False)


def _not_yet_given(request: BriefingRequest) -> Iterator[FiledNote]:
    given, seen = request.given(), set()
    for filed in request.notes.newest_first():
        if filed.note.key in given or filed.identity in seen or _is_loaded_by_the_host(filed, request):
            continue
        seen.add(filed.identity)
        yield filed


def _is_loaded_by_the_host(filed: FiledNote, request: BriefingRequest) -> bool:
    return MEMORY.key in request.host_loads and _is_in_memory_md(filed)


def _is_in_memory_md(filed: FiledNote) -> bool:
    return filed.file.lower() == MEMORY.file.lower()


def _that_fit(notes: Iterable[FiledNote], room: int, longest: int) -> list[tuple[FiledNote, str]]:
    """Return the first notes, each with its line, up to the one that doesn't fit."""
    chosen = []
    for filed in notes:
        line = _line(filed, longest)
        room -= byte_size(line)
        if room < 0:
            break
        chosen.append((filed, line))
    return chosen


def _line(filed: FiledNote, longest: int) -> str:
    text = one_line(filed.note.text)
    if byte_size(text) > longest:
        text = first_bytes(text, longest) + "…"
    text = with_subject_and_marks(filed, text)
    return "\n- " + (labelled(filed.day, text) if filed.day else text)


def _tracked(notes: Iterable[FiledNote]) -> Digests:
    """Return each note's day, by its key and then its identity. Two people's notes may have the same words."""
    return {filed.note.key + filed.identity: iso(filed.day) for filed in notes}


def _what_is_gone(request: BriefingRequest, heard: Digests) -> tuple[str, Digests]:
    """Return a notice of the shown notes that were replaced or forgotten since, and the digests once it is given."""
    shown = {name: day for name, day in heard.items() if name not in (_FILES, _MAY_OWE)}
    gone = _gone_among(shown, request) if shown else []
    digests = {name: day for name, day in shown.items() if name not in gone} | {_FILES: state_of_files(request)}
    if not gone:
        return "", digests
    days = {name[:KEY_LENGTH]: shown[name] for name in gone}
    successors = successors_of(request, days)
    return notice_of_gone(request, tr("More that you remember"), days, successors), digests | _tracked(successors)


def _gone_among(shown: Digests, request: BriefingRequest) -> list[str]:
    """Return those of the tracked notes that have gone. One that only got another subject hasn't."""
    days = {request.clock.today(), *(date.fromisoformat(day) for day in shown.values() if day)}
    in_the_same_words = request.notes.with_keys({name[:KEY_LENGTH] for name in shown}, likely_days=days)
    unchanged = _tracked(in_the_same_words)
    moved = {filed.note.key for filed in in_the_same_words} - request.character.memory.lately_replaced()
    return [name for name in shown if name not in unchanged and name[:KEY_LENGTH] not in moved]


PARTS = [
    Part("pins", _pins, needs="see memory", weight=4, half="persona", drafts_last=True),
    Part("spare notes", _spare, needs="see memory", toolset="memory", half="persona", fills_spare_room=True),
]
