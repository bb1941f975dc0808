"""Finds the times that a text names, such as "last Friday", "tomorrow" or 3月5日."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.search import date_ranges
from inner_life.storage.search.date_ranges import DateRange, Reader, Rule

_MOST_PHRASES = 8
_RANGE_MARKS = frozenset("to until till through - – — ~ 到 至".split())
# With one of these beside it, a phrase names a time other than the one that is asked about.
_EXCLUDING_WORDS_BEFORE = (" before ", " after ", " until ", " till ", " as of ", " next ", " every ", "每年", "每")
_EXCLUDING_WORDS_AFTER = ("之前", "以前", "之后", "以后")
# A text is about the future if it has a sign of that, and none of the past.
_FUTURE_SIGNS = (
    r"\b(?:will|shall|gonna|going to|plans?|planned|planning|scheduled?|due|upcoming|coming|am|is|are)\b|'ll\b|'re\b"
    r"|\b(?:what|who|when|anything)'?s\b|\b(?:do|does) (?:i|we|you|they|he|she)\b|\banything on\b"
)
_PAST_SIGNS = r"\b(?:did|didn't|was|were|had|happened|went|said|told|wrote|last|ago|since|remember)\b"
_CHINESE_FUTURE_SIGNS = (
    "(?<![重主只])要|(?<![开聚机约一])会|将|打算|计划|安排|准备|有(?:什么|啥|没有|事|空)|是谁的?生日"
)
_CHINESE_PAST_SIGNS = "了|过[吗么什啥哪]|记得|发生|那天|[好有][玩趣]"


class Today(NamedTuple):
    """What the words for a time are counted from."""

    waking_day: date
    """What "today" means. Until 04:00 it is the day before `calendar_day`."""
    calendar_day: date
    clock: Clock | None = None
    """Its zone tells the hemisphere. With none, seasons are northern."""

    @classmethod
    def on(cls, clock: Clock) -> "Today":
        return cls(clock.waking_day(), clock.today(), clock)


class NamedTime(NamedTuple):
    dates: DateRange
    start: int
    end: int
    """Where the phrase stands in the text."""
    is_name: bool
    """As in `Rule`."""


class _Phrase(NamedTuple):
    time: NamedTime
    read: Reader
    match: re.Match[str]


class _Shift(NamedTuple):
    offset: int
    days: int


_SHIFTS = {
    " day before ": _Shift(-1, days=1),
    " day after ": _Shift(1, days=1),
    " week before ": _Shift(-7, days=7),
    " week after ": _Shift(1, days=7),
}


def named_times(text: str, today: Today) -> list[NamedTime]:
    """Return the times that a text names, in its order. `text` is folded and unified, with single spaces."""
    looks_ahead = cache(lambda: _is_about_the_future(text))  # Most texts name no time, and are spared the question.
    phrases = sorted(_phrases(text, today, looks_ahead), key=lambda phrase: phrase.time.start)
    found = []
    while phrases:
        phrase = phrases.pop(0)
        try:
            time = phrase.time
            if phrases and _is_range(text, time, phrases[0].time):
                time = _joined(phrase, phrases.pop(0).time)
            in_context = _in_context(text, time, today.calendar_day)
        except (ValueError, OverflowError):  # It lies outside the calendar.
            continue
        if in_context and in_context.dates.first <= in_context.dates.last:
            found.append(in_context._replace(dates=_up_to_now(in_context, today, looks_ahead())))
    return found


def _is_about_the_future(text: str) -> bool:
    if re.search(_PAST_SIGNS, text):
        return False
    if text.isascii():
        return bool(re.search(_FUTURE_SIGNS, text))
    return bool(re.search(_CHINESE_FUTURE_SIGNS, text)) and not re.search(_CHINESE_PAST_SIGNS, text)


def _up_to_now(time: NamedTime, today: Today, looks_ahead: bool) -> DateRange:
    """Return a time's dates. One that is under way ends now, unless the text is about the future."""
    first, last = time.dates
    if first > today.calendar_day or last < today.waking_day:
        return time.dates
    if looks_ahead:
        return DateRange(first, max(last, today.calendar_day))
    if time.is_name or first > today.waking_day:
        return DateRange(first, min(last, today.calendar_day))
    return DateRange(first, today.calendar_day)  # In the small hours, "today" takes in what came after midnight.


def _rules(text: str) -> Iterator[Rule]:
    """Yield the rules of each language that the text may be in. The others aren't loaded."""
    if not text.isascii():
        from inner_life.storage.search import times_chinese

        yield from times_chinese.RULES
    if re.search("[a-z0-9]", text):
        from inner_life.storage.search import times_english

        yield from times_english.RULES


def _phrases(text: str, today: Today, looks_ahead: Callable[[], bool]) -> list[_Phrase]:
    clues = _clues_in(text)
    found = []
    for rule in _rules(text):
        if clues.isdisjoint(rule.clues.split()):
            continue
        matches = list(re.finditer(rule.pattern, text, re.ASCII if rule.pattern.isascii() else 0))
        for match in matches[:_MOST_PHRASES]:
            read = _reader(rule, today, looks_ahead())
            start, end = match.span()
            try:
                dates = read(match, today.calendar_day if rule.is_name else today.waking_day)
                if dates is None:
                    continue
                found.append(_Phrase(NamedTime(dates, start, end, rule.is_name), read, match))
            except (ValueError, OverflowError):
                pass  # An impossible date is blanked too, or "30 February 2026" would name February.
            text = text[:start] + "\0" * (end - start) + text[end:]
            clues = _clues_in(text)
    return found


def _clues_in(text: str) -> set[str]:
    """Return the text's characters and its English words."""
    return {*text, *re.findall("[a-z]+", text)}


def _reader(rule: Rule, today: Today, looks_ahead: bool) -> Reader:
    if rule.read_ahead and looks_ahead:
        return rule.read_ahead
    if rule.read_southern and today.clock and _is_southern(today.clock.zone_name()):
        return rule.read_southern
    return rule.read


def _is_southern(zone: str) -> bool:
    """Return whether the time zone database puts a zone's city south of the equator."""
    from importlib import resources  # Slow to load, and needed only for a text that names a season.

    folder = resources.files("tzdata") / "zoneinfo"
    cities = (folder / "zone.tab").read_text(encoding="utf-8")
    # A line of `zone.tab` has a country, a latitude and longitude, and a zone. `tzdata.zi` links old names to zones.
    latitude_signs = {name: sign for sign, name in re.findall(r"^\w\w\t([+-])\S+\t(\S+)", cities, re.MULTILINE)}
    if zone not in latitude_signs:
        links = (folder / "tzdata.zi").read_text(encoding="utf-8")
        if link := re.search(rf"^L (\S+) {re.escape(zone)}$", links, re.MULTILINE):
            zone = link[1]
    return latitude_signs.get(zone) == "-"


def _is_range(text: str, one: NamedTime, other: NamedTime) -> bool:
    gap = text[one.end : other.start].strip()
    return gap in _RANGE_MARKS or (gap == "and" and text.endswith("between ", 0, one.start))


def _joined(phrase: _Phrase, end: NamedTime) -> NamedTime:
    """Return the time from the start of one phrase to the end of the next."""
    first = phrase.time.dates.first
    if first > end.dates.last:  # "3 May to 9 May 2020" gives its year once.
        earlier = phrase.read(phrase.match, end.dates.last)
        first = earlier.first if earlier else first
    return end._replace(dates=DateRange(first, end.dates.last), start=phrase.time.start)


def _in_context(text: str, time: NamedTime, today: date) -> NamedTime | None:
    """Return the time as the words around it change it, or None if they say that another time is meant."""
    before, after = " " + text[: time.start], text[time.end :]
    for words, shift in _SHIFTS.items():
        if before.endswith(words):
            edge = time.dates.first if shift.offset < 0 else time.dates.last
            start = time.start - len(words.lstrip())
            return NamedTime(date_ranges.days(edge, shift.offset, shift.days), start, time.end, is_name=False)
    if before.endswith(" since "):
        return time._replace(dates=DateRange(time.dates.first, today), start=time.start - len("since "))
    if before.endswith(" between "):
        return time._replace(start=time.start - len("between "))
    if after.startswith("以来"):
        return time._replace(dates=DateRange(time.dates.first, today), end=time.end + len("以来"))
    # As in "the last week of term".
    is_part = text.endswith(("week", "weekend", "month"), 0, time.end) and after.startswith((" of ", " before "))
    if is_part or before.endswith(_EXCLUDING_WORDS_BEFORE) or after.startswith(_EXCLUDING_WORDS_AFTER):
        return None
    return time
