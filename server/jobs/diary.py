"""The job `diary`: the character takes in a day, and writes about it. No other job sees diary text."""

from collections.abc import Iterator
from datetime import date, time, timedelta
from itertools import islice

from inner_life.schemas import jobs as answers
from inner_life.server.character import Character
from inner_life.server.jobs.answers import require_real_text
from inner_life.server.jobs.job import Job, JobContext, Task
from inner_life.server.jobs.material import (
    day_in_words,
    event_line,
    latest_gists,
    persona_section,
    said_line,
    us_section,
)
from inner_life.server.jobs.prompts import PromptSection, lay_out
from inner_life.server.jobs.talks import character_name, said_on
from inner_life.server.language import labelled, listed, phrase, tr, tr_count
from inner_life.server.operations.diary import last_entries, read_day, write_entry
from inner_life.server.operations.life import react
from inner_life.storage.jobs.done import DoneList, key_for
from inner_life.storage.life.events import REACTION_FIELDS, Event
from inner_life.storage.text import BLANK, one_line

_EVENING = time(21)
_EARLIER_ENTRIES = 2
_LONGEST_MESSAGE = 300
_GISTS_LOOKED_AT = 100

_INSTRUCTIONS = phrase("""\
You are {name}, alone at the end of {day}. Look back on the day.
- reactions: how you took the one or two events that mattered most. Give an action only for something that you \
mean to do on a later day. Others can read these, so leave the user out of them.
- entry: your private diary for this day, in your own voice and language, in about 60 to 150 words. Dwell on one \
or two things, and don't list the day. Go on from your earlier entries, without repeating their matter, their \
opening or their turns of phrase. If you talked with the user, write what stayed with you, but invent nothing \
about them, and leave out what they asked you to forget. If there is nothing to say, give null.""")


def _due(context: JobContext) -> Iterator[Task]:
    character = context.character
    now = character.clock.now()
    days = [now.date() - timedelta(days=1)]
    if now.time() >= _EVENING:
        days.append(now.date())
    done = DoneList(character.persona, "diary").read()
    for day in days:
        is_open = key_for(day) not in done and not _has_entry(context, day)
        if is_open and (_events_of(character, day) or said_on(character, day)):
            yield Task("diary", str(day))


def _has_entry(context: JobContext, day: date) -> bool:
    page = read_day(context.caller, day)
    return bool(page and page.entries)


def _events_of(character: Character, day: date) -> list[Event]:
    """Return the day's events that have happened by now."""
    return character.life.events_between(day, day) if character.has_past() and character.life.exists() else []


def _prompt(context: JobContext, task: Task) -> str:
    character = context.character
    day = date.fromisoformat(task.topic)
    events = [event_line(event, character, with_id=True) for event in _events_of(character, day)]
    messages = [said_line(said, one_line(said.text, _LONGEST_MESSAGE)) for said in reversed(said_on(character, day))]
    sections = [
        persona_section(character),
        us_section(character)._replace(weight=1),
        PromptSection("earlier_entries", _earlier_entries(context, day), weight=3, is_reversed=True),
        PromptSection("events", events, weight=4),
        PromptSection("talk_in_short", _gists_of(character, day), weight=3, is_reversed=True),
        PromptSection("talk", messages, weight=1, is_reversed=True),
    ]
    instructions = tr(_INSTRUCTIONS, name=character_name(character), day=day_in_words(day))
    return lay_out(instructions, sections, _example(), context.room)


def _earlier_entries(context: JobContext, day: date) -> list[str]:
    """Return the last entries, newest first."""
    entries = reversed(last_entries(context.caller, _EARLIER_ENTRIES, until=day))
    return [labelled(each.day, BLANK if context.masks_diary else one_line(each.entry.text, 900)) for each in entries]


def _gists_of(character: Character, day: date) -> list[str]:
    return [gist.text for gist in islice(latest_gists(character), _GISTS_LOOKED_AT) if gist.day == day]


def _example() -> object:
    reaction = {
        "eventId": tr("<its id>"),
        "feeling": tr("<a word or two>"),
        "thought": tr("<one sentence>"),
        "action": None,
    }
    entry = {"text": tr("<the entry>"), "kind": "diary", "mood": tr("<a word or two>"), "tags": []}
    return {"reactions": [reaction], "entry": entry}


def _apply(context: JobContext, task: Task, answer: answers.DiaryAnswer) -> str:
    character = context.character
    day = date.fromisoformat(task.topic)
    entry = answer.entry
    if entry:
        require_real_text("entry", entry.text)
    if _has_entry(context, day):
        return tr("it was written meanwhile")

    reactions = _store_reactions(context, day, answer.reactions) if character.has("life") else 0
    if entry:
        write_entry(context.caller, entry.text, kind=entry.kind, mood=entry.mood, tags=entry.tags, day=day)
    DoneList(character.persona, "diary").add([key_for(day)])
    counted = tr_count("{count} reaction", "{count} reactions", reactions)
    return listed([tr("an entry") if entry else tr("no entry"), counted])


def _store_reactions(context: JobContext, day: date, reactions: list[answers.ReactionAnswer]) -> int:
    """Store the reactions to the day's own events, and return their number. One made in a conversation stays."""
    events = {event.id: event for event in _events_of(context.character, day)}
    stored = 0
    for reaction in reactions:
        event = events.get(reaction.event_id.strip("[]"))
        if not event:
            continue
        given = {name: (getattr(reaction, name) or "").strip() for name in REACTION_FIELDS}
        fields = {name: text for name, text in given.items() if text and name not in event.react}
        if fields or reaction.done:
            react(context.caller, event.id, fields, done=reaction.done or None)
            stored += 1
    return stored


DIARY = Job("diary", "diary", "main", answers.DiaryAnswer, _due, _prompt, _apply)
