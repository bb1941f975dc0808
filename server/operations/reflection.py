"""Looking back on a month or a year, and keeping a few lines on it."""

from datetime import date
from typing import NamedTuple

from inner_life.server.briefing.quoting import as_text
from inner_life.server.briefing.reflections import due_period
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.operations.operation import operation
from inner_life.storage.life.events import Event
from inner_life.storage.memory.current import CurrentNotes, FiledNote
from inner_life.storage.memory.notes import Note
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.reflections import Reflection
from inner_life.storage.memory.withheld import Withheld
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line, tidy

MOST_CHARACTERS = 1500
# Notes and reflections are weighed on the scale of an event's importance.
_REFLECTION_WEIGHT = 4.7
_PINNED_WEIGHT = 4.6
_LASTING_WEIGHT = 3.2
_DAILY_WEIGHT = 2.2
_UNRATED_EVENT_WEIGHT = 2.0
_REACTION_BONUS = 0.5


class Keepsake(NamedTuple):
    """One thing that is kept from a period."""

    when: str
    """Its ISO date, or the period of a reflection."""
    item: Reflection | Event | Note


class Retrospect(NamedTuple):
    period: Period
    keepsakes: list[Keepsake]
    """The most important first."""


class StoredReflection(NamedTuple):
    period: Period
    file: str


@operation(needs="see memory")
def look_back(caller: Caller, period: str = "") -> Retrospect | None:
    """Return what is kept from a finished period. With none named, take the one that is due, if any is."""
    character = caller.character
    notes = character.memory.current_notes()
    chosen = _finished_period(period, character.clock.today()) if period else due_period(character, notes)
    if not chosen:
        return None
    return Retrospect(chosen, sorted(_keepsakes(character, notes, chosen), key=_rank))


@operation(needs="write memory")
def reflect(caller: Caller, period: str, text: str) -> StoredReflection:
    """Store the reflection on a finished period, in place of any earlier one."""
    finished = _finished_period(period, caller.character.clock.today())
    text = tidy(text)
    if not text:
        raise Refusal(Problem("blank_text"))
    if len(text) > MOST_CHARACTERS:
        raise Refusal(
            tr(
                "text: has {count:,} characters, over the limit of {most:,}. Shorten it.",
                count=len(text),
                most=MOST_CHARACTERS,
            )
        )
    return StoredReflection(finished, caller.character.memory.keeper.reflect(finished, as_text(text)))


def _finished_period(written: str, today: date) -> Period:
    period = Period.parse(written)
    if not period:
        raise Refusal(
            tr('period: "{text}" is neither a month like 2026-10 nor a year like 2026.', text=one_line(written, 40))
        )
    if period.last >= today:
        raise Refusal(tr("period: {period} isn't over yet. Choose one that is.", period=period))
    return period


def _keepsakes(character: Character, notes: CurrentNotes, period: Period) -> list[Keepsake]:
    memory = character.memory
    months = [] if period.month else [Period(period.year, month) for month in range(1, 13)]
    keepsakes = [Keepsake(each.period, each) for each in memory.story([]).of([period, *months])]
    if character.has_past():
        withheld = memory.withheld()
        for event in character.life.events_between(period.first, period.last):
            day = character.clock.local(event.time).date()
            keepsakes.append(Keepsake(str(day), _without_withheld_reactions(event, withheld)))
    keepsakes += [Keepsake(str(gist.marks.noted or period), gist) for gist in memory.gists(period)]
    learnt = notes.between(period.first, period.last)
    once_each = {filed.identity: Keepsake(str(filed.day), _with_its_subject(filed)) for filed in learnt}
    return [*keepsakes, *once_each.values()]


def _without_withheld_reactions(event: Event, withheld: Withheld) -> Event:
    return event._replace(react={name: text for name, text in event.react.items() if not withheld.holds(str(text))})


def _with_its_subject(filed: FiledNote) -> Note:
    """Return the note with its subject in its text, since its headings don't come with it."""
    return filed.note._replace(text=f"[{filed.subject}] {filed.note.text}") if filed.subject else filed.note


def _rank(keepsake: Keepsake) -> tuple[float, str]:
    # Equals go by their date read backwards. That scatters them, so a cut thins out the whole period evenly.
    return -_weight(keepsake.item), keepsake.when[::-1]


def _weight(item: Reflection | Event | Note) -> float:
    if isinstance(item, Reflection):
        return _REFLECTION_WEIGHT
    if isinstance(item, Event):
        return (item.importance or _UNRATED_EVENT_WEIGHT) + (_REACTION_BONUS if item.react else 0)
    if item.is_pinned:
        return _PINNED_WEIGHT
    return _LASTING_WEIGHT if item.marks.noted else _DAILY_WEIGHT
