"""How Chinese names a time, once simplified, with the commonest Japanese. Of two rules that overlap, the earlier wins.

No space marks a word's edge, so some patterns look behind: 以前天天 holds no 前天, and 马上周末 no 上周.
"""

from datetime import date
from functools import partial
from re import Match

from inner_life.storage.search import date_ranges
from inner_life.storage.search.date_ranges import CalendarUnit, DateRange, Rule, coming

_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_UNITS: dict[str, CalendarUnit] = {"天": "day", "日": "day", "月": "month", "年": "year"}
_DAYS_BACK = {"今": 0, "昨": 1, "前": 2, "一昨": 2, "大前": 3, "明": -1, "后": -2, "大后": -3}
_WEEKS_BACK = {"上上": 2, "上": 1, "先": 1, "下": -1, "下下": -2}
_YEARS_BACK = {"明": -1, "今": 0, "去": 1, "昨": 1, "前": 2, "大前": 3}

_NUMBER = r"(?<![\d一二三四五六七八九十百])(?:\d{1,3}|[一二两三四五六七八九十]{1,3})"
_BEFORE = "(?<![以之目从提此先当眼年])前"
_NEXT = "(?<![说证聪阿小文发光透表])明"
_AFTER = "(?<![以之然最随背午饭前落往今])后"
_NUMBERED_YEAR = r"(?<!\d)(?:\d{4}|[0-3]\d(?=年\d\d?月\d))|[一二][〇零一二三四五六七八九]{3}"
_YEAR = rf"(?P<year>{_NUMBERED_YEAR}|(?<![如至])今|(?<![过失])去|昨|{_NEXT}|大前|{_BEFORE}) ?年(?!代)"
_MONTH = rf"(?:{_YEAR}的? ?)?(?P<month>{_NUMBER}) ?月份?"
_DAY = r"(?P<day>\d\d?(?!\d)|[一二三四五六七八九十]{1,3}(?=[日号])) ?[日号]?"
_WHICH = "(?P<which>上上|(?<![马晚早加以网路])上|下下|(?<![一楼剩留放私线])下|先|这|(?<![日基根])本|今)一?个?"
_WEEK = "(?:周|星期|礼拜)"
_WEEKDAY = "(?P<weekday>[一二三四五六日天末])(?![起共直些次])"
_UNIT = "个? ?(?P<unit>天|日|周|星期|礼拜|月|年)"
_WEEKDAYS = {"一": 0, "二": 1, "三": 2, "四": 3, "五": 4, "六": 5, "末": 5, "日": 6, "天": 6}
_THIRDS = {"初": 0, "上旬": 0, "中旬": 1, "底": 2, "末": 2, "下旬": 2}
_THIRD = "份?的?(?P<third>初(?![一二三四五六七八九十中])|底|末|[上中下]旬)"


def _number(text: str) -> int:
    """Read digits, or numerals such as 五, 十五 and 二十一."""
    tens, ten, ones = text.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if ten else int(tens)


def _unit(match: Match[str]) -> CalendarUnit:
    return _UNITS.get(match["unit"], "week")


def _back(match: Match[str]) -> int:
    return _WEEKS_BACK.get(match["which"], 0)


def _year(match: Match[str], today: date) -> int | None:
    if not (year := match["year"]):
        return None
    if year in _YEARS_BACK:
        return today.year - _YEARS_BACK[year]
    return _number(year) + (2000 if len(year) == 2 else 0)


def _date(match: Match[str], today: date) -> DateRange:
    day = match.groupdict().get("day")
    return date_ranges.calendar_date(_year(match, today), _number(match["month"]), _number(day) if day else None, today)


def _days_of_a_month(match: Match[str], today: date) -> DateRange | None:
    return date_ranges.up_to(_date(match, today), _number(match["until"]))


def _week_of_a_month(match: Match[str], today: date) -> DateRange:
    return date_ranges.week_of(_date(match, today), _number(match["week"]) if match["week"] else None)


def _month(match: Match[str], today: date) -> DateRange:
    month = date_ranges.whole("month", today, _back(match))
    return date_ranges.days(month.first.replace(day=_number(match["day"]))) if match["day"] else month


def _third_of_a_month(match: Match[str], today: date) -> DateRange:
    month = _date(match, today) if match["month"] else date_ranges.whole("month", today, _back(match))
    return date_ranges.third(month, _THIRDS[match["third"]])


def _day_of_month(match: Match[str], today: date) -> DateRange:
    return date_ranges.latest_day_of_month(today, _number(match["day"]))


def _week(match: Match[str], today: date) -> DateRange:
    name = match["weekday"]
    if not name:
        return date_ranges.whole("week", today, _back(match))
    weekday = _WEEKDAYS[name]
    if match.groupdict().get("which"):
        return date_ranges.in_week(today, _back(match), weekday, 2 if name == "末" else 1)
    return date_ranges.latest_weekday(today, weekday)


def _coming_weekday(match: Match[str], today: date) -> DateRange:
    return date_ranges.days(today, (_WEEKDAYS[match["weekday"]] - today.weekday()) % 7)


def _coming_day_of_month(match: Match[str], today: date) -> DateRange:
    return date_ranges.coming_day_of_month(today, _number(match["day"]))


def _season(match: Match[str], today: date, southern: bool = False) -> DateRange:
    number = "春夏秋冬".index(match["season"])
    return date_ranges.season(_year(match, today), number, today, ended="上" in match[0], southern=southern)


RULES = (
    Rule("初 底 末 旬", rf"(?:(?:{_YEAR}的? ?)?(?P<month>{_NUMBER}) ?|{_WHICH})月月?{_THIRD}", _third_of_a_month),
    Rule("第 最", rf"{_MONTH}的?(?:第(?P<week>[1-4一二三四])|最后一)个?{_WEEK}", _week_of_a_month),
    Rule(
        "到 至 - ~",
        rf"{_MONTH} ?{_DAY} ?[-~到至] ?(?P<until>{_NUMBER}) ?[日号](?![线楼房门院馆])",
        _days_of_a_month,
        is_name=True,
        read_ahead=coming(_days_of_a_month),
    ),
    Rule("月", rf"{_MONTH}(?: ?{_DAY})?", _date, is_name=True, read_ahead=coming(_date)),
    Rule(
        "春 夏 秋 冬",
        rf"(?:{_YEAR}的?|[上这]个)(?P<season>[春夏秋冬])[天季]",
        _season,
        read_southern=partial(_season, southern=True),
    ),
    Rule("年", "去年的?今[天日]", lambda _, today: date_ranges.days(today.replace(year=today.year - 1))),
    Rule(
        "前",
        rf"(?P<count>{_NUMBER}) ?{_UNIT}[以之]?前",
        lambda match, today: date_ranges.ago(_unit(match), today, _number(match["count"])),
    ),
    Rule("半", "半个月[以之]?前", lambda _, today: date_ranges.ago("week", today, 2)),
    Rule("半", "半年[以之]?前", lambda _, today: date_ranges.months(today.year, today.month - 7, 3)),
    Rule("几 两", "(?:前|这|最近)[几两]天|几天[以之]?前", lambda _, today: date_ranges.past("week", today, 1)),
    Rule(
        "近 过",
        rf"(?:最?近|过去的?) ?(?P<count>{_NUMBER}) ?{_UNIT}",
        lambda match, today: date_ranges.past(_unit(match), today, _number(match["count"])),
    ),
    Rule("周 期 拜", rf"{_WHICH}{_WEEK}(?![围边])(?:的?{_WEEK}?{_WEEKDAY})?", _week),
    Rule("周 期 拜", rf"(?<![每下个一两]){_WEEK}(?!末){_WEEKDAY}", _week, is_name=True, read_ahead=_coming_weekday),
    Rule("月", rf"{_WHICH}月(?![亮饼光球])(?:的? ?(?=\w{{1,3}}[日号]){_DAY})?", _month),
    Rule(
        "号",
        rf"(?P<day>{_NUMBER}) ?号(?=那天|当天|发生|[我你]?们?[做干去][了嘛啥什哪]|有[什啥]|[我你]?们?要)",
        _day_of_month,
        read_ahead=_coming_day_of_month,
    ),
    Rule(
        "后",
        rf"(?P<count>{_NUMBER}) ?{_UNIT}[以之]?后",
        lambda _, today: None,
        read_ahead=lambda match, today: date_ranges.ago(_unit(match), today, -_number(match["count"])),
    ),
    Rule("末", r"(?<![每下个])周末(?=[我你]?们?[做干去]了)", lambda _, today: date_ranges.in_week(today, 1, 5, 2)),
    Rule(
        "末",
        r"(?<![每下个])周末",
        lambda _, today: None,
        read_ahead=lambda _, today: date_ranges.in_week(today, 0, 5, 2),
    ),
    Rule(
        "今 昨 前 明 后",
        rf"(?P<which>(?<![如至当])今|一昨|昨|大前|{_BEFORE}|{_NEXT}|大后|{_AFTER})(?:天|晚|(?<!前)[日早夜儿])",
        lambda match, today: date_ranges.days(today, -_DAYS_BACK[match["which"]]),
    ),
    Rule("年", _YEAR, lambda match, today: date_ranges.months(_year(match, today) or today.year, 1, 12), is_name=True),
)
