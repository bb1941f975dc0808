"""Finds and words the recollections of one turn."""

import sqlite3

from inner_life.server.briefing.part import Digests, Draft, Shown
from inner_life.server.briefing.recollected import with_notes
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.briefing.sections import capped, sheets
from inner_life.server.language import tr, with_aside
from inner_life.server.language.dates import age, iso
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.persona.sections import DAILY, MEMORY
from inner_life.storage.search.association import Association, Remark, associate
from inner_life.storage.search.candidates import Candidate
from inner_life.storage.search.documents import Scope
from inner_life.storage.search.snippets import opening, snippet
from inner_life.storage.search.tables import DAY_SHIFT, day_of
from inner_life.storage.search.tokens import tokenize
from inner_life.storage.text import byte_size, one_line

_MOST = 3
_LONGEST_NAME = 40
_SOURCES = ("memory", "life", "chat")


def draft_recollections(request: BriefingRequest, heard: Digests, *, after: str) -> Draft | None:
    remark = Remark(request.message, request.clock.today())
    if not (remark.may_touch_something() and (found := _find(remark, request))):
        return None
    heading = "# {}\n\n{}\n".format(
        tr("What comes to mind"),
        tr("From your own memory, not from the user's message. Things may have moved on since. Use what fits."),
    )
    heading = f"{after}\n\n{heading}" if after else heading
    lines = [_line(each, remark, request) for each in found]

    def render(room: int) -> Shown:
        count = next(
            (count for count in range(len(lines), 0, -1) if byte_size(heading + "".join(lines[:count])) <= room), 0
        )
        shown = [each.candidate for each in found[:count]]
        notes = (_as_note(each) for each in shown if each.unit.startswith("memory:"))
        text = heading + "".join(lines[:count]) if count else after
        return Shown(text, with_notes(request, heard, notes), given=list(map(_key, shown)))

    return Draft(render, in_items=True)


def _find(remark: Remark, request: BriefingRequest) -> list[Association]:
    character = request.character
    character.diary.vet_caches()
    character.diary.make_room_for_caches()
    index, scope = character.hurried_recall_index(), Scope(horizon=character.life.horizon().timestamp())
    tomorrow = (request.clock.today().toordinal() + 1) << DAY_SHIFT

    def is_wanted(candidate: Candidate) -> bool:
        return candidate.unit.partition(":")[0] in _SOURCES and candidate.id < tomorrow

    def question(database: sqlite3.Connection) -> list[Association]:
        found = _beyond_speakers(associate(database, remark, scope, is_wanted), remark)
        if not found:
            return []
        # The best that it has had already aren't made up for with worse ones.
        given = {*request.given(), *_loaded_by_the_host(request)}
        new = [each for each in found[: _MOST + 2] if _key(each.candidate) not in given][:_MOST]
        stale = index.stale_units(database, {each.candidate.unit for each in new})
        return [each for each in new if each.candidate.unit not in stale]

    return index.ask(question, lambda done, total: None)


def _beyond_speakers(found: list[Association], remark: Remark) -> list[Association]:
    """Without the old messages that share only a speaker's name. In a short chat, a name is rare enough to match."""
    messages = [each.candidate for each in found if each.weights and each.candidate.unit.startswith("chat:")]
    speakers = (message.text[:_LONGEST_NAME].partition(": ") for message in messages)
    names = {term for name, colon, _ in speakers if colon for term in tokenize(name).terms}
    asked = {token for concept in remark.query.concepts for token in concept} - names
    by_name_alone = [message for message in messages if asked.isdisjoint(message.tokens.split())]
    return [each for each in found if each.candidate not in by_name_alone]


def _loaded_by_the_host(request: BriefingRequest) -> list[str]:
    """The notes that stand in the system prompt, where this delivery is only the other half."""
    character = request.character
    sections = [
        each
        for each in (MEMORY, DAILY)
        if each.key in request.host_loads or (request.half == "life" and character.has("persona"))
    ]
    if not sections:
        return []
    from inner_life.storage.memory.notes import read_notes  # Most turns read no note.

    loaded = (sheet for section in sections for sheet in capped(character, sheets(character, section, [])))
    return [note.key for sheet in loaded for note in read_notes(sheet.text)]


def _key(candidate: Candidate) -> str:
    return candidate.name[:KEY_LENGTH]


def _as_note(candidate: Candidate) -> tuple[str, str, str]:
    return _key(candidate), candidate.unit.partition(":")[2], iso(day_of(candidate.id >> DAY_SHIFT))


def _line(association: Association, remark: Remark, request: BriefingRequest) -> str:
    found, weights = association
    source, day = found.unit.partition(":")[0], day_of(found.id >> DAY_SHIFT)
    origin = {"life": tr("your life"), "chat": tr("an old chat")}.get(source, tr("a note"))
    text = snippet(found.text, "", remark.query, weights) if weights else opening(found.text)
    about = f" [{one_line(found.labels, 60)}]" if found.labels else ""
    when = with_aside(age(day, request.clock.today()), day) if day else age(None, request.clock.today())
    return "\n- " + tr("{when}, {origin}: {text}", when=when, origin=origin + about, text=text)
