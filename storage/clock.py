"""The time, in the character's zone, and dates as people spell them."""

import re
import time as system_time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line

_DAYS_BACK = {"today": 0, "yesterday": 1, "今天": 0, "昨天": 1, "前天": 2}
_A_LEAP_YEAR = 1972
# Compiled on first use, since what we write ourselves needs neither.
_WRITTEN_DATE = r"(\d{4})(?:([-/.])(\d{1,2})\2(\d{1,2})(?!\d)|\s*年\s*(\d{1,2})\s*月\s*(\d{1,2})(?!\d)\s*[日号]?)"
_TIME = r"(?i)(\d{1,2})[:：](\d\d)(?:[:：](\d\d)(?:[.,](\d+))?)?\s*+([ap]m)?\s*+(z|utc|[+-]\d\d(?::?\d\d)?)?"


def split_date(text: str) -> tuple[date, str] | None:
    """The year-first date that `text` starts with, and the rest of it."""
    try:
        if text[4:5] == text[7:8] == "-" and text[10:] in ("", ".md") and len(text) > 9 and text.isascii():
            return date.fromisoformat(text[:10]), text[10:]
        if not (match := re.match(_WRITTEN_DATE, text)):
            return None
        return date(int(match[1]), int(match[3] or match[5]), int(match[4] or match[6])), text[match.end() :]
    except ValueError:
        return None


def date_in_name(name: str) -> date | None:
    """The date that is the whole of a title, or of a file's or folder's name. `261006` counts too."""
    if name.isdecimal() and len(name) in (6, 8):
        try:
            return date.fromisoformat(name if len(name) == 8 else f"20{name}")
        except ValueError:
            return None
    found = split_date(name)
    return found[0] if found and not found[1] else None


def parse_moment(text: str, day: date | None = None) -> datetime | None:
    """A date and time, or a bare time on `day`. The result is naive unless the text has an offset."""
    text = text.strip()
    if text[4:20:3] in ("--T::+", "--T::-") and len(text) == len("2026-10-06T08:15:00+08:00"):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if found := split_date(text):
        day, text = found[0], found[1].lstrip("Tt ")
    if day is None or not (match := re.fullmatch(_TIME, text)):
        return None
    hour, half_of_day = int(match[1]), (match[5] or "").lower()
    if half_of_day:
        if hour > 12:
            return None
        hour = hour % 12 + (12 if half_of_day == "pm" else 0)
    offset = (match[6] or "").upper().replace("UTC", "Z")
    try:
        return datetime.fromisoformat(f"{day}T{hour:02}:{match[2]}:{match[3] or '00'}.{match[4] or 0}{offset}")
    except ValueError:
        return None


@lru_cache(maxsize=32)
def find_zone(name: str) -> ZoneInfo | None:
    """The IANA zone of that name, in any letter case."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return next((ZoneInfo(known) for known in available_timezones() if known.lower() == name.lower()), None)


def system_zone() -> object:
    """Changes when the system's time zone does."""
    if hasattr(system_time, "tzset"):
        system_time.tzset()
    return system_time.timezone, system_time.altzone, system_time.tzname


class Clock:
    """`zone` is None for the system's own."""

    def __init__(self, zone: tzinfo | None = None, source: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.zone = zone
        self._source = source

    def in_zone(self, zone: tzinfo | None) -> "Clock":
        return Clock(zone, self._source)

    def now(self) -> datetime:
        return self.local(self._source())

    def instant(self) -> datetime:
        """Now in UTC, for arithmetic: adding hours to a local time goes wrong when the clocks change."""
        return self._source().astimezone(UTC)

    def waking_day(self) -> date:
        """Return the day that a person who is still up calls today: until 04:00, that is the day before."""
        return (self.now() - timedelta(hours=4)).date()

    def today(self) -> date:
        return self.now().date()

    def local(self, moment: datetime) -> datetime:
        """`moment` on the character's clock. A naive one is taken to be on it already."""
        if moment.tzinfo is None and self.zone:
            return moment.replace(tzinfo=self.zone)
        try:
            return moment.astimezone(self.zone)
        except OSError:  # Windows has no local time before 1970. It applies much the same rules to every year.
            zone = datetime(_A_LEAP_YEAR, moment.month, moment.day, moment.hour, moment.minute).astimezone().tzinfo
            return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def goes_back_on(self, day: date) -> bool:
        """Whether some times of that day come twice."""
        try:
            start = self.local(datetime.combine(day, time.min))
            end = self.local(datetime.combine(day, time(23, 59, fold=1)))
        except (OverflowError, ValueError):
            return False
        return (start.utcoffset() or timedelta()) > (end.utcoffset() or timedelta())

    def zone_name(self) -> str:
        if self.zone:
            return str(self.zone)
        import tzlocal  # Too slow to load for the hook, which never asks.

        try:
            return tzlocal.get_localzone_name() or ""
        except (LookupError, ValueError, OSError):
            return ""

    def parse_day(self, text: str, argument: str = "date") -> date:
        word = text.strip().lower()
        if word in _DAYS_BACK:
            return self.today() - timedelta(days=_DAYS_BACK[word])
        if (found := split_date(word)) and not found[1]:
            return found[0]
        if moment := parse_moment(word):
            try:
                return self.local(moment).date()
            except (OverflowError, ValueError, OSError):
                pass
        raise Refusal(Problem("not_a_date", argument=argument, text=one_line(text, 40)))

    def parse_range(self, start: str | None, end: str | None) -> tuple[date | None, date | None]:
        first = self.parse_day(start, "from") if start else None
        last = self.parse_day(end, "to") if end else None
        if first and last and first > last:
            raise Refusal(Problem("range_reversed", first=first, last=last))
        return first, last
