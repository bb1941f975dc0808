"""Reads the dates of a note, as a model or a person words them."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from inner_life.storage.clock import Clock, parse_moment, split_date
from inner_life.storage.memory.words import DAYS_FROM_TODAY, WORDS_FOR_NO_DATE
from inner_life.storage.memory.yearly import Yearly
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line

_LONGEST_DATE = 60


class Due(NamedTuple):
    day: date
    time: str = ""
    """Such as "07:30", on the character's clock."""


def means_no_date(written: str) -> bool:
    """Return whether this is a word such as "none", which clears a date."""
    return written.lower() in WORDS_FOR_NO_DATE


def read_due(written: str, today: date, clock: Clock) -> Due:
    """Read a date or a word such as "tomorrow", with or without a time of day. Words count from `today`."""
    day, rest = _split_day(written[:_LONGEST_DATE].strip().lower(), today)
    if day and not rest:
        return Due(day)
    moment = parse_moment(re.sub(r"^[t,\s]*(?:at\s+)?", "", rest), day) if day else None
    if moment and date.min.year < moment.year < date.max.year:  # At the calendar's ends a change of zone overflows.
        local = clock.local(moment)
        return Due(local.date(), f"{local:%H:%M}")
    raise Refusal(Problem("not_a_due_date", text=one_line(written, 40)))


def read_yearly(written: str) -> Yearly:
    yearly = Yearly.parse(written[:_LONGEST_DATE])
    if not yearly:
        raise Refusal(Problem("not_a_yearly_day", text=one_line(written, 40)))
    return yearly


def _split_day(text: str, today: date) -> tuple[date | None, str]:
    """Return the day that the text starts with, and the rest of it."""
    for word, days in DAYS_FROM_TODAY.items():
        if text.startswith(word):
            return today + timedelta(days=days), text.removeprefix(word)
    return split_date(text) or (None, text)
