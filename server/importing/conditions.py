"""What a template's condition comes to, where that can be told without running anything. Pure."""

import operator
import re
from collections.abc import Callable
from enum import Enum, auto

# These stand in a condition for a value that only a running chat app has. Text that was tidied holds neither.
UNKNOWN_VALUE, RANDOM_VALUE = "\1", "\2"

_COMPARISON = re.compile(r"(-?\d+(?:\.\d+)?)\s*(<=|>=|==|!=|<|>|=)\s*(-?\d+(?:\.\d+)?)")
_COMPARE: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
}
_TRUE, _FALSE = ("1", "true", "user", "char"), ("0", "false", "-1", "null")
_LAYOUT_OPTIONS = ("keep", "legacy")  # RisuAI's `#when` takes these before its condition.
_NOT_EQUAL = ("isnot", "notequal", "not_equal")


class Truth(Enum):
    ALWAYS = auto()
    NEVER = auto()
    BY_CHANCE = auto()
    UNKNOWN = auto()


def truth_of(condition: str) -> Truth:
    """Return when a condition holds, such as `1`, `2<3`, `not::0`, `equal::a::b` or `a::is::b`."""
    if RANDOM_VALUE in condition:
        return Truth.BY_CHANCE
    if UNKNOWN_VALUE in condition:
        return Truth.UNKNOWN
    words = [word.strip() for word in condition.removeprefix("?").split("::")]
    holds = _holds([word for word in words if word and word not in _LAYOUT_OPTIONS])
    if holds is None:
        return Truth.UNKNOWN
    return Truth.ALWAYS if holds else Truth.NEVER


def _holds(words: list[str]) -> bool | None:
    match words:
        case [word] if word.lower() in _TRUE + _FALSE:
            return word.lower() in _TRUE
        case [word] if comparison := _COMPARISON.fullmatch(word):
            left, sign, right = comparison.groups()
            return _COMPARE[sign](float(left), float(right))
        case [left, sign, right] if sign in _COMPARE:
            return _holds([left + sign + right])
        case ["not", word]:
            inner = _holds([word])
            return None if inner is None else not inner
        case ["equal", left, right] | [left, "is", right]:
            return left == right
        case [name, left, right] if name in _NOT_EQUAL:
            return left != right
        case [left, name, right] if name in _NOT_EQUAL:
            return left != right
    return None
