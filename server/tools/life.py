"""Toolset `life`."""

from inner_life.schemas import life as models
from inner_life.schemas.base import compact
from inner_life.server.delivery.courier import Courier
from inner_life.server.tools.tool import Call, InMarkdown, Tool
from inner_life.server.tools.waking import new_conversation
from inner_life.storage.clock import Clock
from inner_life.storage.life.events import REACTION_FIELDS, Event
from inner_life.storage.life.reactions import react
from inner_life.storage.text import byte_size, one_line

MOST_PROBLEMS = 10


def event_model(event: Event, clock: Clock) -> models.Event:
    return models.Event(
        id=event.id,
        time=clock.local(event.time).isoformat(timespec="seconds"),
        title=event.title,
        description=event.description,
        type=event.type,
        actors=list(event.actors),
        location=event.location,
        impact=event.impact,
        follows=", ".join(event.follows),
        react=event.react,
    )


def event_size(event: Event, clock: Clock) -> int:
    return byte_size(compact(event_model(event, clock).fields())) + 1


def _context(call: Call, given: models.Context) -> InMarkdown:
    clock, conversation = call.stores.clock, given.conversation or new_conversation()
    courier = Courier(call.stores, shared=call.shared, part="life")
    # Some hosts show the model the fields and not the text, so both must fit.
    delivery, waiting = courier.answer(conversation, call.budget, lambda event: event_size(event, clock))
    news = models.News(
        conversation=conversation,
        world_summary=delivery.summary or None,
        world_date=str(courier.window.summary_day) if delivery.summary else None,
        more=waiting,
        events=[event_model(event, clock) for event in delivery.events.values()],
        problems=courier.window.problems[:MOST_PROBLEMS],
    )
    return InMarkdown(news, delivery.text)


def _react(call: Call, given: models.React) -> models.Reacted:
    fields = {name: text for name in REACTION_FIELDS if (text := getattr(given, name).strip())}
    day = call.stores.clock.parse_day(given.date) if given.date else None
    event = react(call.stores.life, one_line(given.event_id), fields, day)
    message = f"Recorded your {', '.join(fields)}."
    return models.Reacted(success=True, event_id=event.id, event_title=event.title, message=message)


TOOLS = (
    Tool(
        "life_context",
        "What has lately happened in your own simulated life. These are not facts about the user.",
        models.Context,
        models.News,
        _context,
        idempotent=False,
    ),
    Tool(
        "life_react",
        "Record how you took an event of your life. Give at least one of feeling, thought and action; "
        "each replaces an earlier one.",
        models.React,
        models.Reacted,
        _react,
        read_only=False,
        idempotent=False,
        destructive=True,
    ),
)
