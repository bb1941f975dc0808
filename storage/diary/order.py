"""The order in which a day's entries were written. Their headers hold only a time of day."""

import heapq
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.diary.format import Entry


class _Position(NamedTuple):
    """What entries from several files are sorted by."""

    is_closing_amendment: bool
    """An amendment at a file's end may bear the time of a later day, so it goes after everything else."""
    moment: float


def moments(day: date, times: Sequence[str], clock: Clock) -> list[float]:
    """Return a number to sort by for each `HH:MM`. The times come in their file's order.

    When the clocks go back an hour comes twice, and its second pass starts where the times within it step back.
    """
    if not clock.goes_back_on(day):
        return [int(at.replace(":", "")) for at in times]
    found = []
    previous_in_that_hour = ""
    is_second_pass = False
    for at in times:
        wall_time = datetime.combine(day, time.fromisoformat(at))
        first = clock.local(wall_time).timestamp()
        second = clock.local(wall_time.replace(fold=1)).timestamp()
        if second > first:
            is_second_pass = is_second_pass or at < previous_in_that_hour
            previous_in_that_hour = at
        found.append(second if is_second_pass else first)
    return found


def merge(day: date, files: Sequence[list[Entry]], clock: Clock) -> list[Entry]:
    """Return the entries of several files as one page. An entry stands as often as in the file that has it most."""
    if len(files) == 1:
        return files[0]
    in_earlier_files: Counter[Entry] = Counter()
    runs = []
    for entries in files:
        in_this_file: Counter[Entry] = Counter()
        run = []
        for position, entry in zip(_positions(day, entries, clock), entries, strict=True):
            in_this_file[entry] += 1
            if in_this_file[entry] > in_earlier_files[entry]:
                run.append((position, entry))
        runs.append(run)
        in_earlier_files |= in_this_file
    return [entry for _, entry in heapq.merge(*runs, key=lambda pair: pair[0])]


def _positions(day: date, entries: list[Entry], clock: Clock) -> list[_Position]:
    last_ordinary = max((number for number, entry in enumerate(entries) if entry.kind != "amend"), default=-1)
    times = moments(day, [entry.at for entry in entries], clock)
    return [_Position(number > last_ordinary, moment) for number, moment in enumerate(times)]
