"""Toolset `life`."""

from inner_life.schemas import life as models
from inner_life.server.caller import Caller
from inner_life.server.language import listed, phrase, tr
from inner_life.server.language.dates import iso
from inner_life.server.language.problems import first_sentences
from inner_life.server.mcp.tools.tool import InMarkdown, Tool, budget_of, size_of
from inner_life.server.operations.life import react
from inner_life.server.operations.turn import LifeNews, life_news, new_conversation_id
from inner_life.storage.clock import Clock
from inner_life.storage.life.events import REACTION_FIELDS, Event

MOST_PROBLEMS = 10
_BYTES_A_PROBLEM = 600


def event_model(event: Event, clock: Clock) -> models.ShownEvent:
    return models.ShownEvent(
        id=event.id,
        time=clock.local(event.time).isoformat(timespec="seconds"),
        title=event.title,
        description=event.description,
        type=event.type,
        actors=list(event.actors),
        location=event.location,
        impact=event.impact,
        importance=event.importance,
        follows=", ".join(event.follows),
        react=event.react,
        done=event.is_done,
    )


def _context(caller: Caller, given: models.AskForNews) -> InMarkdown:
    conversation = given.conversation or new_conversation_id()
    budget = budget_of(caller)

    def as_fields(news: LifeNews) -> models.News:
        return models.News(
            conversation=conversation,
            world_summary=news.summary,
            world_date=iso(news.summary_day) or None,
            more=news.waiting,
            notice=news.removed,
            events=[event_model(event, caller.character.clock) for event in news.events],
            problems=first_sentences(news.problems, min(budget // _BYTES_A_PROBLEM, MOST_PROBLEMS)),
        )

    news = life_news(caller, conversation, budget, lambda news: size_of(as_fields(news)))
    return InMarkdown(as_fields(news), news.text)


def _react(caller: Caller, given: models.React) -> models.Reacted:
    texts = {name: getattr(given, name).strip() for name in REACTION_FIELDS}
    fields = {name: text for name, text in texts.items() if text}
    day = caller.character.clock.parse_day(given.date) if given.date else None
    event = react(caller, given.event_id, fields, day=day, done=given.done)
    recorded = list(fields) if given.done is None else [*fields, "done"]
    message = tr("Recorded: {fields}.", fields=listed(recorded))
    return models.Reacted(success=True, event_id=event.id, event_title=event.title, message=message)


TOOLS = (
    Tool(
        name="life_context",
        description=phrase("What has lately happened in your own simulated life. These are not facts about the user."),
        arguments=models.AskForNews,
        result=models.News,
        handle=_context,
        needs="see events",
        idempotent=False,
    ),
    Tool(
        name="life_react",
        description=phrase(
            "Record how you took an event of your life. Give feeling, thought, action or done; "
            "each updates an earlier one."
        ),
        arguments=models.React,
        result=models.Reacted,
        handle=_react,
        needs="react",
        read_only=False,
        idempotent=False,
    ),
)
