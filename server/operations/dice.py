"""The narrator's dice, which keep one day from being like the next."""

import random
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple, TypeVar

from inner_life.server.language import phrase, tr
from inner_life.server.language.dates import weekday

T = TypeVar("T")

_LUCK = {
    phrase("bad"): 5,
    phrase("a small setback"): 17,
    phrase("ordinary"): 56,
    phrase("a small gift"): 17,
    phrase("very good"): 5,
}
_EVENT_COUNT = {2: 20, 3: 40, 4: 28, 5: 12}
# Relative to the place and season, so that no desert gets snow.
_WEATHER = {
    phrase("usual for the season"): 34,
    phrase("clear"): 16,
    phrase("overcast"): 14,
    phrase("wet"): 13,
    phrase("windy"): 8,
    phrase("warmer than usual"): 6,
    phrase("colder than usual"): 6,
    phrase("rough"): 3,
}
_SURPRISE = {False: 7, True: 1}


class Roll(NamedTuple):
    date: str
    weekday: str
    """Settings depend on it, and models miscount it."""
    luck: str
    event_count: int
    weather: str
    surprise: bool


def roll(day: date) -> Roll:
    return Roll(
        date=str(day),
        weekday=weekday(day),
        luck=tr(_draw(_LUCK)),
        event_count=_draw(_EVENT_COUNT),
        weather=tr(_draw(_WEATHER)),
        surprise=_draw(_SURPRISE),
    )


def _draw(odds: Mapping[T, int]) -> T:
    return random.SystemRandom().choices(list(odds), list(odds.values()))[0]
