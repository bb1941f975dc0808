"""Lore: what always holds, with the persona, and what the user's words call up, with the news."""

from collections.abc import Sequence
from typing import NamedTuple

from inner_life.server.briefing.budget import Cut, find_cut
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft, short_digest, with_problems
from inner_life.server.briefing.quoting import as_subsection, as_text
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr, tr_count
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.problems import Problem
from inner_life.storage.text import byte_size, first_bytes

STANDING_BYTES, CALLED_UP_BYTES = 60_000, 12_000
_GAP = "\n\n"
_WORTH_CUTTING = 300
# What a conversation has heard of called-up lore is one of these for each entry, by the digest of its text.
_GIVEN, _OWED = "", "owed"


class _Owed(NamedTuple):
    """A standing entry, or a stretch of its escaped text, that a later turn is to bring."""

    place: int
    start: int
    stop: int

    def text_in(self, entries: Sequence[LoreEntry]) -> str:
        text = entries[self.place].text
        stretch = as_text(text)[self.start : self.stop]
        return as_subsection(text) if stretch == as_text(text) else stretch


def _draft_standing(request: BriefingRequest, heard: Digests) -> Draft:
    problems: list[Problem] = []
    entries = [entry for entry in request.character.lore.entries(problems) if entry.is_live and entry.is_standing]
    entries.sort(key=lambda entry: (not entry.portrait, -entry.priority))
    return with_problems(_standing(entries, request, heard), problems)


def _standing(entries: list[LoreEntry], request: BriefingRequest, heard: Digests) -> Draft | None:
    """Draft the entries for every briefing, which are given in order of rank.

    `heard` has a digest of them all, and lists what the budget left for later turns.
    """
    digests = {"text": short_digest(_GAP.join(entry.text for entry in entries))} if entries else {}
    heading = "# " + tr("Your lore")
    if heard.get("text") == digests.get("text"):
        owed = [_Owed(*map(int, each.split(":"))) for each in heard.get("owed", "").split()]
        return _continuation(entries, owed, digests, tr("{heading}, continued", heading=heading)) if owed else None
    if request.is_news:
        heading = tr("{heading}, changed", heading=heading)
    if not entries:
        return sentence_draft(heading + _GAP + tr("(Now empty.)"))
    return _beginning(entries, digests, heading, _where_to_find_all(request))


def _beginning(entries: list[LoreEntry], digests: Digests, heading: str, where: str) -> Draft:
    texts = [as_subsection(entry.text) for entry in entries]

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
        chosen = _fitting(entries, texts, room, where)
        # Authors give the highest priority to what should be read last.
        places = sorted(chosen, key=lambda place: (not entries[place].portrait, entries[place].priority))
        blocks = [heading, *(chosen[place].text for place in places)]
        left_out = len(entries) - len(chosen)
        if left_out:
            blocks.append(note(left_out))
        text = _GAP.join(blocks)
        owed = _left_for_later(entries, chosen, STANDING_BYTES - byte_size(text))
        return Shown(text, _owing(digests, owed), value=left_out)

    return Draft(render, in_items=True)


def _fitting(entries: Sequence[LoreEntry], texts: Sequence[str], room: int, where: str) -> dict[int, Cut]:
    """Return the texts that fit whole, by their places. The first is cut if need be, and so is a portrait."""
    chosen: dict[int, Cut] = {}
    for place, (entry, text) in enumerate(zip(entries, texts, strict=True)):
        shown = Cut(text, range(0))
        may_be_cut = entry.portrait or place == 0
        if may_be_cut and _cost(text) > room and room >= _WORTH_CUTTING:
            share = room if entry.portrait or len(entries) == 1 else room // 2
            shown = _within(entry, share - len(_GAP), where)
        if _cost(shown.text) <= room:
            chosen[place] = shown
            room -= _cost(shown.text)
    return chosen


def _left_for_later(entries: Sequence[LoreEntry], chosen: dict[int, Cut], room: int) -> list[_Owed]:
    """Return what later turns are to bring within `room`: the middle of each cut entry, and other entries whole."""
    owed = []
    for place, entry in enumerate(entries):
        if room < _WORTH_CUTTING:
            break
        if place in chosen and not chosen[place].missing:
            continue
        text = as_text(entry.text)
        missing = chosen[place].missing if place in chosen else range(len(text))
        rest = text[missing.start : missing.stop]
        if place in chosen:
            rest = first_bytes(rest, room - len(_GAP))
        if _cost(rest) <= room:
            owed.append(_Owed(place, missing.start, missing.start + len(rest)))
            room -= _cost(rest)
    return owed


def _continuation(entries: list[LoreEntry], owed: list[_Owed], digests: Digests, heading: str) -> Draft:
    def render(room: int) -> Shown:
        room -= byte_size(heading)
        blocks: list[str] = []
        still_owed = []
        for each in owed:
            text = each.text_in(entries)
            if _cost(text) > room and not blocks and room >= _WORTH_CUTTING:  # It needs more than one turn.
                text = first_bytes(as_text(entries[each.place].text)[each.start : each.stop], room - len(_GAP))
                still_owed.append(each._replace(start=each.start + len(text)))
            elif _cost(text) > room:
                still_owed.append(each)
                continue
            blocks.append(text)
            room -= _cost(text)
        return Shown(_GAP.join([heading, *blocks]) if blocks else "", _owing(digests, still_owed))

    return Draft(render, in_items=True)


def _owing(digests: Digests, owed: list[_Owed]) -> Digests:
    return digests | {"owed": " ".join(":".join(map(str, each)) for each in owed)} if owed else digests


def _draft_called_up(request: BriefingRequest, heard: Digests) -> Draft | None:
    due = _due(request, heard)
    if not due:
        return None
    heading = "# " + tr("Lore that has just come up")
    where = _where_to_find_all(request)
    most = min(CALLED_UP_BYTES, request.budget * 2 // 3)

    def note(count: int) -> str:
        return tr_count(
            "[… {count} more entry follows next turn: {where} …]",
            "[… {count} more entries follow next turn: {where} …]",
            count,
            where=where,
        )

    frame = byte_size(heading) + _cost(note(len(due)))
    texts = {key: _within(entry, most - frame - len(_GAP), where).text for key, entry in due.items()}
    owed = heard | dict.fromkeys(due, _OWED)

    def render(room: int) -> Shown:
        room = min(room, most) - frame
        chosen = {}
        for key, text in texts.items():
            if _cost(text) <= room:
                chosen[key] = text
                room -= _cost(text)
        blocks = [heading, *chosen.values()]
        if len(chosen) < len(due):
            blocks.append(note(len(due) - len(chosen)))
        return Shown(_GAP.join(blocks) if chosen else "", owed | dict.fromkeys(chosen, _GIVEN))

    return Draft(render, in_items=True)


def _due(request: BriefingRequest, heard: Digests) -> dict[str, LoreEntry]:
    """Return, by their digests, the entries that this message calls up, and then those still owed from earlier ones."""
    is_owing = _OWED in heard.values()
    if not request.message and not is_owing:
        return {}
    entries = [entry for entry in request.character.lore.entries([]) if entry.is_live and not entry.is_standing]
    entries.sort(key=lambda entry: -entry.priority)
    if not entries:
        return {}
    from inner_life.storage.lore.matching import called_up  # Most characters have no lore.

    due = called_up(entries, request.message) if request.message else []
    if is_owing:
        due += [entry for entry in entries if heard.get(short_digest(entry.text)) == _OWED]
    by_digest = {short_digest(entry.text): entry for entry in due}
    return {key: entry for key, entry in by_digest.items() if heard.get(key) != _GIVEN}


def _where_to_find_all(request: BriefingRequest) -> str:
    if not request.has_tools:
        return tr("there was no room")
    if request.character.has("memory") and request.caller.may("see memory"):
        return tr("recall finds all of your lore")
    lore = request.character.lore
    return tr("all of your lore is in {folder}/", folder=lore.boundary.name_of(lore.folder()))


def _within(entry: LoreEntry, most: int, where: str) -> Cut:
    """Return the entry's text, cut in the middle if it is over `most` bytes."""
    whole = as_subsection(entry.text)
    if byte_size(whole) <= most:
        return Cut(whole, range(0))
    return find_cut(as_text(entry.text), most, lambda _: where)  # All is escaped, as a cut could leave a fence open.


def _cost(text: str) -> int:
    return byte_size(text) + len(_GAP)


PARTS = [
    Part("lore", _draft_standing, needs="see character", weight=4, toolset="persona", half="persona"),
    Part("called-up lore", _draft_called_up, needs="see character", weight=4, toolset="persona"),
]
