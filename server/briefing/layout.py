"""Fits drafts into a budget. It knows nothing of any one part. Pure."""

from collections.abc import Mapping
from typing import NamedTuple

from inner_life.server.briefing.budget import Claim, share_out
from inner_life.server.briefing.part import Draft, Part, Shown
from inner_life.server.language import tr
from inner_life.storage.text import byte_size, first_bytes

_GAP = "\n\n"
_PRIORITY_FACTOR = 8


class Delivery(NamedTuple):
    text: str
    shown: dict[str, Shown]
    """By the name of each part that arrived."""


def lay_out(drafts: Mapping[Part, Draft], budget: int, *, has_tools: bool) -> Delivery:
    """Return the drafts as one text, in their order, within `budget` bytes."""
    whole = {part: draft.render(budget) for part, draft in drafts.items()}
    text = _joined(drafts, whole)
    if byte_size(text) <= budget:
        return Delivery(text, {part.name: shown for part, shown in whole.items()})

    cut = _shared_out(drafts, whole, budget)
    text = _joined(drafts, cut)
    if byte_size(text) > budget:  # It is too small even for the notes of its cuts.
        if has_tools:
            notice = "\n" + tr("[… cut: the budget is too small. Use persona_read and life_context …]")
        else:
            notice = "\n" + tr("[… cut: the budget is too small …]")
        text = first_bytes(text, budget - byte_size(notice)) + notice
    # Items that fell off the end don't count as heard, and come next time. A text would only be cut again.
    arrived = {part.name: shown for part, shown in cut.items() if shown.text in text or not drafts[part].in_items}
    return Delivery(text, arrived)


def room_left(delivery: Delivery, budget: int) -> int:
    """Return how many bytes one more part could take."""
    return budget - byte_size(delivery.text) - len(_GAP)


def _shared_out(drafts: Mapping[Part, Draft], whole: Mapping[Part, Shown], budget: int) -> dict[Part, Shown]:
    """Start each part at its smallest, and let it grow by its share of the room that is left."""
    shown = {part: min(whole[part], draft.render(0), key=_size) for part, draft in drafts.items()}
    room = budget - byte_size(_joined(drafts, shown))

    def grow(part: Part, extra: int) -> int:
        """Let the part take up to `extra` bytes more, and return how many it took."""
        before = _size(shown[part])
        allowed = before + extra
        larger = whole[part] if _size(whole[part]) <= allowed else drafts[part].render(allowed - len(_GAP))
        if _size(larger) <= allowed:
            shown[part] = larger
        return _size(shown[part]) - before

    def weight(part: Part) -> int:
        return part.weight * (_PRIORITY_FACTOR if drafts[part].has_priority else 1)

    # Lists go first, since they can seldom use a share to the byte. Texts then take up what the lists hand back.
    lists = sorted((part for part in drafts if drafts[part].in_items), key=weight)
    texts = [part for part in drafts if not drafts[part].in_items]
    claims = {part: Claim(_size(whole[part]) - _size(shown[part]), weight(part)) for part in drafts}
    for part in (*lists, *texts):
        room -= grow(part, share_out(room, claims)[part])
        del claims[part]
    for part in reversed(lists):
        room -= grow(part, max(room, 0))
    return shown


def _size(shown: Shown) -> int:
    return byte_size(shown.text) + len(_GAP) if shown.text else 0


def _joined(drafts: Mapping[Part, Draft], shown: Mapping[Part, Shown]) -> str:
    blocks = []
    heading = ""
    for part, draft in drafts.items():
        if draft.heading != heading:
            heading = draft.heading
            blocks.append(heading)
        blocks.append(shown[part].text)
    return _GAP.join(block for block in blocks if block)
