"""The dated names in a folder, in order. There are years of them, and the hook has time to parse only a few. Pure."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from heapq import merge
from typing import NamedTuple

from inner_life.storage.clock import date_in_name


class Dated(NamedTuple):
    day: date
    name: str


def in_order(each: Dated) -> tuple[date, str, str]:
    return each.day, each.name.lower(), each.name


class DatedNames:
    """Dated names, looked up by day.

    The `usual` names are sorted and all spelled one way, which `digits` turns into YYYYMMDD. They are found by
    bisection, and parsed only when asked for. The few `others` come parsed already.
    """

    def __init__(self, usual: list[str], digits: Callable[[str], str], others: Iterable[Dated]) -> None:
        self._usual = usual
        self._digits = digits
        self._others = sorted(others, key=in_order)

    def __len__(self) -> int:
        return len(self._usual) + len(self._others)

    def between(self, first: date, last: date) -> list[Dated]:
        """Return the names from `first` to `last`, oldest first."""
        start = bisect_left(self._usual, _digits_of(first), key=self._digits)
        usual = self._parsed(self._usual[start : self._end(last)])
        others = (each for each in self._others if first <= each.day <= last)
        return sorted((*usual, *others), key=in_order)

    def back_from(self, last: date) -> Iterator[Dated]:
        """Yield the names up to `last`, newest first."""
        usual = self._parsed(reversed(self._usual[: self._end(last)]))
        others = (each for each in reversed(self._others) if each.day <= last)
        return merge(usual, others, key=in_order, reverse=True)

    def months(self) -> set[tuple[int, int]]:
        """Return each year and month that has a name."""
        found = {(each.day.year, each.day.month) for each in self._others}
        place = 0
        while place < len(self._usual):
            month = self._digits(self._usual[place])[:6]
            if day := date_in_name(f"{month}01"):
                found.add((day.year, day.month))
            place = bisect_right(self._usual, f"{month}99", lo=place + 1, key=self._digits)  # The next month's first.
        return found

    def _end(self, last: date) -> int:
        return bisect_right(self._usual, _digits_of(last), key=self._digits)

    def _parsed(self, names: Iterable[str]) -> Iterator[Dated]:
        return (Dated(day, name) for name in names if (day := date_in_name(self._digits(name))))


def _digits_of(day: date) -> str:
    return day.isoformat().replace("-", "")
