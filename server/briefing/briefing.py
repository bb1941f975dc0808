"""Composes one delivery, which is all that a conversation is told on one turn, from the parts.

A *part* is one piece, such as the soul, the recent events or the recollections. A conversation's first delivery is its
briefing, and later ones are its news. Both are made the same way: each part is told what the conversation has had of
it, and drafts the rest. For a briefing, that is everything. Three words say what a conversation has had:

- `shown` is what one part puts into this delivery.
- `heard` is the record of all earlier deliveries: for each part, digests of what it has shown.
- `given` lists single notes, events and messages, whichever part showed them, so that no other part repeats them.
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
"""Where `heard` keeps the keys of what was given. Every other name in it is a part's."""
_MOST_GIVEN_KEYS = 6000
_LEAST_BYTES_WORTH_FILLING = 200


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
        read_notes=request.read_notes or cache(request.character.memory.current_notes),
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
    after = dict(heard)
    for name, shown in delivery.shown.items():
        after[name] = shown.digests
    given = _given_keys(heard, delivery.shown.values())
    after[_GIVEN] = {"keys": " ".join(given[-_MOST_GIVEN_KEYS:])}
    return after


def _is_wanted(part: Part, request: BriefingRequest) -> bool:
    if not request.caller.may(part.needs) or part.name in request.host_loads:
        return False
    if part.toolset and not request.character.has(part.toolset):
        return False
    # A plugin may ask for the persona and the life apart, to put each half in its own place.
    return request.half is None or part.half in (None, request.half)


def _compose_from(parts: list[Part], request: BriefingRequest, heard: Heard, *, even_if_bare: bool) -> Delivery:
    """Draft the parts in three rounds, and lay them out in their own order."""
    first_parts = [part for part in parts if not (part.drafts_last or part.fills_spare_room)]
    last_parts = [part for part in parts if part.drafts_last]
    filling_parts = [part for part in parts if part.fills_spare_room]
    laid_out = partial(lay_out, budget=request.budget, has_tools=request.has_tools)

    # First, the parts that stand alone.
    first = _draft_each(first_parts, _with_given(request, heard, lambda: Delivery("", {})), heard)

    # Then those that depend on the first: they report their problems, or avoid repeating what they will show.
    # `successors` are new notes that a first part gives in place of corrected ones. A last part keeps track of them.
    problems = (*request.problems, *(problem for draft in first.values() for problem in draft.problems))
    successors = tuple(note for draft in first.values() for note in draft.successors)
    last_request = _with_given(request, heard, lambda: laid_out(_in_order(parts, first)))
    last = _draft_each(last_parts, last_request._replace(problems=problems, successors=successors), heard)
    drafts = _in_order(parts, first | last)
    without_fillers = laid_out(drafts)

    # Then those that fill the room that is left. They take nothing from the others, whose texts are frozen.
    fillers = _draft_each(filling_parts, _with_given(request, heard, lambda: without_fillers), heard)
    room = room_left(without_fillers, request.budget)
    delivery = without_fillers
    if fillers and room >= _LEAST_BYTES_WORTH_FILLING:
        frozen = {part: _frozen(draft, without_fillers.shown[part.name]) for part, draft in drafts.items()}
        frozen |= {part: _frozen(draft, draft.render(room)) for part, draft in fillers.items()}
        drafts = _in_order(parts, frozen)
        delivery = laid_out(drafts)

    if even_if_bare or any(draft.speaks_alone for draft in drafts.values()):
        return delivery
    # Nothing is sent, so no text may count as heard. A part that had no text keeps its new digests: they say only
    # that it has looked at its files, and needn't look again.
    return Delivery("", {name: shown for name, shown in delivery.shown.items() if not shown.text})


def _with_given(request: BriefingRequest, heard: Heard, so_far: Callable[[], Delivery]) -> BriefingRequest:
    """Return the request, with `given` covering earlier turns and the delivery `so_far`.

    Laying that out takes time, so it is done only if a part asks.
    """
    return request._replace(given=cache(lambda: set(_given_keys(heard, so_far().shown.values()))))


def _frozen(draft: Draft, shown: Shown) -> Draft:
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
            drafts[part] = _naming_part_on_failure(part, draft)
    return drafts


def _naming_part_on_failure(part: Part, draft: Draft) -> Draft:
    """Return `draft`, changed so that a failure in rendering it names its part."""

    def render(room: int) -> Shown:
        try:
            return draft.render(room)
        except Exception as error:
            raise _PartFailed(part, error) from error

    return draft if draft.has_only_problems else draft._replace(render=render)


def _in_order(parts: list[Part], drafts: dict[Part, Draft]) -> dict[Part, Draft]:
    """Return the drafts in the order of `parts`, without those that carry only problems."""
    return {part: drafts[part] for part in parts if part in drafts and not drafts[part].has_only_problems}


def _given_keys(heard: Heard, shown: Collection[Shown]) -> list[str]:
    """Return the keys of the notes and events given earlier, and then of those in `shown`, each once."""
    keys = heard.get(_GIVEN, {}).get("keys", "").split()
    for each in shown:
        keys += each.given
    return list(dict.fromkeys(keys))
