"""Stretches of the calendar, counted from today. Pure."""

from collections.abc import Callable
from datetime import date, timedelta
from re import Match
from typing import Literal, NamedTuple

CalendarUnit = Literal["day", "week", "month", "year"]
_DAYS_IN: dict[CalendarUnit, int] = {"day": 1, "week": 7, "month": 31, "year": 365}


class DateRange(NamedTuple):
    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


Reader = Callable[[Match[str], date], DateRange | None]
"""Is given a phrase's match and today. Returns None to leave the words to later rules, and raises `ValueError` for an
impossible date."""


class Rule(NamedTuple):
    """One way to name a time."""

    clues: str
    """Words or characters, between spaces. The pattern is compiled only for a text that has one of them."""
    pattern: str
    read: Reader
    is_name: bool = False
    """Like "5 March" and unlike "last week", it means the same in a text of any day."""
    read_ahead: Reader | None = None
    """Takes the place of `read` in a question about the future, where "on Friday" is the coming one."""
    read_southern: Reader | None = None
    """Takes the place of `read` south of the equator."""


def coming(read: Reader) -> Reader:
    """Turn a reader of the latest such date or month into one of the next. A phrase that has a year is unaffected."""

    def read_coming(match: Match[str], today: date) -> DateRange | None:
        latest = read(match, today)
        if latest is None or latest.last >= today or match.groupdict().get("year"):
            return latest
        return read(match, today + timedelta(365))

    return read_coming


def days(start: date, offset: int = 0, count: int = 1) -> DateRange:
    """Return `count` days, from `offset` days after `start`."""
    return DateRange(start + timedelta(offset), start + timedelta(offset + count - 1))


def months(year: int, month: int, count: int = 1) -> DateRange:
    """Return `count` whole months. `month` may run past either end of the year."""
    return DateRange(_first_of_month(year, month), _first_of_month(year, month + count) - timedelta(1))


def _first_of_month(year: int, month: int) -> date:
    years_on, month_from_zero = divmod(month - 1, 12)
    return date(year + years_on, month_from_zero + 1, 1)


def whole(unit: CalendarUnit, today: date, back: int) -> DateRange:
    """Return the calendar's day, week, month or year that is `back` before this one. A week starts on Monday."""
    if unit == "day":
        return days(today, -back)
    if unit == "week":
        return days(today, -today.weekday() - 7 * back, 7)
    return months(today.year, today.month - back) if unit == "month" else months(today.year - back, 1, 12)


def third(month: DateRange, number: int) -> DateRange:
    """Return a month's start, middle or end, counted from 0."""
    first = month.first + timedelta(10 * number)
    return DateRange(first, month.last if number == 2 else first + timedelta(9))


def up_to(start: DateRange, day: int) -> DateRange | None:
    """Return the days from `start` to a later day of the same month, or None if that day isn't later."""
    return DateRange(start.first, start.first.replace(day=day)) if day > start.first.day else None


def week_of(month: DateRange, number: int | None) -> DateRange:
    """Return a month's first, second, third or fourth seven days. With no number, return its last seven."""
    return days(month.first, 7 * (number - 1), 7) if number else days(month.last, -6, 7)


def ago(unit: CalendarUnit, today: date, count: int) -> DateRange:
    """Return the day, month or year that was `count` ago. A week is the seven days around that day."""
    return days(today, -7 * count - 3, 7) if unit == "week" else whole(unit, today, count)


def past(unit: CalendarUnit, today: date, count: int) -> DateRange:
    """Return the last `count` days, weeks, months or years, up to today."""
    return DateRange(today - timedelta(_DAYS_IN[unit] * count), today)


def in_week(today: date, back: int, weekday: int, count: int = 1) -> DateRange:
    """Return `count` days from a weekday of the week that is `back` before this one. Monday is 0."""
    return days(whole("week", today, back).first, weekday, count)


def latest_weekday(today: date, weekday: int) -> DateRange:
    """Return the last such weekday before today."""
    days_back = (today.weekday() - weekday) % 7
    return days(today, -(days_back or 7))


def latest_day_of_month(today: date, day: int) -> DateRange:
    """Return that day of this month, or of last month if it is still to come."""
    month = whole("month", today, 1 if day > today.day else 0)
    return days(month.first.replace(day=day))


def coming_day_of_month(today: date, day: int) -> DateRange:
    """Return that day of this month, or of next month if it has passed."""
    month = whole("month", today, -1 if day < today.day else 0)
    return days(month.first.replace(day=day))


def in_year(make: Callable[[int], DateRange], year: int | None, today: date, *, ended: bool = False) -> DateRange:
    """Return what `make` gives for the year. With no year, return the latest that has begun, or that has `ended`."""
    if year:
        return make(year)
    for each in range(today.year, today.year - 9, -1):  # Leap days can be eight years apart.
        try:
            dates = make(each)
        except ValueError:
            continue
        if dates.last < today or (dates.first <= today and not ended):
            return dates
    raise ValueError("no such date")


def calendar_date(year: int | None, month: int, day: int | None, today: date, *, ended: bool = False) -> DateRange:
    """Return a day, or with no `day` the whole month."""

    def make(year: int) -> DateRange:
        named = date(year, month, 1 if day is None else day)
        return months(year, month) if day is None else days(named)

    return in_year(make, year, today, ended=ended)


def season(year: int | None, number: int, today: date, *, ended: bool = False, southern: bool = False) -> DateRange:
    """Return a season, with spring as 0. One that spans a new year belongs to the year in which it starts."""
    quarter = (number + 2) % 4 if southern else number
    return in_year(lambda year: months(year, 3 + 3 * quarter, 3), year, today, ended=ended)
