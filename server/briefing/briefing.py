"""Composes one delivery from the parts.

A conversation's first delivery is its briefing, and later ones are its news. Both are made the same way: each part is
told what the conversation has heard of it, and drafts the rest. For a briefing, that is everything.
"""

from collections.abc import Callable, Collection
from functools import cache, partial

from inner_life.server.briefing.layout import Delivery, lay_out, room_left
from inner_life.server.briefing.part import Draft, Part, Shown
from inner_life.server.briefing.parts import PARTS
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.briefing.window import visible_window
from inner_life.server.language import tr
from inner_life.server.language.problems import explain
from inner_life.storage.log import log_failure
from inner_life.storage.state.deliveries import Heard

_GIVEN = "given"
"""A key of `Heard` that is no part: it lists the notes and events that any part has shown."""
_MOST_GIVEN = 6000
_WORTH_FILLING = 200
"""Bytes of spare room."""


class _PartFailed(Exception):
    def __init__(self, part: Part, error: Exception) -> None:
        self.part = part
        self.error = error


def compose(request: BriefingRequest, heard: Heard, *, only: Collection[str] = (), even_if_bare: bool) -> Delivery:
    """Return what a conversation that has `heard` this much should be told now. Nothing is recorded here.

    `only` names the parts to use, if not all. A delivery is bare if no part has anything worth saying by itself, as
    when there is only the time. It is then empty, unless `even_if_bare`.
    """
    request = request._replace(
        read_window=cache(partial(visible_window, request.caller)),
        read_notes=cache(request.character.memory.current_notes),
    )
    parts = [part for part in PARTS if _is_wanted(part, request) and (not only or part.name in only)]
    while True:
        try:
            return _compose_from(parts, request, heard, even_if_bare=even_if_bare)
        except _PartFailed as failure:
            # One broken part mustn't cost the whole delivery. Start again without it, and say that it is missing.
            name = failure.part.name
            log_failure(f"The briefing's part {name!r} failed", failure.error)
            notice = tr(
                'The part "{name}" of this briefing is missing. {cause}', name=name, cause=explain(failure.error)
            )
            request = request._replace(problems=(*request.problems, notice))
            parts.remove(failure.part)


def heard_after(heard: Heard, delivery: Delivery) -> Heard:
    """Return what a conversation has heard once it has read `delivery` too."""
    digests = {name: shown.digests for name, shown in delivery.shown.items()}
    given = _given_keys(heard, delivery.shown.values())
    return heard | digests | {_GIVEN: {"keys": " ".join(given[-_MOST_GIVEN:])}}


def _is_wanted(part: Part, request: BriefingRequest) -> bool:
    if not request.caller.may(part.needs) or part.name in request.host_loads:
        return False
    if part.toolset and not request.character.has(part.toolset):
        return False
    return request.half is None or part.half in (None, request.half)


def _compose_from(parts: list[Part], request: BriefingRequest, heard: Heard, *, even_if_bare: bool) -> Delivery:
    """Draft the parts in three rounds, and lay them out in their own order."""
    first_parts = [part for part in parts if not (part.drafts_last or part.fills_spare_room)]
    last_parts = [part for part in parts if part.drafts_last]
    fillers = [part for part in parts if part.fills_spare_room]

    # First, the parts that stand alone.
    first = _draft_each(first_parts, _knowing(request, heard, lambda: Delivery("", {})), heard)

    # Then those that report the first ones' problems, or avoid repeating what those will show.
    problems = (*request.problems, *(problem for draft in first.values() for problem in draft.problems))
    last_request = _knowing(request, heard, lambda: lay_out(_in_order(parts, first), request.budget))
    last = _draft_each(last_parts, last_request._replace(problems=problems), heard)
    drafts = _in_order(parts, first | last)
    without_filler = lay_out(drafts, request.budget)

    # Then the one that fills the room that is left.
    filler = _draft_each(fillers, _knowing(request, heard, lambda: without_filler), heard)
    room = room_left(without_filler, request.budget)
    delivery = without_filler
    if filler and room >= _WORTH_FILLING:
        fixed = {part: _fixed(draft, without_filler.shown[part.name]) for part, draft in drafts.items()}
        fixed |= {part: _fixed(draft, draft.render(room)) for part, draft in filler.items()}
        drafts = _in_order(parts, fixed)
        delivery = lay_out(drafts, request.budget)

    if even_if_bare or any(draft.speaks_alone for draft in drafts.values()):
        return delivery
    # Nothing is sent, but a part with no text has still brought its digests up to date.
    return Delivery("", {name: shown for name, shown in delivery.shown.items() if not shown.text})


def _knowing(request: BriefingRequest, heard: Heard, so_far: Callable[[], Delivery]) -> BriefingRequest:
    """Return the request, with `given` covering earlier turns and the delivery `so_far`.

    Laying that out takes time, so it is done only if a part asks.
    """
    return request._replace(given=cache(lambda: set(_given_keys(heard, so_far().shown.values()))))


def _fixed(draft: Draft, shown: Shown) -> Draft:
    """Return a draft that always renders as `shown`, so that laying it out again changes nothing."""
    return draft._replace(render=lambda room: shown)


def _draft_each(parts: list[Part], request: BriefingRequest, heard: Heard) -> dict[Part, Draft]:
    drafts = {}
    for part in parts:
        try:
            draft = part.draft(request, heard.get(part.name, {}))
        except _PartFailed:  # Another part failed, in the trial layout that this one asked for.
            raise
        except Exception as error:
            raise _PartFailed(part, error) from error
        if draft:
            drafts[part] = _blaming(part, draft)
    return drafts


def _blaming(part: Part, draft: Draft) -> Draft:
    """Return `draft`, changed so that a failure in rendering it names its part."""

    def render(room: int) -> Shown:
        try:
            return draft.render(room)
        except Exception as error:
            raise _PartFailed(part, error) from error

    return draft._replace(render=render) if draft.has_text else draft


def _in_order(parts: list[Part], drafts: dict[Part, Draft]) -> dict[Part, Draft]:
    """Return the drafts in the order of `parts`, without those that carry only problems."""
    return {part: drafts[part] for part in parts if part in drafts and drafts[part].has_text}


def _given_keys(heard: Heard, shown: Collection[Shown]) -> list[str]:
    """Return the keys of the notes and events given earlier, and then of those in `shown`, each once."""
    keys = heard.get(_GIVEN, {}).get("keys", "").split()
    for each in shown:
        keys += each.given
    return list(dict.fromkeys(keys))
