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
from inner_life.storage.memory.memory import Reflection
from inner_life.storage.memory.notes import Note
from inner_life.storage.memory.periods import Period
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
    chosen = _finished_period(period, character.clock.today()) if period else due_period(character)
    if not chosen:
        return None
    return Retrospect(chosen, sorted(_keepsakes(character, chosen), key=_rank))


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
    return StoredReflection(finished, caller.character.memory.reflect(finished, as_text(text)))


def _finished_period(written: str, today: date) -> Period:
    period = Period.parse(written)
    if not period:
        raise Refusal(
            tr('period: "{text}" is neither a month like 2026-10 nor a year like 2026.', text=one_line(written, 40))
        )
    if period.last >= today:
        raise Refusal(tr("period: {period} isn't over yet. Choose one that is.", period=period))
    return period


def _keepsakes(character: Character, period: Period) -> list[Keepsake]:
    months = [] if period.month else [Period(period.year, month) for month in range(1, 13)]
    keepsakes = [Keepsake(each.period, each) for each in character.memory.reflections([period, *months])]
    if character.has_past():
        for event in character.life.events_between(period.first, period.last):
            keepsakes.append(Keepsake(str(character.clock.local(event.time).date()), event))
    notes = character.memory.notes_between(period.first, period.last)
    once_each = {note.key: Keepsake(str(day), note) for day, note in notes}
    return [*keepsakes, *once_each.values()]


def _rank(keepsake: Keepsake) -> tuple[float, str]:
    # Equals go by their date read backwards. That scatters them, so a cut thins out the whole period evenly.
    return -_weight(keepsake.item), keepsake.when[::-1]


def _weight(item: Reflection | Event | Note) -> float:
    if isinstance(item, Reflection):
        return _REFLECTION_WEIGHT
    if isinstance(item, Event):
        return (item.importance or _UNRATED_EVENT_WEIGHT) + (_REACTION_BONUS if item.react else 0)
    if item.marks.pinned:
        return _PINNED_WEIGHT
    return _LASTING_WEIGHT if item.marks.noted else _DAILY_WEIGHT
