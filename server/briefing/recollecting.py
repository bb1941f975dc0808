"""Chooses and words the recollections of one turn."""

from datetime import date
from functools import cache

from inner_life.server.briefing.part import Digests, Draft, Shown
from inner_life.server.briefing.recollected import RecalledNote, record_recalled
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.briefing.sections import capped, sheets
from inner_life.server.language import tr, with_aside
from inner_life.server.language.dates import age, iso
from inner_life.storage.chats.source import unit_of
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.memory.notes import parse_notes
from inner_life.storage.persona.sections import DAILY, MEMORY
from inner_life.storage.search.association import Association, Rules, associate
from inner_life.storage.search.documents import CHARACTER, Hit, Scope
from inner_life.storage.search.remarks import Remark, is_about_shared_past, speaks_of_the_listener
from inner_life.storage.text import byte_size, one_line

_LONGEST_LABELS = 60
_SOURCES = {"memory", "life", "chat"}


def draft_recollections(request: BriefingRequest, remark: Remark, heard: Digests, *, after: str) -> Draft | None:
    """Return what the user's message brings to mind, below the text `after`, or None if it brings nothing."""
    found = _without_repeats(_associations(request, remark))
    if not found:
        return None
    title = tr("What comes to mind")
    caution = tr("From your own memory, not from the user's message. Things may have moved on since. Use what fits.")
    heading = f"# {title}\n\n{caution}\n"
    if after:
        heading = f"{after}\n\n{heading}"
    items = [_item(association, request) for association in found]

    def render(room: int) -> Shown:
        count = len(items)
        while count > 0 and byte_size(heading + "".join(items[:count])) > room:
            count -= 1
        text = heading + "".join(items[:count]) if count else after
        shown = [hit for each in found[:count] for hit in (each.hit, *each.follow_ups)]
        notes = [RecalledNote(_key(hit), hit.ref.unit, iso(hit.day)) for hit in shown if hit.ref.source == "memory"]
        return Shown(text, record_recalled(request, heard, notes), given=[_key(hit) for hit in shown])

    return Draft(render, in_items=True)


def _associations(request: BriefingRequest, remark: Remark) -> list[Association]:
    character, today = request.character, request.clock.today()
    is_about_us = is_about_shared_past(remark.query.typed)
    sources = _SOURCES if request.tells_of_life else _SOURCES - {"life"}
    withheld = character.memory.withheld()
    current = character.conversations.current(request.conversation) if request.conversation else None

    def is_allowed(hit: Hit) -> bool:
        if hit.ref.source not in sources or _is_of_a_day_to_come(hit, today) or withheld.holds(hit.text):
            return False
        if current and hit.conversation == current.id:  # The model has these messages already.
            return False
        return not (is_about_us and _is_about_its_own_life(hit))

    @cache
    def given() -> set[str]:
        return {*request.given(), *_loaded_by_the_host(request)}

    rules = Rules(
        is_allowed,
        is_new=lambda hit: _key(hit) not in given(),
        can_be_followed_up=lambda hit: hit.ref.source != "life",  # An event is over, and no later note overtakes it.
        own_names=" ".join(character.names_in("USER.md") + character.names_in("IDENTITY.md")),
        present_unit=unit_of(current.file.path) if current else None,
    )
    character.diary.vet_caches()
    character.diary.make_folder_for_caches()
    scope = Scope(horizon=character.life.horizon().timestamp())
    return associate(character.turn_index, remark, scope, rules)


def _is_of_a_day_to_come(hit: Hit, today: date) -> bool:
    """Return whether it tells of a day that hasn't come. A plan for that day, which is marked with it, doesn't."""
    return hit.day is not None and hit.day > today and hit.day not in hit.marked_days


def _is_about_its_own_life(hit: Hit) -> bool:
    """Return whether it is of the character's life away from the user: an event, or a line that tells of one."""
    return hit.ref.source == "life" or (hit.side == CHARACTER and not speaks_of_the_listener(hit.text))


def _without_repeats(associations: list[Association]) -> list[Association]:
    """Return the associations without the follow-ups that stand among them already."""
    shown = {each.hit.ref for each in associations}
    result = []
    for hit, follow_ups in associations:
        unshown = [each for each in follow_ups if each.ref not in shown]
        shown.update(each.ref for each in unshown)
        result.append(Association(hit, unshown))
    return result


def _loaded_by_the_host(request: BriefingRequest) -> list[str]:
    """Return the keys of the notes that stand in the host's system prompt, and so aren't among those that we gave."""
    character = request.character
    has_persona_half = request.half == "life" and character.has("persona")
    keys = []
    for section in (MEMORY, DAILY):
        if has_persona_half or section.key in request.host_loads:
            for sheet in capped(character, sheets(character, section, [])):
                keys += [note.key for note in parse_notes(sheet.text)]
    return keys


def _key(hit: Hit) -> str:
    return hit.ref.id[:KEY_LENGTH]


def _item(association: Association, request: BriefingRequest) -> str:
    text = f"\n- {_line(association.hit, request)}"
    for hit in association.follow_ups:
        text += "\n  - " + tr("Since then: {memory}", memory=_line(hit, request))
    return text


def _line(hit: Hit, request: BriefingRequest) -> str:
    when = age(hit.day, request.clock.today())
    if hit.day and request.tells_dates:
        when = with_aside(when, hit.day)
    origin = {"life": tr("your life"), "chat": tr("an old chat")}.get(hit.ref.source, tr("a note"))
    if hit.labels:
        origin += f" [{one_line(hit.labels, _LONGEST_LABELS)}]"
    return tr("{when}, {origin}: {text}", when=when, origin=origin, text=hit.snippet)
