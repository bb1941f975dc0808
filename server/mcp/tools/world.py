"""Toolset `world`: the host's own model as narrator."""

from typing import NamedTuple

from inner_life.schemas import world as models
from inner_life.schemas.base import Arguments
from inner_life.server.briefing.budget import cut_middle, shrink_to
from inner_life.server.briefing.events import shortened
from inner_life.server.caller import Caller
from inner_life.server.language import phrase, tr
from inner_life.server.language.dates import iso
from inner_life.server.language.problems import first_sentences
from inner_life.server.mcp import narrator
from inner_life.server.mcp.tools.life import MOST_PROBLEMS, event_model
from inner_life.server.mcp.tools.tool import Tool, budget_of, size_of
from inner_life.server.operations.dice import roll
from inner_life.server.operations.life import NarratorBrief, brief_narrator, narrate, remove_event
from inner_life.storage.life.events import Event
from inner_life.storage.life.history import WrittenDay
from inner_life.storage.life.milestones import most_important
from inner_life.storage.text import one_line

_BYTES_A_LIST_ITEM = 300


class _Limits(NamedTuple):
    """How much of each part a brief holds. They all grow with one `scale`, so that no part starves another."""

    setting_bytes: int
    text_size: int
    impact_characters: int
    list_items: int
    milestones: int

    @classmethod
    def at(cls, scale: int) -> "_Limits":
        return cls(
            setting_bytes=scale // 3,
            text_size=max(scale // 20, 200),
            impact_characters=max(scale // 40, 40),
            list_items=max(scale // _BYTES_A_LIST_ITEM, 1),
            milestones=scale // 30 + 1,
        )


def _brief(caller: Caller, _: Arguments) -> models.Brief:
    """Return the largest brief that fits the budget."""
    story = brief_narrator(caller)
    today = caller.character.clock.today()
    earlier = [models.Dice(**roll(day)._asdict()) for day in story.history.empty_days if day != today]
    dice = models.AllDice(**roll(today)._asdict(), earlier=earlier)
    budget = budget_of(caller)

    def brief_at(scale: int) -> models.Brief:
        return _brief_within(_Limits.at(scale), caller, story, dice)

    return shrink_to(budget, brief_at, size_of, most=budget * _BYTES_A_LIST_ITEM)


def _brief_within(limits: _Limits, caller: Caller, story: NarratorBrief, dice: models.AllDice) -> models.Brief:
    clock, history = caller.character.clock, story.history

    def day_of(event: Event) -> str:
        return iso(clock.local(event.time).date())

    milestones = [
        models.Milestone(
            event_id=one_line(event.id, 100),
            date=day_of(event),
            title=one_line(event.title, 100),
            importance=event.importance,
            impact=one_line(event.impact, limits.impact_characters),
        )
        for event in most_important(story.milestones, limits.milestones)
    ]
    intentions = [
        models.Intention(
            event_id=event.id, date=day_of(event), action=one_line(event.react["action"], limits.text_size)
        )
        for event in story.intentions[-limits.list_items :]
    ]
    cast = [
        models.Person(name=one_line(name, 80), last_seen=day_of(event), last_event=one_line(event.title, 80))
        for name, event in list(history.cast.items())[: limits.list_items]
    ]
    return models.Brief(
        now=clock.now().isoformat(timespec="seconds"),
        since=history.since.isoformat(timespec="seconds") if history.since else None,
        empty_days=list(map(iso, history.empty_days)),
        setting=cut_middle(story.setting, limits.setting_bytes, lambda _: tr("the whole is in .life/WORLD.md")),
        milestones=milestones,
        more_milestones=len(story.milestones) - len(milestones),
        recent=[_past_day(day, limits, caller) for day in history.recent],
        open_intentions=intentions,
        cast=cast,
        dice=dice,
        problems=first_sentences(story.problems, min(limits.list_items, MOST_PROBLEMS)),
        guidance=narrator.guidance(history, has_setting=bool(story.setting), has_milestones=bool(story.milestones)),
    )


def _past_day(day: WrittenDay, limits: _Limits, caller: Caller) -> models.PastDay:
    def where_the_rest_is(_: int) -> str:
        can_recall = caller.character.has("memory") and caller.may("see memory")
        return tr("recall has it all") if can_recall else tr("the whole is in its day's events.json")

    events = [shortened(event, limits.text_size, where_the_rest_is) for event in day.events[-limits.list_items :]]
    return models.PastDay(
        date=iso(day.day),
        world_summary=one_line(day.summary, limits.text_size),
        events=[event_model(event, caller.character.clock) for event in events],
    )


def _write_day(caller: Caller, given: models.WriteDay) -> models.Written:
    day = caller.character.clock.parse_day(given.date)
    drafts = [draft.model_dump(exclude_defaults=True) for draft in given.events]
    return models.Written(date=iso(day), ids=narrate(caller, day, drafts, given.world_summary))


def _remove(caller: Caller, given: models.Remove) -> models.Removed:
    clock = caller.character.clock
    event = remove_event(caller, given.event_id, clock.parse_day(given.date) if given.date else None)
    return models.Removed(event_id=event.id, date=iso(clock.local(event.time).date()))


TOOLS = (
    Tool(
        name="world_brief",
        description=phrase("What you need to narrate your life's missing days. Call it before world_write_day."),
        arguments=Arguments,
        result=models.Brief,
        handle=_brief,
        needs="narrate",
        idempotent=False,
    ),
    Tool(
        name="world_write_day",
        description=phrase(
            "Add events to one day of your simulated life. Events already there stay, and a retry adds nothing twice."
        ),
        arguments=models.WriteDay,
        result=models.Written,
        handle=_write_day,
        needs="narrate",
        read_only=False,
    ),
    Tool(
        name="world_remove_event",
        description=phrase("Take out an event that was written by mistake, as if it had never happened."),
        arguments=models.Remove,
        result=models.Removed,
        handle=_remove,
        needs="narrate",
        read_only=False,
        idempotent=False,
        destructive=True,
    ),
)
