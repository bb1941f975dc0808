"""How English names a time, and how digits do. Of two rules that overlap, the earlier wins."""

from datetime import date
from functools import partial
from re import Match

from inner_life.storage.search import date_ranges
from inner_life.storage.search.date_ranges import CalendarUnit, DateRange, Rule, coming
from inner_life.storage.search.english import MONTHS

_MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SATURDAY = 5
_SEASONS = {"spring": 0, "summer": 1, "autumn": 2, "fall": 2, "winter": 3}
_UNITS: dict[str, CalendarUnit] = {"day": "day", "night": "day", "week": "week", "month": "month", "year": "year"}
_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_NUMBERS = {word: number for words in (_CARDINALS, _ORDINALS) for number, word in enumerate(words, 1)}
_NUMBERS |= {"a": 1, "an": 1, "thirty": 30, "thirtieth": 30}

_MONTH_CLUES, _WEEKDAY_CLUES, _SEASON_CLUES = map(" ".join, (_MONTH_NUMBERS, _WEEKDAYS, _SEASONS))
_DIGITS = " ".join("0123456789")
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\b\.?"
_ANY_MONTH = rf"(?:{'|'.join(_MONTH_NUMBERS)})\b"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})\b"
_BEFORE_A_WEEKDAY = "|".join(rf"(?<=\b{word} )" for word in "on do doing for from since happened".split())
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})\b"
_TENS = "(?:twenty[- ]|thirty[- ])?"
_DAY = rf"(?P<day>\d\d?(?:st|nd|rd|th)?|{_TENS}(?:{'|'.join(_ORDINALS)}|thirtieth))\b"
_UNTIL = r"(?:[-–]| to )(?P<until>\d\d?(?:st|nd|rd|th)?)\b"
_COUNT = rf"(?P<count>\d{{1,4}}|an?|{_TENS}(?:{'|'.join(_CARDINALS)}|thirty))"
_UNIT = r"(?P<unit>day|night|week|month|year)s?\b"
_YEAR = r"(?:, ?| of | )(?P<year>(?:19|20)\d\d|last year|this year|next year)\b"
_YEAR_FIRST = r"\b(?P<year>last year|this year|(?<=\bin )(?:19|20)\d\d),? "
_YEARS_BACK = {"last year": 1, "this year": 0, "next year": -1}
_THIRDS = {"early": 0, "start": 0, "beginning": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_THIRD = rf"\b(?:(?:at )?the )?(?P<third>{'|'.join(_THIRDS)})(?: of | in |[- ])"


def _number(words: str) -> int:
    if words[0].isdigit():
        return int(words.rstrip("stndrh"))
    return sum(_NUMBERS[word] for word in words.replace("-", " ").split())


def _year(match: Match[str], today: date) -> int | None:
    if not (year := match.groupdict().get("year")):
        return None
    return int(year) if year.isdigit() else today.year - _YEARS_BACK[year]


def _back(match: Match[str]) -> int:
    """Return how many weeks or months back a phrase with "last", "this" or "next" lies."""
    if "next" in match[0]:
        return -1
    return 1 if "last" in match[0] else 0


def _is_last(match: Match[str]) -> bool:
    return match[0].startswith("last")


def _date(match: Match[str], today: date) -> DateRange:
    day, month = match.groupdict().get("day"), _MONTH_NUMBERS.get(match["month"]) or int(match["month"])
    return date_ranges.calendar_date(
        _year(match, today), month, _number(day) if day else None, today, ended=_is_last(match)
    )


def _year_last(match: Match[str], today: date) -> DateRange:
    """Read 25/12/2025 or 12/25/2025."""
    month, day = sorted((int(match["one"]), int(match["other"])))
    if day <= 12 and day != month:
        raise ValueError("either could be the month")
    return date_ranges.calendar_date(int(match["year"]), month, day, today)


def _days_of_a_month(match: Match[str], today: date) -> DateRange | None:
    word_before = match.string[: match.start()].rstrip(". ").rpartition(" ")[2]
    if word_before in _MONTH_NUMBERS:  # "May 2 to 3 June"
        return None
    return date_ranges.up_to(_date(match, today), _number(match["until"]))


def _week_of_a_month(match: Match[str], today: date) -> DateRange:
    return date_ranges.week_of(_date(match, today), None if match["week"] == "last" else _number(match["week"]))


def _before_yesterday(match: Match[str], today: date) -> DateRange:
    return date_ranges.days(today, -1 - _number(match["count"]) * (7 if match["unit"] == "week" else 1))


def _day_of_month(match: Match[str], today: date) -> DateRange:
    return date_ranges.latest_day_of_month(today, _number(match["day"]))


def _coming_day_of_month(match: Match[str], today: date) -> DateRange:
    return date_ranges.coming_day_of_month(today, _number(match["day"]))


def _day_of_a_near_month(match: Match[str], today: date) -> DateRange:
    return date_ranges.days(date_ranges.whole("month", today, _back(match)).first.replace(day=_number(match["day"])))


def _third_of_a_month(match: Match[str], today: date) -> DateRange:
    month = _date(match, today) if match["month"] else date_ranges.whole("month", today, _back(match))
    return date_ranges.third(month, _THIRDS[match["third"]])


def _weekday_weeks_ago(match: Match[str], today: date) -> DateRange:
    weekday, count = _WEEKDAYS.index(match["weekday"]), _number(match["count"])
    if "week" in match[0]:
        return date_ranges.in_week(today, count, weekday)
    return date_ranges.days(date_ranges.latest_weekday(today, weekday).first, -7 * (count - 1))


def _a_year_ago(match: Match[str], today: date) -> DateRange:
    day = today.replace(year=today.year - 1)
    return date_ranges.days(day, -3, 7) if "time" in match[0] else date_ranges.days(day)


def _season(match: Match[str], today: date, southern: bool = False) -> DateRange:
    number = _SEASONS[match["season"]]
    return date_ranges.season(_year(match, today), number, today, ended=_is_last(match), southern=southern)


def _weekday(match: Match[str], today: date) -> DateRange:
    weekday = [name[:3] for name in _WEEKDAYS].index(match["weekday"][:3])
    if "week" in match[0] or match[0].startswith("this"):
        return date_ranges.in_week(today, _back(match), weekday)
    return date_ranges.latest_weekday(today, weekday)


def _weekend(match: Match[str], today: date) -> DateRange:
    is_this_one = today.weekday() >= _SATURDAY and not _is_last(match)
    return date_ranges.in_week(today, 0 if is_this_one else 1, _SATURDAY, 2)


def _coming_weekend(match: Match[str], today: date) -> DateRange:
    return date_ranges.in_week(today, 1 if "past" in match[0] else _back(match), _SATURDAY, 2)


def _coming_weekday(match: Match[str], today: date) -> DateRange:
    """Return the next such weekday, which may be today."""
    if "last" in match[0] or "past" in match[0]:
        return _weekday(match, today)
    return date_ranges.days(today, (_WEEKDAYS.index(match["weekday"]) - today.weekday()) % 7)


def _next_weekday(match: Match[str], today: date) -> DateRange:
    """Return the days that "next Friday" may mean: the coming one, up to that of next week. People differ."""
    weekday = _WEEKDAYS.index(match["weekday"])
    coming_one = date_ranges.days(today, (weekday - today.weekday()) % 7 or 7)
    return DateRange(coming_one.first, date_ranges.in_week(today, -1, weekday).last)


def _from_now(match: Match[str], today: date) -> DateRange:
    return date_ranges.ago(_UNITS[match["unit"]], today, -_number(match["count"]))


def _ago(match: Match[str], today: date) -> DateRange:
    unit, count = _UNITS[match["unit"]], _number(match["count"])
    if not match["exactly"]:
        return date_ranges.ago(unit, today, count)
    if unit == "year":
        return date_ranges.days(today.replace(year=today.year - count))
    if unit == "month":
        return date_ranges.days(date_ranges.whole(unit, today, count).first.replace(day=today.day))
    return date_ranges.days(today, -count * (7 if unit == "week" else 1))


def _a_few_ago(match: Match[str], today: date) -> DateRange:
    unit = _UNITS[match["unit"]]
    return DateRange(
        date_ranges.ago(unit, today, 3 if "couple" in match[0] else 6).first, date_ranges.ago(unit, today, 2).last
    )


def _past(match: Match[str], today: date) -> DateRange:
    return date_ranges.past(_UNITS[match["unit"]], today, _number(match.groupdict().get("count", "one")))


def _whole(match: Match[str], today: date) -> DateRange:
    return date_ranges.whole(_UNITS[match["unit"]], today, 2 if "before" in match[0] else _back(match))


_southern_season = partial(_season, southern=True)

RULES = (
    Rule(_DIGITS, r"\b(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)", _date, is_name=True),
    Rule(_DIGITS, r"\b(?P<one>\d\d?)([-/.])(?P<other>\d\d?)\2(?P<year>\d{4})\b", _year_last, is_name=True),
    Rule(_DIGITS, r"\b(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)\b", _date, is_name=True),
    Rule(_DIGITS, r"\b(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)\b", _date, is_name=True),
    Rule(_MONTH_CLUES, rf"{_YEAR_FIRST}on (?:the )?{_DAY} (?:of )?{_MONTH}", _date),
    Rule(_MONTH_CLUES, rf"{_YEAR_FIRST}(?:on|in) {_MONTH}(?: (?:the )?{_DAY})?", _date),
    Rule("year", r"\b(?:this (?:day|time)|today) last year\b", _a_year_ago),
    Rule("month", rf"\b(?:last|this) month,? on the {_DAY}", _day_of_a_near_month),
    Rule("month", rf"\bthe {_DAY} (?:of )?(?:last|this) month\b", _day_of_a_near_month),
    Rule(
        "week",
        rf"\b(?:the )?(?P<week>first|second|third|fourth|last) week (?:of|in) {_MONTH}(?!'s)(?:{_YEAR})?",
        _week_of_a_month,
    ),
    Rule("yesterday", rf"\b{_COUNT} (?P<unit>day|week)s? (?:before|ago) yesterday\b", _before_yesterday),
    Rule(
        _WEEKDAY_CLUES,
        rf"\b(?:the )?{_WEEKDAY} before last\b(?! \w)",
        lambda match, today: date_ranges.days(_weekday(match, today).first, -7),
    ),
    Rule(
        _MONTH_CLUES,
        rf"(?<![\w:])(?:the )?{_DAY}{_UNTIL} (?:of )?{_MONTH}(?:{_YEAR})?",
        _days_of_a_month,
        is_name=True,
        read_ahead=coming(_days_of_a_month),
    ),
    Rule(
        _MONTH_CLUES,
        rf"\b{_MONTH} {_DAY}{_UNTIL}(?![:.]\d| ?[ap]m\b| (?:of )?{_ANY_MONTH})(?:{_YEAR})?",
        _days_of_a_month,
        is_name=True,
        read_ahead=coming(_days_of_a_month),
    ),
    Rule(
        " ".join(_THIRDS),
        rf"{_THIRD}(?:(?!may [a-z]){_MONTH}(?! \d\d?\b)(?:{_YEAR})?|(?:last|this) month\b)",
        _third_of_a_month,
    ),
    Rule(_WEEKDAY_CLUES, rf"\b{_WEEKDAY},? {_COUNT} weeks? ago\b", _weekday_weeks_ago),
    Rule(_WEEKDAY_CLUES, rf"\b{_COUNT} weeks? ago,? on {_WEEKDAY}", _weekday_weeks_ago),
    Rule(
        _WEEKDAY_CLUES.replace("day", "days"),
        rf"\b{_COUNT} (?P<weekday>{'|'.join(_WEEKDAYS)})s ago\b",
        _weekday_weeks_ago,
    ),
    Rule(
        _MONTH_CLUES,
        rf"\b(?:{_WEEKDAY},? )?(?:the )?{_DAY} (?:of )?{_MONTH}(?:{_YEAR})?",
        _date,
        is_name=True,
        read_ahead=coming(_date),
    ),
    Rule(
        _MONTH_CLUES,
        rf"\b(?:{_WEEKDAY},? )?{_MONTH} (?:the )?{_DAY}(?:{_YEAR})?",
        _date,
        is_name=True,
        read_ahead=coming(_date),
    ),
    Rule(_MONTH_CLUES, rf"\b{_MONTH}{_YEAR}", _date, is_name=True),
    Rule(_MONTH_CLUES, rf"\b(?:last|this(?! may)(?: past)?) {_MONTH}", _date),
    Rule(
        _MONTH_CLUES,
        rf"(?:(?<=\bin )|(?<=\bduring )|(?<=\bsince )){_MONTH}(?!'s)",
        _date,
        is_name=True,
        read_ahead=coming(_date),
    ),
    Rule("on", r"(?<=\bon )the (?P<day>\d\d?)(?:st|nd|rd|th)(?! ?\w)", _day_of_month, read_ahead=_coming_day_of_month),
    Rule(_SEASON_CLUES, rf"\b{_SEASON}{_YEAR}", _season, is_name=True, read_southern=_southern_season),
    Rule(_SEASON_CLUES, rf"\b(?:last|this(?: past)?) {_SEASON}", _season, read_southern=_southern_season),
    Rule(_WEEKDAY_CLUES, rf"\b{_WEEKDAY} (?:of )?(?:last|this|next) week\b", _weekday),
    Rule(_WEEKDAY_CLUES, rf"\b(?:last|this|next) week,? (?:on )?{_WEEKDAY}", _weekday),
    Rule(_WEEKDAY_CLUES, rf"\b(?:last|this) {_WEEKDAY}", _weekday, read_ahead=_coming_weekday),
    Rule(_WEEKDAY_CLUES, rf"\b(?:(?:this|the) )?(?:up)?coming {_WEEKDAY}", _coming_weekday),
    Rule(_WEEKDAY_CLUES, rf"(?<!the )\bnext {_WEEKDAY}", _next_weekday),
    Rule(
        _WEEKDAY_CLUES,
        rf"(?:{_BEFORE_A_WEEKDAY}|\bpast ){_WEEKDAY}",
        _weekday,
        is_name=True,
        read_ahead=_coming_weekday,
    ),
    Rule("last", r"\blast (?P<weekday>mon|tues?|wed|thu(?:rs?)?|fri)\b", _weekday),
    Rule("weekend", r"\b(?:last|this(?: past)?|over the|at the) weekend\b", _weekend, read_ahead=_coming_weekend),
    Rule("weekend", r"(?<!the )\bnext weekend\b", _coming_weekend),
    Rule("now", rf"\b{_COUNT} {_UNIT} from now\b", _from_now),
    Rule("in", rf"\bin {_COUNT} {_UNIT}", lambda _, today: None, read_ahead=_from_now),
    Rule("ago", rf"\b(?:a few|a couple(?: of)?|several) {_UNIT} ago\b", _a_few_ago),
    Rule("ago", rf"\b{_COUNT} {_UNIT} ago\b(?P<exactly> today\b)?", _ago),
    Rule("fortnight", r"\ba fortnight ago\b", lambda _, today: date_ranges.ago("week", today, 2)),
    Rule(
        "days other",
        r"\bthe other day\b|\b(?:last|past) few days\b",
        lambda _, today: date_ranges.past("week", today, 1),
    ),
    Rule("last past", rf"\b(?:last|past) {_COUNT} {_UNIT}", _past),
    Rule("last past", r"\b(?:the last|past) (?P<unit>week|month|year)\b", _past),
    Rule("last", rf"\bthe {_UNIT} before last\b(?! \w)", _whole),
    Rule("last this next", r"(?:\b(?:last|this)|(?<!the )\bnext) (?P<unit>week|month|year)\b", _whole),
    Rule("tomorrow", r"\btomorrow\b", lambda _, today: date_ranges.days(today, 1)),
    Rule("yesterday night", r"\b(?:yesterday|last night)\b", lambda _, today: date_ranges.days(today, -1)),
    Rule(
        "today tonight this",
        r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b",
        lambda _, today: date_ranges.days(today),
    ),
    Rule(
        _DIGITS,
        r"(?:(?<=\bin )|(?<=\bduring )|(?<=\bsince ))(?:19|20)\d\d\b",
        lambda match, _: date_ranges.months(int(match[0]), 1, 12),
        is_name=True,
    ),
)
