"""The reasons that a character may have to speak first."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.jobs.material import event_line, lines_of, note_line
from inner_life.server.jobs.reconcile import OPEN_THREAD
from inner_life.server.language import tr
from inner_life.server.language.dates import age
from inner_life.storage.jobs.done import key_for
from inner_life.storage.relationship.us import Us
from inner_life.storage.text import one_line

_JUST_PAST = timedelta(days=2)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_WORTH_TELLING = 3
_STILL_NEWS_HOURS = 36


class Cause(NamedTuple):
    key: str
    text: str


def causes_to_speak(character: Character) -> Iterator[Cause]:
    """Yield the causes that there are now, the strongest first, whether or not they have been used."""
    if character.has("memory"):
        yield from _due_notes(character)
    if character.has("life"):
        yield from _events(character)
    if character.has("memory"):
        yield from _open_threads(character)


def _due_notes(character: Character) -> Iterator[Cause]:
    today = character.clock.today()
    due = character.memory.current_notes().due_between(today - _JUST_PAST, today)
    for day, filed in sorted(due, key=lambda each: each[0], reverse=True):
        text = tr("A note about the user, due {when}: {note}", when=age(day, today), note=note_line(filed))
        yield Cause(key_for(filed.note.key, day), text)


def _events(character: Character) -> Iterator[Cause]:
    events = [each for each in character.life.window(_STILL_NEWS_HOURS).events if each.importance >= _WORTH_TELLING]
    for event in sorted(events, key=lambda event: (event.importance, event.time), reverse=True):
        yield Cause(key_for(event.key()), tr("An event of your own life: {event}", event=event_line(event, character)))


def _open_threads(character: Character) -> Iterator[Cause]:
    """Yield the lines of `us` that are labelled as open threads. One that names a day waits until that has passed."""
    today = character.clock.today().isoformat()
    labels = (OPEN_THREAD.casefold(), tr(OPEN_THREAD).casefold())
    for line in lines_of(Us(character.persona).text()):
        plain = one_line(line).lstrip("-*• ")
        if plain.casefold().startswith(labels) and all(day < today for day in _DATE.findall(plain)):
            yield Cause(key_for(plain), plain)
