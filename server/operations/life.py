"""Narrating the character's days, and reacting to them."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from inner_life.server.briefing.parts.opening import dated_setting
from inner_life.server.caller import Caller
from inner_life.server.operations.operation import operation
from inner_life.storage.life import changes, narration
from inner_life.storage.life.events import Event
from inner_life.storage.life.history import History, read_history
from inner_life.storage.problems import Problem
from inner_life.storage.text import one_line

_MOST_MILESTONES = 20


class NarratorBrief(NamedTuple):
    """What a narrator needs. It holds nothing of the user, of memory or of the future."""

    setting: str
    history: History
    milestones: list[Event]
    intentions: list[Event]
    problems: list[Problem]


@operation(needs="react")
def react(
    caller: Caller, event_id: str, reaction: Mapping[str, str], *, day: date | None = None, done: bool | None = None
) -> Event:
    """Record a feeling, a thought or an action on an event that has happened."""
    return changes.react(caller.character.life.folders, one_line(event_id), reaction, day, done)


@operation(needs="react")
def add_plan(caller: Caller, text: str, said_at: datetime) -> str:
    """Keep what the character said that it would do as an open intention, and return its id. It is safe to repeat.

    An event closes it by naming that id in `follows`, and so does `react` with `done`.
    """
    return narration.add_plan(caller.character.life.folders, text, said_at)


@operation(needs="narrate")
def brief_narrator(caller: Caller) -> NarratorBrief:
    """Return the story so far, for whoever writes the next days."""
    life = caller.character.life
    is_withheld = caller.character.memory.withheld().holds
    history = read_history(life.folders).hiding(is_withheld)
    window = life.window(24).hiding(is_withheld)
    setting, setting_problem = life.setting()
    setting = dated_setting(caller.character, setting)
    problems = [setting_problem, *window.problems] if setting_problem else window.problems
    return NarratorBrief(setting, history, life.milestones(window, _MOST_MILESTONES), window.intentions, problems)


@operation(needs="narrate")
def narrate(caller: Caller, day: date, events: Sequence[Mapping[str, Any]], summary: str) -> list[str]:
    """Add events to a day, and return their ids. Sending the same events again adds nothing."""
    return narration.write_day(caller.character.life.folders, day, events, summary.strip())


@operation(needs="narrate")
def remove_event(caller: Caller, event_id: str, day: date | None = None) -> Event:
    """Take out an event that was written by mistake. Its file keeps it aside."""
    return changes.remove(caller.character.life.folders, one_line(event_id), day)
