"""Telling a conversation what it should know: its briefing at first, and after that its news."""

import os
from collections.abc import Callable, Collection
from datetime import date
from typing import Literal, NamedTuple

from inner_life.server.briefing.briefing import compose, heard_after
from inner_life.server.briefing.budget import UNLIMITED, shrink_to
from inner_life.server.briefing.layout import Delivery
from inner_life.server.briefing.parts.life import ShownEvents, ShownSummary
from inner_life.server.briefing.parts.opening import note_opening_given
from inner_life.server.briefing.request import BriefingRequest, Half, Route
from inner_life.server.caller import Caller
from inner_life.server.operations.conversations import keep_message
from inner_life.server.operations.operation import operation
from inner_life.storage.clock import date_in_name
from inner_life.storage.life.events import Event
from inner_life.storage.state.deliveries import BRIEFED, Delivered, Heard

Loss = Literal["nothing", "last turn", "everything"]
"""How much of what we told it a host has dropped from a conversation's history."""
_LIFE_PARTS = ("summary", "events", "problems")


class Turn(NamedTuple):
    """One turn of a conversation, as far as the host has told us of it."""

    conversation: str
    budget: int
    message: str = ""
    """The user's own words."""
    turn_id: str = ""
    """The host's id for this turn, if it has one. The reply comes with the same."""
    is_automatic: bool = False
    """Whether a machine began the turn, as with a heartbeat."""
    route: Route = "hook"
    half: Half | None = None
    host_loads: Collection[str] = ()
    """The names of the parts that the host gives the model by itself."""
    afresh: bool = False
    """Whether the model has lost all that it was told."""
    loss: Loss | None = None
    """None for a host that never drops a turn."""
    forked_after_seconds: float | None = None
    """If the conversation begins as a copy of another: how long that one had been idle."""


class LifeNews(NamedTuple):
    text: str
    summary: str | None
    summary_day: date | None
    events: list[Event]
    waiting: int
    """How many more events didn't fit."""
    removed: str
    """A notice of the events that were taken out since they were told."""
    problems: list[str]


def new_conversation_id() -> str:
    return f"c-{os.urandom(5).hex()}"


@operation(needs="see character")
def take_turn(caller: Caller, turn: Turn) -> str:
    """Return the briefing for a conversation that hasn't had it or has lost it, else the news, else nothing.

    The user's message is stored first, if conversations are kept.
    """
    # A plugin that asks for each half sends the message twice.
    if turn.message and turn.half != "persona" and caller.may("be kept"):
        keep_message(caller, turn.conversation, turn.message, turn.turn_id)

    deliveries = caller.character.deliveries[caller.role]
    if turn.forked_after_seconds is not None:
        deliveries.fork(turn.conversation, turn.forked_after_seconds)
    elif turn.loss == "nothing":
        deliveries.save_before_turn(turn.conversation)
    elif turn.loss:
        deliveries.undo_last_turn(turn.conversation)

    def tell(delivered: Delivered) -> tuple[str, Heard]:
        is_news = BRIEFED in delivered.heard and not turn.afresh and turn.loss != "everything"
        request = BriefingRequest(
            caller,
            turn.route,
            turn.budget,
            half=turn.half,
            conversation=turn.conversation,
            message=turn.message,
            is_automatic=turn.is_automatic,
            host_loads=turn.host_loads,
            is_news=is_news,
            last_turn=delivered.last_turn,
            last_day=date_in_name(delivered.heard.get(BRIEFED, {}).get("day", "")),
            last_visit=delivered.last_visit,
        )
        heard = dict(delivered.heard) if is_news else {}
        heard[BRIEFED] = {"day": str(request.clock.today())}
        delivery = compose(request, heard, even_if_bare=turn.route != "hook")
        if "opening" in delivery.shown:
            note_opening_given(caller.character)
        return delivery.text, heard_after(heard, delivery)

    return deliveries.deliver(turn.conversation, tell, is_visit=not turn.is_automatic)


@operation(needs="see character")
def brief_again_next_turn(caller: Caller, conversation: str) -> None:
    """Note that a conversation has lost what it was told, as when its host has compacted it."""
    caller.character.deliveries[caller.role].deliver(conversation, lambda delivered: (None, {}))


@operation(needs="see events")
def life_news(caller: Caller, conversation: str, budget: int, size_of: Callable[[LifeNews], int]) -> LifeNews:
    """Return the events that a conversation hasn't heard. Its text fits the budget, and so does `size_of` it."""
    parts = ("clock", "conversation", "removed events", *_LIFE_PARTS)

    def tell(delivered: Delivered) -> tuple[LifeNews, Heard]:
        def within(size: int) -> Delivery:
            request = BriefingRequest(caller, "life_context", size, conversation=conversation, is_news=True)
            return compose(request, delivered.heard, only=parts, even_if_bare=True)

        delivery = shrink_to(budget, within, lambda delivery: size_of(_as_life_news(delivery)))
        return _as_life_news(delivery), heard_after(delivered.heard, delivery)

    return caller.character.deliveries[caller.role].deliver(conversation, tell)


@operation(needs="see character")
def preview(
    caller: Caller, budget: int, *, route: Route = "context", half: Half | None = None, message: str = ""
) -> Delivery:
    """Return the briefing that a new conversation would get. This changes nothing."""
    last_visit = caller.character.deliveries[caller.role].last_visit() if half != "persona" else None
    request = BriefingRequest(caller, route, budget, half=half, message=message, last_visit=last_visit)
    return compose(request, {}, even_if_bare=half is None or route == "resource")


@operation(needs="see events")
def preview_life(caller: Caller) -> str:
    """Return the world's summary and the recent events, uncut. This changes nothing."""
    return compose(BriefingRequest(caller, "resource", UNLIMITED), {}, only=_LIFE_PARTS, even_if_bare=True).text


def _as_life_news(delivery: Delivery) -> LifeNews:
    values = {name: shown.value for name, shown in delivery.shown.items()}
    summary: ShownSummary | None = values.get("summary")
    events: ShownEvents = values.get("events") or ShownEvents([], waiting=0)
    removed = delivery.shown.get("removed events")
    return LifeNews(
        text=delivery.text,
        summary=summary.text if summary else None,
        summary_day=summary.day if summary else None,
        events=events.events,
        waiting=events.waiting,
        removed=removed.text if removed else "",
        problems=values.get("problems") or [],
    )
