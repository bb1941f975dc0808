"""The tools of the toolset `memory` that turn a month or a year into a few lines."""

from inner_life.schemas import memory as models
from inner_life.server.briefing.budget import shrink_to
from inner_life.server.caller import Caller
from inner_life.server.language import phrase, tr
from inner_life.server.mcp.tools.tool import Tool, budget_of, size_of
from inner_life.server.operations.reflection import Keepsake, look_back, reflect
from inner_life.storage.life.events import REACTION_FIELDS, Event
from inner_life.storage.memory.notes import Note
from inner_life.storage.text import one_line

_GUIDANCE = phrase(
    "Look back on this period, and call reflect_write with a few sentences in your own voice and language. Say what "
    "changed, who mattered and what is still open, with names and without a list. Begin with what matters most: later "
    "briefings may carry only the start. It is read years from now, so write in the past tense, and leave facts that "
    "may change, such as an address, to your notes. Your user may read it."
)
_LONGEST_TEXT = 300
_SMALLEST_ITEM_BYTES = 30


def _brief(caller: Caller, given: models.LookBack) -> models.Material:
    retrospect = look_back(caller, given.period)
    if not retrospect:
        return models.Material(period=None, guidance=tr("No reflection is due."), reflections=[], events=[], notes=[])
    items = [_as_model(keepsake) for keepsake in retrospect.keepsakes]

    def material(count: int) -> models.Material:
        chosen = items[:count]
        reflections = [item for item in chosen if isinstance(item, models.ShownReflection)]
        return models.Material(
            period=str(retrospect.period),
            guidance=tr(_GUIDANCE) if items else tr("Nothing is recorded for this period."),
            more=len(items) - len(chosen),
            reflections=sorted(reflections, key=lambda item: item.period),
            events=[item for item in chosen if isinstance(item, models.PastEvent)],
            notes=[item for item in chosen if isinstance(item, models.PastNote)],
        )

    budget = budget_of(caller)
    return shrink_to(budget, material, size_of, most=budget // _SMALLEST_ITEM_BYTES)


def _as_model(keepsake: Keepsake) -> models.ShownReflection | models.PastEvent | models.PastNote:
    when, item = keepsake
    if isinstance(item, Event):
        return _past_event(item, when)
    if isinstance(item, Note):
        return models.PastNote(date=when, text=one_line(item.text, _LONGEST_TEXT))
    return models.ShownReflection(period=when, text=one_line(item.text, _LONGEST_TEXT + 100))


def _past_event(event: Event, day: str) -> models.PastEvent:
    return models.PastEvent(
        date=day,
        title=one_line(event.title, 100),
        importance=event.importance,
        description=one_line(event.description, _LONGEST_TEXT),
        impact=one_line(event.impact, _LONGEST_TEXT),
        react={
            name: one_line(event.react[name], _LONGEST_TEXT // 2) for name in REACTION_FIELDS if name in event.react
        },
    )


def _write(caller: Caller, given: models.Reflect) -> models.Reflected:
    stored = reflect(caller, given.period, given.text)
    return models.Reflected(period=str(stored.period), file=stored.file)


TOOLS = (
    Tool(
        name="reflect_brief",
        description=phrase("What mattered in a finished month or year, for you to sum up with reflect_write."),
        arguments=models.LookBack,
        result=models.Material,
        handle=_brief,
        needs="see memory",
    ),
    Tool(
        name="reflect_write",
        description=phrase("Store your reflection on a period. Briefings carry it as your story so far."),
        arguments=models.Reflect,
        result=models.Reflected,
        handle=_write,
        read_only=False,
        needs="write memory",
    ),
)
