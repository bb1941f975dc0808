"""Reads what stands inside one pair of brackets, as we write it and as people type it. Pure."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

from inner_life.storage.clock import date_in_name, split_date
from inner_life.storage.memory.words import MARK_NAMES
from inner_life.storage.memory.yearly import Yearly, month_named, read_worded_day, year_in
from inner_life.storage.text import one_line

Value = date | Yearly | bool | str | tuple[str, ...] | None

# Only we write these, so they have one spelling, and a value that no ordinary words could be taken for.
_LINKS = {
    "source": r"from ([a-z]+:[^\s:]+:[^\s:]+)",
    "replaced_by": r"replaced by ([0-9a-f]{8})",
    "taken_from": r"taken from (main|[-~0-9a-f]{8,17})",
}
_NAME = "|".join(sorted(MARK_NAMES, key=len, reverse=True))
_ANY_MARK = rf"(?i){_NAME}|from |replaced by"
_NAME_FIRST = rf"(?i)(?P<calendar>lunar|农历|阴历)?\s*(?P<name>{_NAME})(?![a-z])\s*[:：]?\s*(?:on\s+)?(?P<value>.*)"
_NAME_LAST = rf"(?i)(?P<value>.{{2,24}}?)\s*(?<![a-z])(?P<name>{_NAME})"
_SPACE_BEFORE_A_NAME = rf"(?i)(?<!lunar)(?<![农阴]历) (?=(?:{_NAME})(?![a-z]))"

_ORDINAL = "(?:st|nd|rd|th)?"
_WORDED_DATES = (
    rf"(?i)\b(?P<month>[a-z]{{3,9}})\.? (?P<day>\d\d?){_ORDINAL},? (?P<year>\d{{4}})\b",
    rf"(?i)\b(?P<day>\d\d?){_ORDINAL} (?:of )?(?P<month>[a-z]{{3,9}})\.?,? (?P<year>\d{{4}})\b",
)
_WEEKDAY = r"\s*+(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?|(?:周|星期).)?"
_BEFORE_A_DATE = rf"(?i)^(?:by|before|date)?:?{_WEEKDAY}\s*+"
_TIME_OF_DAY = r"(?i)(?:at |@ ?|t|[早晚]上|[上中下]午)?(?:\d\d?(?::\d\d){0,2} ?(?:[ap]m|点半?)?|noon)?[之以]?前?"
_MEANT_AS_A_DATE = r"""(?ix)
    lunar | 农历 | [闰閏]
    | (?:today|tomorrow|[明今后]天|周.)$
    | (?:mon|tues|wednes|thurs|fri|satur|sun)day$
    | next\s | [下本这]个?(?:周|星期|月) | in\s\d+\s(?:day|week|month)
    | [一二三四五六七八九十]{1,2}月\w{1,3}$
    | \d+\s*[-/.年月]\s*\d+[-/.年月日号\d\s:]*$
    | \d\d?月\d\d?[日号號]
    | (?:about\s|around\s|大?约)?\d{4}\D\d\d?\D\d
"""
_DATED = ("noted", "due", "yearly")


class TypedMark(NamedTuple):
    """One of the things between a bracket's commas."""

    text: str
    name: str = ""
    """The field of `Marks` that it is for. Empty if it is ordinary text."""
    value: Value = None
    """None if it can't be read."""
    detail: str = ""
    """What the value has no place for: the time after a date, or the year of a yearly day."""
    is_unreadable: bool = False
    """It was meant as a date, but we can't be sure which."""


def read_pieces(inside: str) -> list[TypedMark]:
    """Return the pieces of a bracket, or none if it holds no mark's name."""
    if not re.search(_ANY_MARK, inside):
        return []
    inside = one_line(inside)
    for pattern in _WORDED_DATES:  # Before the split, since they may hold a comma.
        inside = re.sub(pattern, _in_digits, inside)

    pieces: list[TypedMark] = []
    for text in re.split("[,，;；、]", inside):
        if text.strip():
            pieces += _read_between_commas(text.strip())
    return _with_continuations(_with_names_joined(pieces))


def _read_between_commas(text: str) -> list[TypedMark]:
    """Return one piece, or several if only spaces part them, as in `pinned due 2026-10-16`."""
    whole = _read_piece(text)
    if whole.value:
        return [whole]
    parts = [_read_piece(part) for part in re.split(_SPACE_BEFORE_A_NAME, text)]
    return parts if all(part.name for part in parts) else [whole]


def _with_names_joined(pieces: list[TypedMark]) -> list[TypedMark]:
    """Read a mark whose name and date are parted by a comma, as in `14 March, every year`."""
    read: list[TypedMark] = []
    for piece in pieces:
        is_half = bool(read) and not read[-1].value and not piece.value and bool(read[-1].name) != bool(piece.name)
        joined = _read_piece(f"{read[-1].text} {piece.text}") if is_half else None
        if joined and joined.name in ("due", "yearly") and joined.value:
            read[-1] = joined
        else:
            read.append(piece)
    return read


def _with_continuations(pieces: list[TypedMark]) -> list[TypedMark]:
    """Read a piece with no name as one more of the mark before it, as in `cues: a, b` or `due DATE, DATE`."""
    read: list[TypedMark] = []
    for piece in pieces:
        previous = read[-1].name if read and read[-1].value else ""
        if previous in ("cues", "due", "yearly") and not piece.name:
            continued = _read_piece(f"{previous} {piece.text}")
            read.append(continued if continued.value else piece)
        else:
            read.append(piece)
    return read


def _read_piece(text: str) -> TypedMark:
    for name, pattern in _LINKS.items():
        if link := re.fullmatch(pattern, text):
            return TypedMark(text, name, link[1])
    if match := re.fullmatch(_NAME_FIRST, text):
        written = f"{match['calendar'] or ''} {match['value']}".strip()
        return _read_value(text, MARK_NAMES.get(match["name"].lower(), ""), written)
    if match := re.fullmatch(_NAME_LAST, text):
        name = MARK_NAMES.get(match["name"].lower(), "")
        piece = _read_value(text, name, match["value"])
        if name in ("due", "yearly") and (piece.value or piece.is_unreadable):
            return piece
    return TypedMark(text)


def _read_value(text: str, name: str, written: str) -> TypedMark:
    if name == "pinned":
        return TypedMark(text, name, None if written else True)
    if name == "cues":
        cues = tuple(cue.strip() for cue in written.split("/") if cue.strip())
        return TypedMark(text, name, cues or None)
    if name == "yearly" and (yearly := Yearly.parse(written)):
        return TypedMark(text, name, yearly, detail=year_in(written))
    if name in ("noted", "due") and (dated := _read_date(text, name, written)):
        return dated
    return TypedMark(text, name, is_unreadable=name in _DATED and _is_meant_as_a_date(written))


def _read_date(text: str, name: str, written: str) -> TypedMark | None:
    if day := date_in_name(written):
        return TypedMark(text, name, day)
    plain = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", written))
    found = split_date(re.sub(_BEFORE_A_DATE, "", plain))
    if not found:
        return None
    day, rest = found
    time = re.sub(f"(?i)^{_WEEKDAY}", "", rest).strip()
    if not re.fullmatch(_TIME_OF_DAY, time):
        return None
    return TypedMark(text, name, day, detail=time.removeprefix("T"))


def _is_meant_as_a_date(written: str) -> bool:
    bare = re.sub(_BEFORE_A_DATE, "", written) or written
    first_two_words = " ".join(bare.lower().split()[:2])
    return bool(re.match(_MEANT_AS_A_DATE, bare) or Yearly.parse(bare) or read_worded_day(first_two_words))


def _in_digits(worded: re.Match[str]) -> str:
    month = month_named(worded["month"])
    return f"{worded['year']}-{month:02}-{int(worded['day']):02}" if month else worded[0]
