"""The job `narrate`: writes a whole day of the character's life. It sees nothing of the user or of memory."""

from collections.abc import Iterator
from datetime import date, timedelta

from inner_life.schemas import jobs as answers
from inner_life.server.character import Character
from inner_life.server.jobs.answers import BadAnswer, require_real_text
from inner_life.server.jobs.job import Job, JobContext, Task
from inner_life.server.jobs.material import day_in_words, event_line, intention_line, lines_of, persona_section
from inner_life.server.jobs.prompts import PromptSection, lay_out
from inner_life.server.jobs.talks import character_name
from inner_life.server.language import labelled, phrase, tr, tr_count, with_aside
from inner_life.server.language.problems import explain
from inner_life.server.operations.dice import roll
from inner_life.server.operations.life import brief_narrator, narrate
from inner_life.storage.life.events import Event
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line

_LATEST_DAYS = 7
_LOOSE_ENDS_LAST = timedelta(days=30)
_FIRST_POSSIBLE_DAY = date(2000, 1, 1)

_INSTRUCTIONS = phrase("""\
You narrate the life of {name}. Write the whole of {day}, from morning to evening, in about {count} events.
The dice for this day: luck is "{luck}", which tints one event, and the weather is "{weather}". {surprise}
- Most days are ordinary. Give each event one concrete detail, in one or two sentences. Keep to the weekday and the \
season, and don't repeat a recent event.
- Bring back the cast, by the same names, and let them want things of their own. A new face is rare.
- When an intention's day has come, write how it went, well or badly, and put its id in follows. "Friday" or \
"tomorrow" counts from the date beside it. Pick up a thread from a recent day, and leave a small one loose.
- Most events have importance 1 or 2. A 3 is worth telling a friend, about once a week. A 4 stays in mind for a \
month, and a 5 changes the life for good, once a year.
- Milestones have happened, and override the setting. An earlier thread may be settled, but keep any date it names.
- Write what happens, not how {name} feels or what {name} decides. Use the language of the setting.
- Invent nothing about the user with whom {name} chats.""")


def _due(context: JobContext) -> Iterator[Task]:
    """Yield the days of the last week that have no events, oldest first. A life that has not begun begins today."""
    life = context.character.life
    today = context.character.clock.today()
    days = [today - timedelta(days=back) for back in reversed(range(_LATEST_DAYS))]
    has_begun = life.exists() and life.has_events(_FIRST_POSSIBLE_DAY, days[0])
    for day in days:
        if life.exists() and life.has_events(day, day):
            has_begun = True
        elif has_begun or day == today:
            yield Task("narrate", str(day))


def _prompt(context: JobContext, task: Task) -> str:
    character = context.character
    day = date.fromisoformat(task.topic)
    brief = brief_narrator(context.caller)
    dice = roll(day)
    instructions = tr(
        _INSTRUCTIONS,
        name=character_name(character),
        day=day_in_words(day),
        count=dice.event_count,
        luck=dice.luck,
        weather=dice.weather,
        surprise=tr("Something unforeseen happens.") if dice.surprise else tr("Nothing unforeseen happens."),
    )

    def before_the_day(events: list[Event]) -> list[Event]:
        return [event for event in reversed(events) if character.clock.local(event.time).date() <= day]

    recent = before_the_day([event for written in brief.history.recent for event in written.events])
    cast = [_cast_line(name, event, character) for name, event in brief.history.cast.items()]
    sections = [
        PromptSection("setting", lines_of(brief.setting), weight=4) if brief.setting else persona_section(character, 4),
        PromptSection("lore", _standing_lore(character), weight=2),
        PromptSection("milestones", [_impact_line(each, character) for each in before_the_day(brief.milestones)]),
        PromptSection("cast", cast),
        PromptSection("earlier_threads", _loose_ends(character, day, recent), is_reversed=True),
        PromptSection("recent_events", [event_line(each, character) for each in recent], weight=3, is_reversed=True),
        PromptSection(
            "intentions", [intention_line(each, character) for each in before_the_day(brief.intentions)], weight=3
        ),
    ]
    return lay_out(instructions, sections, _example(), context.room)


def _standing_lore(character: Character) -> list[str]:
    entries = character.lore.entries([]) if character.has("persona") else []
    return [one_line(entry.text) for entry in entries if entry.is_live and entry.is_standing]


def _impact_line(event: Event, character: Character) -> str:
    day = character.clock.local(event.time).date()
    return one_line(f"{day} {labelled(event.title, event.impact) if event.impact else event.title}", 300)


def _cast_line(name: str, last_event: Event, character: Character) -> str:
    day = character.clock.local(last_event.time).date()
    return with_aside(one_line(name, 80), f"{day:%m-%d} {one_line(last_event.title, 80)}")


def _loose_ends(character: Character, day: date, recent: list[Event]) -> list[str]:
    """Return what earlier events left open, newest first. Without it, "the recital is on the 18th" would be lost."""
    events = character.life.events_between(day - _LOOSE_ENDS_LAST, day) if character.life.exists() else []
    earlier = [event for event in reversed(events) if event.impact and event not in recent]
    return [_impact_line(event, character) for event in earlier]


def _example() -> object:
    event = {
        "time": "<HH:MM>",
        "type": tr("<routine, work, social or encounter>"),
        "title": tr("<a few words>"),
        "description": tr("<what happens>"),
        "actors": [tr("<who else is there>")],
        "location": tr("<where>"),
        "impact": tr("<what it changes or leaves open, if anything>"),
        "importance": 1,
        "follows": None,
    }
    return {"events": [event], "worldSummary": tr("<the day's weather and mood, with no event given away>")}


def _apply(context: JobContext, task: Task, answer: answers.NarrateAnswer) -> str:
    day = date.fromisoformat(task.topic)
    life = context.character.life
    if life.exists() and life.has_events(day, day):
        return tr("it was written meanwhile")
    drafts = []
    for event in answer.events:
        require_real_text("events", event.title)
        follows = (event.follows or "").strip("[]")
        # An id that the model made up costs only the link.
        draft = event.model_copy(update={"follows": follows if follows and life.find(follows) else None})
        drafts.append(draft.model_dump(exclude_defaults=True))
    try:
        ids = narrate(context.caller, day, drafts, answer.world_summary)
    except Refusal as refusal:
        if refusal.kind != "invalid":
            raise
        raise BadAnswer(_without_the_future(refusal)) from None
    return tr_count("{count} event", "{count} events", len(ids))


def _without_the_future(refusal: Refusal) -> str:
    """Return why an event was refused, without its title: the owner reads this, and the day may be still to come."""
    if not isinstance(refusal.reason, str) and "title" in refusal.reason.facts:
        refusal.reason.facts["title"] = "…"
    return explain(refusal)


NARRATE = Job("narrate", "world", "narrator", answers.NarrateAnswer, _due, _prompt, _apply)
