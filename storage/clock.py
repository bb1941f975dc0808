"""The time, in the character's zone, and dates as people spell them."""

import re
import time as system_time
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, available_timezones

from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line

_DAYS_BACK = {"today": 0, "yesterday": 1, "今天": 0, "昨天": 1, "前天": 2}
_A_LEAP_YEAR = 1972
_MONTHS = "january february march april may june july august september october november december".split()

_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?|(?:周|星期)[一二三四五六日天])"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH_NAME = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?P<year>\d{4})"
# 03/04/2026 is missing on purpose: it means one day in London and another in New York.
_DATE_FORMS = (
    rf"{_YEAR}(?P<separator>[-/.])(?P<month>\d\d?)(?P=separator)(?P<day>\d\d?)(?!\d)",  # 2026-10-06
    rf"{_YEAR}\s*年\s*(?P<month>\d\d?)\s*月\s*(?P<day>\d\d?)(?!\d)\s*[日号]?",  # 2026年10月6日
    rf"(?i)(?:{_WEEKDAY},?\s+)?{_DAY}\.?[-/\s]*(?:of\s+)?{_MONTH_NAME}[-/,\s]*{_YEAR}(?!\d)",  # Tue, 6 Oct 2026
    rf"(?i)(?:{_WEEKDAY},?\s+)?{_MONTH_NAME}[-/\s]*{_DAY}[-/,\s]+{_YEAR}(?!\d)",  # October 6th, 2026
    rf"(?i){_YEAR}[-/\s]{_MONTH_NAME}[-/\s]{_DAY}(?!\d)",  # 2026-Oct-06
)
_AS_WE_WRITE_IT = r"(?a)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-](?:0\d|1[0-4]):[0-5]\d"
_BETWEEN_DATE_AND_TIME = rf"(?i)^[,，\s]*(?:{_WEEKDAY}[,，\s]*)?(?:at\s|t|@|[-–]\s)?\s*"
_OFFSET = r"(?i)(?:utc|gmt)?\s*+(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?"
_TIME = r"""(?ix)
    (?P<chinese_half>凌晨|早上|上午|下午|晚上)? \s*+
    (?P<hour>\d\d?)
    (?: [:：](?P<minute>\d\d) (?: [:：](?P<second>\d\d) (?:[.,](?P<fraction>\d+))? )? )?
    \s*+ (?: (?P<half>[ap]) \.?m\.? )?
    \s*+ (?P<zone>.*)
"""
_CHINESE_TIME = r"(?P<hour>\D{0,3}\d\d?)[点點时時](?:(?P<half_past>半)|(?P<minute>\d\d?)分?|整)?"


def split_date(text: str) -> tuple[date, str] | None:
    """Return the date that `text` starts with, and the rest of the text."""
    if not re.search(r"\d{4}", text):  # Every form has a year.
        return None
    for form in _DATE_FORMS:
        if match := re.match(form, text):
            try:
                day = date(int(match["year"]), _month_number(match["month"]), int(match["day"]))
            except ValueError:
                return None
            return day, text[match.end() :]
    return None


def parse_date(text: str) -> date | None:
    """Return the date that is the whole of `text`."""
    found = split_date(text)
    if found is None:
        return None
    day, rest = found
    return None if rest else day


def date_in_name(name: str) -> date | None:
    """Return the date that is the whole of a title, or of a file's or folder's name. `261006` counts too."""
    if name.isdecimal() and len(name) in (6, 8):
        try:
            return date.fromisoformat(name if len(name) == 8 else f"20{name}")
        except ValueError:
            return None
    return parse_date(name)


def parse_moment(text: str, day: date | None = None) -> datetime | None:
    """Read a date and time, or a bare time on `day`. The result is naive unless the text has an offset."""
    text = text.strip()
    if re.fullmatch(_AS_WE_WRITE_IT, text):  # A turn reads a month of events, and nearly all have this form.
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return None
    if found := split_date(text):
        day, rest = found
        text = re.sub(_BETWEEN_DATE_AND_TIME, "", rest)
    if day is None:
        return None
    try:
        return datetime.combine(day, _read_time(text))
    except ValueError:
        return None


def parse_offset(text: str) -> timezone | None:
    """Read an offset from UTC, such as `Z`, `+08:00` or `GMT-5`."""
    if text.lower() in ("z", "utc", "gmt"):
        return UTC
    match = re.fullmatch(_OFFSET, text)
    if not match or int(match["hours"]) > 14:
        return None
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return timezone(-offset if match["sign"] == "-" else offset)


def _month_number(written: str) -> int:
    """Read a month's number, its English name, or the start of that name. Raise ValueError for any other word."""
    if written.isdecimal():
        return int(written)
    for number, name in enumerate(_MONTHS, 1):
        if name.startswith(written.lower()):
            return number
    raise ValueError("no such month")


def _read_time(text: str) -> time:
    """Read a time of day, with any offset. Raise ValueError if `text` is anything else."""
    match = re.fullmatch(_TIME, _in_figures(text))
    if not match or not (match["minute"] or match["half"]):
        raise ValueError("not a time")
    zone = None
    if match["zone"]:
        # JavaScript adds the zone's name: GMT+0800 (China Standard Time).
        offset, _, _ = match["zone"].partition(" (")
        zone = parse_offset(offset)
        if zone is None:
            raise ValueError("not an offset")
    hour = _hour_of_day(int(match["hour"]), (match["half"] or match["chinese_half"] or "").lower())
    microsecond = int((match["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(match["minute"] or 0), int(match["second"] or 0), microsecond, zone)


def _in_figures(text: str) -> str:
    """Return a time such as 下午3点半 as 下午3:30, and any other text as it is."""
    match = re.fullmatch(_CHINESE_TIME, text)
    if not match:
        return text
    minute = 30 if match["half_past"] else int(match["minute"] or 0)
    return f"{match['hour']}:{minute:02}"


def _hour_of_day(hour: int, half: str) -> int:
    """Return the hour from 0 to 23. `half` is "a", "p", a Chinese word for a part of the day, or empty."""
    if not half:
        return hour
    if hour > 12 or (half == "晚上" and not 5 <= hour <= 11):  # 晚上12:30 may be on either of two days.
        raise ValueError("not on a twelve-hour clock")
    return hour % 12 + (12 if half in ("p", "下午", "晚上") else 0)


@lru_cache(maxsize=32)
def find_zone(name: str) -> ZoneInfo | None:
    """Return the IANA zone of that name, in any letter case."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return next((ZoneInfo(known) for known in available_timezones() if known.lower() == name.lower()), None)


def system_zone() -> object:
    """Return a value that changes when the system's time zone does."""
    if hasattr(system_time, "tzset"):
        system_time.tzset()
    return system_time.timezone, system_time.altzone, system_time.tzname


class Clock:
    """Tells the time in a zone. `zone` is None for the system's own."""

    def __init__(self, zone: tzinfo | None = None, source: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.zone = zone
        self._source = source

    def in_zone(self, zone: tzinfo | None) -> "Clock":
        return Clock(zone, self._source)

    def now(self) -> datetime:
        return self.local(self._source())

    def instant(self) -> datetime:
        """Return now in UTC, for arithmetic: adding hours to a local time goes wrong when the clocks change."""
        return self._source().astimezone(UTC)

    def waking_day(self) -> date:
        """Return the day that a person who is still up calls today: until 04:00, that is the day before."""
        return (self.now() - timedelta(hours=4)).date()

    def today(self) -> date:
        return self.now().date()

    def local(self, moment: datetime) -> datetime:
        """Return `moment` on the character's clock. A naive one is taken to be on it already."""
        if moment.tzinfo is None and self.zone:
            return moment.replace(tzinfo=self.zone)
        try:
            return moment.astimezone(self.zone)
        except OSError:  # Windows has no local time before 1970. It applies much the same rules to every year.
            zone = datetime(_A_LEAP_YEAR, moment.month, moment.day, moment.hour, moment.minute).astimezone().tzinfo
            return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def goes_back_on(self, day: date) -> bool:
        """Return whether the clocks go back on that day, so that some of its times come twice."""
        try:
            start = self.local(datetime.combine(day, time.min))
            end = self.local(datetime.combine(day, time(23, 59, fold=1)))
        except (OverflowError, ValueError):
            return False
        return (start.utcoffset() or timedelta()) > (end.utcoffset() or timedelta())

    def zone_name(self) -> str:
        """Return the zone's IANA name, or "" if the system doesn't tell."""
        if self.zone:
            return str(self.zone)
        import tzlocal  # Too slow to load for the hook, which never asks.

        try:
            return tzlocal.get_localzone_name() or ""
        except (LookupError, ValueError, OSError):
            return ""

    def parse_day(self, text: str, argument: str = "date") -> date:
        """Read a date that a caller gave, or refuse it under the name of its `argument`."""
        word = text.strip().lower()
        if word in _DAYS_BACK:
            return self.today() - timedelta(days=_DAYS_BACK[word])
        if day := parse_date(word):
            return day
        not_a_date = Refusal(Problem("not_a_date", argument=argument, text=one_line(text, 40)))
        moment = parse_moment(word)
        if moment is None:
            raise not_a_date
        try:
            return self.local(moment).date()
        except (OverflowError, ValueError, OSError):
            raise not_a_date from None

    def parse_range(self, start: str | None, end: str | None) -> tuple[date | None, date | None]:
        """Read the first and last day of a range. Either end may be open."""
        first = self.parse_day(start, "from") if start else None
        last = self.parse_day(end, "to") if end else None
        if first and last and first > last:
            raise Refusal(Problem("range_reversed", first=first, last=last))
        return first, last
