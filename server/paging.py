"""Hands out a list of texts in portions, so that each result fits a budget. Pure."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

_FEWEST_CHARACTERS = 4


class Cursor(NamedTuple):
    """A place in a list of texts. It is written `3`, or `3.250` for a place inside a text."""

    item: int = 0
    character: int = 0

    @classmethod
    def parse(cls, text: str) -> "Cursor | None":
        match = re.fullmatch(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?", text)
        return cls(int(match[1]), int(match[2] or 0)) if match else None

    def __str__(self) -> str:
        return f"{self.item}.{self.character}" if self.character else str(self.item)


class Portion(NamedTuple):
    texts: dict[int, str]
    """By their numbers in the list. Only the first can be part of a text."""
    next: Cursor | None
    """Where the rest begins, if there is any."""


def largest_portion(texts: Sequence[str], start: Cursor, fits: Callable[[Portion], bool]) -> Portion:
    """Return as many texts from `start` on as fit. If not even one does, return as much of it as fits.

    A few characters are given even if they don't fit, so that a reader always gets to the end.
    """
    rest = list(texts[start.item :])
    if not rest:
        return Portion({}, None)
    rest[0] = rest[0][start.character :]

    def whole_texts(count: int) -> Portion:
        following = Cursor(start.item + count) if count < len(rest) else None
        return Portion(dict(enumerate(rest[:count], start.item)), following)

    def part_of_the_first(length: int) -> Portion:
        return Portion({start.item: rest[0][:length]}, Cursor(start.item, start.character + length))

    if fits(whole_texts(len(rest))):
        return whole_texts(len(rest))
    if count := _largest_below(len(rest), lambda count: fits(whole_texts(count))):
        return whole_texts(count)
    length = max(_largest_below(len(rest[0]), lambda length: fits(part_of_the_first(length))), _FEWEST_CHARACTERS)
    return part_of_the_first(length) if length < len(rest[0]) else whole_texts(1)


def _largest_below(limit: int, is_small_enough: Callable[[int], bool]) -> int:
    """Return the largest number from 1 to `limit - 1` that is small enough, or 0 if none is."""
    return bisect_left(range(1, limit), True, key=lambda number: not is_small_enough(number))
