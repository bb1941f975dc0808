"""A day that comes round each year, on the solar or the Chinese lunar calendar. Pure."""

import re
from datetime import date
from typing import NamedTuple

_MONTH_NAMES = "january february march april may june july august september october november december".split()
_CHINESE_DIGITS = "一二三四五六七八九"
_LUNAR_MONTH_NAMES = {"正": 1, "冬": 11, "腊": 12, "臘": 12}
_A_LEAP_YEAR = 2000

_LUNAR = r"\s*(?:lunar|[农農阴陰旧舊][历曆])\s*[:：]?\s*"
_LEAP = r"(?:leap|[闰閏])\s*"
_MONTH_THEN_DAY = r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?"
_DAY_THEN_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>[a-z]{3,9})\.?"
_IN_NUMBERS = (
    r"(?:(?P<year>\d{4})\s*[-/.年]\s*)?(?P<month>\w{1,2}?)\s*(?P<separator>[-/.月])\s*(?P<day>\w{1,3}?)\s*"
    r"(?P<suffix>[日号號]?)"
)


class Yearly(NamedTuple):
    month: int
    day: int
    is_lunar: bool = False
    is_leap_month: bool = False
    """Most years lack the leap month, so its day also comes round in the ordinary month of that number."""

    def __str__(self) -> str:
        calendar = "lunar leap " if self.is_leap_month else "lunar " if self.is_lunar else ""
        return f"{calendar}{self.month:02}-{self.day:02}"

    @classmethod
    def parse(cls, text: str) -> "Yearly | None":
        """Return the day that `text` names, or None if it names none or could mean two, as `03/04` and 八月十五 do."""
        text, lunar_words = re.subn(_LUNAR, "", text.strip().lower())
        text, leap_words = re.subn(_LEAP, "", text)
        found = _read_day(text, is_lunar=bool(lunar_words or leap_words))
        if found is None or not found._exists():
            return None
        return found._replace(is_leap_month=bool(leap_words))

    def between(self, first: date, last: date) -> list[date]:
        """Return the dates on which it falls, from `first` to `last`."""
        days = []
        for year in range(first.year - 1, last.year + 1):  # The end of a lunar year falls in the next solar one.
            days.append(self._in_year(year, in_leap_month=False))
            if self.is_leap_month:
                days.append(self._in_year(year, in_leap_month=True))
        return [day for day in days if day and first <= day <= last]

    def _exists(self) -> bool:
        if self.is_lunar:
            return 1 <= self.month <= 12 and 1 <= self.day <= 30
        return _solar_date(_A_LEAP_YEAR, self.month, self.day) is not None

    def _in_year(self, year: int, *, in_leap_month: bool) -> date | None:
        """Return its date in that year. If the month is a day too short, as February can be, that is the day before."""
        for day in (self.day, self.day - 1):
            if self.is_lunar:
                found = _from_lunar(year, self.month, day, in_leap_month)
            else:
                found = _solar_date(year, self.month, day)
            if found:
                return found
        return None


def month_named(word: str) -> int:
    """Return the number of the month with this English name, or the start of it. Return 0 for any other word."""
    for number, name in enumerate(_MONTH_NAMES, 1):
        if name.startswith(word.lower()):
            return number
    return 0


def year_in(text: str) -> str:
    """Return the year in a day such as `1990-03-14`, or "" if it has none."""
    year = re.search(r"\d{4}", text)
    return year[0] if year else ""


def read_worded_day(text: str) -> Yearly | None:
    """Read `March 14` or `14th of March`, in lower case."""
    match = re.fullmatch(_MONTH_THEN_DAY, text) or re.fullmatch(_DAY_THEN_MONTH, text)
    if match and month_named(match["month"]):
        return Yearly(month_named(match["month"]), int(match["day"]))
    return None


def _read_day(text: str, *, is_lunar: bool) -> Yearly | None:
    if worded := read_worded_day(text):
        return worded._replace(is_lunar=is_lunar)
    match = re.fullmatch(_IN_NUMBERS, text)
    if not match:
        return None
    month = _LUNAR_MONTH_NAMES.get(match["month"]) or _number(match["month"])
    day = _number(match["day"])
    if is_lunar:
        return Yearly(month, day, is_lunar=True)

    if not (match["day"].isdecimal() or match["suffix"]):
        # 正月初一 can only be lunar. 八月十五 usually is, but not always.
        is_surely_lunar = match["month"] in _LUNAR_MONTH_NAMES or match["day"][0] in "初廿卅"
        return Yearly(month, day, is_lunar=True) if is_surely_lunar else None
    may_be_day_first = match["separator"] in "/." and not match["year"] and day <= 12 and day != month
    return None if may_be_day_first else Yearly(month, day)


def _number(text: str) -> int:
    """Read digits, or numerals such as 八, 初五, 十五 and 廿三. Return 0 for anything else."""
    if text.isdecimal():
        return int(text)
    numerals = text.removeprefix("初").replace("廿", "二十").replace("卅", "三十")
    match = re.fullmatch(f"(?P<tens>[二三]?十)?(?P<ones>[{_CHINESE_DIGITS}])?", numerals)
    if not match:
        return 0
    tens = {None: 0, "十": 10, "二十": 20, "三十": 30}[match["tens"]]
    ones = _CHINESE_DIGITS.index(match["ones"]) + 1 if match["ones"] else 0
    return tens + ones


def _solar_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _from_lunar(year: int, month: int, day: int, in_leap_month: bool) -> date | None:
    from lunardate import LunarDate  # It builds its tables as it loads, and few characters have a lunar date.

    try:
        solar: date = LunarDate(year, month, day, in_leap_month).to_solar_date()
    except ValueError:
        return None
    return solar
