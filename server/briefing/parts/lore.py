"""Lore: what always holds, with the persona, and what the user's words call up, with the news."""

from collections.abc import Sequence
from functools import cache

from inner_life.server.briefing.budget import cut_middle
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft, short_digest, with_problems
from inner_life.server.briefing.quoting import as_subsection, as_text
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr, tr_count
from inner_life.storage.lore.entry import Entry
from inner_life.storage.problems import Problem
from inner_life.storage.text import byte_size

STANDING_BYTES, CALLED_UP_BYTES = 60_000, 12_000
_GAP = "\n\n"
_WORTH_CUTTING = 300
_GIVEN, _OWED = "", "owed"


def _live_entries(request: BriefingRequest) -> list[Entry]:
    return [entry for entry in request.character.lore.entries([]) if entry.is_live]


def _problems(request: BriefingRequest) -> list[Problem]:
    problems: list[Problem] = []
    request.character.lore.entries(problems)
    return problems


def _standing_with_problems(request: BriefingRequest, heard: Digests) -> Draft:
    return with_problems(_standing(request, heard), _problems(request))


def _where(request: BriefingRequest) -> str:
    if request.character.has("memory") and request.caller.may("see memory"):
        return tr("recall finds all of your lore")
    lore = request.character.lore
    return tr("all of your lore is in {folder}/", folder=lore.boundary.name_of(lore.folder()))


def _standing(request: BriefingRequest, heard: Digests) -> Draft | None:
    entries = [entry for entry in _live_entries(request) if entry.is_standing]
    entries.sort(key=lambda entry: (not entry.portrait, -entry.priority))
    digests = {"text": short_digest(_GAP.join(entry.text for entry in entries))} if entries else {}
    if digests == heard:
        return None
    heading = "# " + tr("Your lore")
    if is_the_rest := bool(digests) and heard.get("text") == digests["text"]:
        entries = [entry for place, entry in enumerate(entries) if str(place) not in heard.get("given", "").split()]
    elif request.is_news:
        heading = tr("{heading}, changed", heading=heading)
    if not entries:
        return sentence_draft(heading + _GAP + tr("(Now empty.)"))
    texts, where = [as_subsection(entry.text) for entry in entries], _where(request)
    has_a_rival = cache(lambda: bool(_due(request, {})))

    def note(count: int) -> str:
        return tr_count(
            "[… {count} more entry is left out: {where} …]",
            "[… {count} more entries are left out: {where} …]",
            count,
            where=where,
        )

    def render(room: int) -> Shown:
        room = min(room, STANDING_BYTES) - byte_size(heading)
        if sum(map(_cost, texts)) > room:
            room -= _cost(note(len(texts)))
        chosen = _by_rank(entries, texts, room, where)
        # Authors give the highest priority to what should be read last.
        places = sorted(chosen, key=lambda place: (not entries[place].portrait, entries[place].priority))
        left_out = len(entries) - len(chosen)
        blocks = [heading, *(chosen[place] for place in places), *([note(left_out)] if left_out else [])]
        # What lost its room to lore that the message called up gets one more turn.
        is_owed = left_out and not is_the_rest and has_a_rival()
        given = {"given": " ".join(map(str, chosen))} if is_owed else {}
        return Shown(_GAP.join(blocks), digests | given, left_out)

    return Draft(render, in_items=True)


def _by_rank(entries: Sequence[Entry], texts: Sequence[str], room: int, where: str) -> dict[int, str]:
    """Whole entries, by their places. The first is cut if need be, and so is a portrait."""
    chosen: dict[int, str] = {}
    for place, (entry, text) in enumerate(zip(entries, texts, strict=True)):
        if _cost(text) > room >= _WORTH_CUTTING and (entry.portrait or not place):
            is_alone = entry.portrait or len(entries) == 1
            text = _within(entry, (room if is_alone else room // 2) - len(_GAP), where)
        if _cost(text) <= room:
            chosen[place] = text
            room -= _cost(text)
    return chosen


def _called_up(request: BriefingRequest, heard: Digests) -> Draft | None:
    if not (due := _due(request, heard)):
        return None
    heading, where = "# " + tr("Lore that has just come up"), _where(request)
    most = min(CALLED_UP_BYTES, request.budget * 2 // 3)

    def note(count: int) -> str:
        return tr_count(
            "[… {count} more entry follows next turn: {where} …]",
            "[… {count} more entries follow next turn: {where} …]",
            count,
            where=where,
        )

    frame = byte_size(heading) + _cost(note(len(due)))
    longest = most - frame - len(_GAP)
    texts = {name: _within(entry, longest, where) for name, entry in due.items()}
    owed = heard | dict.fromkeys(due, _OWED)

    def render(room: int) -> Shown:
        room, chosen = min(room, most) - frame, {}
        for name, text in texts.items():
            if _cost(text) <= room:
                chosen[name] = text
                room -= _cost(text)
        waiting = [note(len(due) - len(chosen))] if len(chosen) < len(due) else []
        text = _GAP.join([heading, *chosen.values(), *waiting]) if chosen else ""
        return Shown(text, owed | dict.fromkeys(chosen, _GIVEN))

    return Draft(render, in_items=True)


def _due(request: BriefingRequest, heard: Digests) -> dict[str, Entry]:
    """By their digests: what this message calls up, then what an earlier one did that didn't fit."""
    is_owing = _OWED in heard.values()
    if not (request.message or is_owing):
        return {}
    if not (entries := [entry for entry in _live_entries(request) if not entry.is_standing]):
        return {}
    from inner_life.storage.lore.matching import called_up  # Most characters have no lore.

    entries.sort(key=lambda entry: -entry.priority)
    due = called_up(entries, request.message) if request.message else []
    if is_owing:
        due += [entry for entry in entries if heard.get(short_digest(entry.text)) == _OWED]
    return {name: entry for entry in due if heard.get(name := short_digest(entry.text)) != _GIVEN}


def _within(entry: Entry, most: int, where: str) -> str:
    whole = as_subsection(entry.text)
    # A cut could leave a fence open.
    return whole if byte_size(whole) <= most else cut_middle(as_text(entry.text), most, lambda _: where)


def _cost(text: str) -> int:
    return byte_size(text) + len(_GAP)


PARTS = [
    Part("lore", _standing_with_problems, needs="see character", weight=4, toolset="persona", half="persona"),
    Part("called-up lore", _called_up, needs="see character", weight=4, toolset="persona"),
]
