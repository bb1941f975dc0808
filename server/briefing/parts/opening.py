"""An imported card's opening: its scenario and greeting in the first conversation, and the scenario, dated, later."""

from datetime import date

from inner_life.server.briefing.part import Digests, Draft, Part, text_draft
from inner_life.server.briefing.quoting import as_text
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.storage.log import log_failure
from inner_life.storage.lore.opening import Opening, Openings, scenario_in
from inner_life.storage.problems import Refusal

_GAP = "\n\n"


def dated_setting(character: Character, setting: str) -> str:
    """Return `WORLD.md` for the narrator. If it holds a card's scenario, a line above it says when that was so."""
    try:
        opening = _openings(character).read(setting) if scenario_in(setting) else None
    except Refusal as refusal:  # The briefing reports it.
        log_failure("Could not date the scenario", refusal)
        return setting
    return _as_of(opening.day, character.clock.today()) + _GAP + setting if opening else setting


def note_opening_given(character: Character) -> None:
    """Record that a conversation was given the opening. After the first, none is given the greeting."""
    openings = _openings(character)
    opening = openings.read(world="")
    if opening and not opening.has_begun:
        openings.note_conversation(character.clock.today())


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    openings = _openings(request.character)
    if not openings.is_imported():
        return None
    world, _ = request.character.life.setting()
    opening = openings.read(world)
    if not opening:
        return None
    today = request.clock.today()
    is_first = _is_first_conversation(opening, request)
    if is_first and request.is_automatic:
        return None  # The story opens when the user comes.
    if heard and (is_first or opening.day == today):
        return None
    if is_first:
        lead = "# " + tr("How your story opens")
        text = _as_it_happens(opening, is_under_way=request.last_turn is not None)
    else:
        lead = "# " + tr("How your story opened") + _GAP + _as_of(opening.day, today)
        # What the owner has taken out of WORLD.md no longer holds.
        text = as_text(opening.scenario) if opening.scenario in world else ""
    how_to_read = tr("the scenario is in .life/WORLD.md")
    return text_draft(text, heard, lead=lead + _GAP, how_to_read=lambda _: how_to_read)


def _is_first_conversation(opening: Opening, request: BriefingRequest) -> bool:
    """A conversation that goes on past its first day counts as a later one, since the scenario is then in the past."""
    if not opening.has_begun:
        return True
    return bool(opening.greeting) and opening.day == request.clock.today() and request.last_visit is None


def _as_it_happens(opening: Opening, *, is_under_way: bool) -> str:
    blocks = []
    if opening.scenario:
        blocks += [tr("This is how things stand as this conversation begins:"), as_text(opening.scenario)]
    if opening.greeting and is_under_way:
        blocks += [
            tr("You opened this conversation with these words. Don't say them again:"),
            as_text(opening.greeting),
        ]
    elif opening.greeting:
        blocks += [tr("You have just said this. Go on from it, and don't say it again:"), as_text(opening.greeting)]
    return _GAP.join(blocks)


def _as_of(day: date, today: date) -> str:
    if day >= today:
        return tr("This scenario is how things stood on {day}, when the story opened.", day=day)
    return tr(
        'This scenario is how things stood on {day}, when the story opened. Its "today" and "yesterday" count from '
        "that day, and what has happened since overrides it.",
        day=day,
    )


def _openings(character: Character) -> Openings:
    return Openings(character.persona, character.life.root, character.clock)


PARTS = [Part("opening", _draft, needs="see memory", weight=3, toolset="memory")]
