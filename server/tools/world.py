"""Toolset `world`: the host's own model as narrator."""

from inner_life.schemas import world as models
from inner_life.schemas.base import Arguments
from inner_life.server import narrator
from inner_life.server.delivery.budget import shrink_to
from inner_life.server.delivery.wording import shortened
from inner_life.server.tools.life import MOST_PROBLEMS, event_model
from inner_life.server.tools.tool import Call, Tool, size_of
from inner_life.storage.life.history import read_history, read_setting
from inner_life.storage.life.narration import write_day
from inner_life.storage.life.window import read_window
from inner_life.storage.text import cut_middle, one_line

# What a unit of the budget buys when the brief must shrink, so that no part starves another.
_SETTING_SHARE, _EVENT_SHARE, _BYTES_A_LIST_ITEM = 3, 20, 300


def _brief(call: Call, _: Arguments) -> models.Brief:
    life, clock = call.stores.life, call.stores.clock
    history, window = read_history(life), read_window(life, 24)
    setting, setting_problem = read_setting(life)
    earlier = [narrator.roll(day) for day in history.empty_days if day != clock.today()]
    dice = models.AllDice.model_validate({**narrator.roll(clock.today()), "earlier": earlier})
    cast = [models.Person(name=one_line(name, 80), last_seen=str(day)) for name, day in history.cast.items()]
    guidance = narrator.GUIDANCE
    guidance += ("" if history.empty_days else narrator.NOTHING_MISSED) + ("" if setting else narrator.NO_SETTING)

    def brief(scale: int) -> models.Brief:
        text_bytes, items = max(scale // _EVENT_SHARE, 200), max(scale // _BYTES_A_LIST_ITEM, 1)
        recent = [
            models.PastDay(
                date=str(day.day),
                world_summary=one_line(day.summary, text_bytes),
                events=[event_model(shortened(event, text_bytes), clock) for event in day.events[-items:]],
            )
            for day in history.recent
        ]
        intentions = [
            models.Intention(
                event_id=event.id,
                date=str(clock.local(event.time).date()),
                action=one_line(event.react["action"], text_bytes),
            )
            for event in window.intentions[-items:]
        ]
        return models.Brief(
            now=clock.now().isoformat(timespec="seconds"),
            since=history.since.isoformat(timespec="seconds") if history.since else None,
            empty_days=list(map(str, history.empty_days)),
            setting=cut_middle(setting, scale // _SETTING_SHARE, "the whole is in .life/WORLD.md"),
            recent=recent,
            open_intentions=intentions,
            cast=cast[:items],
            dice=dice,
            problems=list(filter(None, (setting_problem, *window.problems)))[: min(items, MOST_PROBLEMS)],
            guidance=guidance,
        )

    return shrink_to(call.budget, brief, size_of, most=call.budget * _BYTES_A_LIST_ITEM)


def _write_day(call: Call, given: models.WriteDay) -> models.Written:
    day = call.stores.clock.parse_day(given.date)
    drafts = [draft.model_dump(exclude_defaults=True) for draft in given.events]
    return models.Written(date=str(day), ids=write_day(call.stores.life, day, drafts, given.world_summary.strip()))


TOOLS = (
    Tool(
        "world_brief",
        "What you need to narrate your life's missing days: the setting, recent days, cast, open intentions, dice "
        "and guidance. Call it before world_write_day.",
        Arguments,
        models.Brief,
        _brief,
        idempotent=False,
    ),
    Tool(
        "world_write_day",
        "Add events to one day of your simulated life. Events already there stay, and a retry adds nothing twice.",
        models.WriteDay,
        models.Written,
        _write_day,
        read_only=False,
    ),
)
