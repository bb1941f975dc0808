"""Toolset `world`: the host's own model as narrator."""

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
from inner_life.server.operations.life import brief_narrator, narrate, remove_event
from inner_life.storage.life.events import Event
from inner_life.storage.text import one_line

# What a unit of the budget buys when the brief must shrink, so that no part starves another.
_SETTING_SHARE, _EVENT_SHARE, _BYTES_A_LIST_ITEM = 3, 20, 300
_BYTES_A_MILESTONE = 30


def _brief(caller: Caller, _: Arguments) -> models.Brief:
    clock = caller.character.clock
    setting, history, milestones, open_intentions, problems = brief_narrator(caller)
    earlier = [models.Dice(**roll(day)._asdict()) for day in history.empty_days if day != clock.today()]
    dice = models.AllDice(**roll(clock.today())._asdict(), earlier=earlier)
    guidance = narrator.guidance(history, has_setting=bool(setting), has_milestones=bool(milestones))
    can_recall = caller.character.has("memory") and caller.may("see memory")

    def day_of(event: Event) -> str:
        return iso(clock.local(event.time).date())

    def where_the_rest_is(_: int) -> str:
        return tr("recall has it all") if can_recall else tr("the whole is in its day's events.json")

    def brief(scale: int) -> models.Brief:
        text_bytes, items = max(scale // _EVENT_SHARE, 200), max(scale // _BYTES_A_LIST_ITEM, 1)
        recent = [
            models.PastDay(
                date=iso(day.day),
                world_summary=one_line(day.summary, text_bytes),
                events=[
                    event_model(shortened(event, text_bytes, where_the_rest_is), clock) for event in day.events[-items:]
                ],
            )
            for day in history.recent
        ]
        lasting = [
            models.Milestone(
                event_id=one_line(event.id, 100),
                date=day_of(event),
                title=one_line(event.title, 100),
                importance=event.importance,
                impact=one_line(event.impact, max(scale // _EVENT_SHARE // 2, 40)),
            )
            for event in milestones[-(scale // _BYTES_A_MILESTONE + 1) :]
        ]
        intentions = [
            models.Intention(event_id=event.id, date=day_of(event), action=one_line(event.react["action"], text_bytes))
            for event in open_intentions[-items:]
        ]
        cast = [
            models.Person(name=one_line(name, 80), last_seen=day_of(event), last_event=one_line(event.title, 80))
            for name, event in list(history.cast.items())[:items]
        ]
        return models.Brief(
            now=clock.now().isoformat(timespec="seconds"),
            since=history.since.isoformat(timespec="seconds") if history.since else None,
            empty_days=list(map(iso, history.empty_days)),
            setting=cut_middle(setting, scale // _SETTING_SHARE, lambda _: tr("the whole is in .life/WORLD.md")),
            milestones=lasting,
            more_milestones=len(milestones) - len(lasting),
            recent=recent,
            open_intentions=intentions,
            cast=cast,
            dice=dice,
            problems=first_sentences(problems, min(items, MOST_PROBLEMS)),
            guidance=guidance,
        )

    return shrink_to(budget_of(caller), brief, size_of, most=budget_of(caller) * _BYTES_A_LIST_ITEM)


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
