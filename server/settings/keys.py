"""Each setting: how its value is read, and where it may be given."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from inner_life.server.language import listed, phrase, tr
from inner_life.storage.clock import find_zone

TOOLSETS = ("diary", "life", "persona", "world", "memory")
LANGUAGES = ("en", "zh")
DEFAULT_PERSONA_SUBDIR = Path("openclaw")
_SWITCHES = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class UnshowableValue(ValueError):
    """Repeating the value would only confuse."""


class Key(NamedTuple):
    name: str
    read: Callable[[Any], Any]
    """Raises a ValueError that says what the value should be."""
    default: Any
    meaning: str
    in_file: bool = True
    secret: bool = False
    """Has no flag, since flags show in `ps`, and is never printed."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def variable(self) -> str:
        return "INNER_LIFE_" + self.name.upper()


def switch(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in _SWITCHES:
        raise ValueError(tr("should be true or false"))
    return _SWITCHES[word]


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(tr("should be text, in quotes"))
    return value


def _path(value: Any) -> Path:
    if any(character < " " for character in _text(value)):
        raise UnshowableValue(tr("holds a control character. In TOML, put a path with backslashes in 'single quotes'"))
    return Path(os.path.expanduser(value))


def _number(value: Any) -> float:
    try:
        return float(str(value))
    except ValueError:
        return float("nan")


def _whole(least: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if not (number := _number(value)).is_integer() or number < least:
            raise ValueError(tr("should be a whole number, at least {least}", least=least))
        return int(number)

    return read


def _hours(value: Any) -> float:
    if not 0 < (hours := _number(value)) <= 1_000_000:
        raise ValueError(tr("should be a number above 0, at most 1000000"))
    return int(hours) if hours.is_integer() else hours


def _zone(value: Any) -> ZoneInfo:
    if not (zone := find_zone(_text(value).strip())):
        raise ValueError(tr("should be an IANA name, such as Asia/Shanghai"))
    return zone


def _toolsets(value: Any) -> tuple[str, ...]:
    written = ",".join(map(str, value)) if isinstance(value, list) else _text(value)
    names = set(written.lower().replace(",", " ").replace("，", " ").split())
    if names - set(TOOLSETS):
        raise ValueError(tr("should list some of {names}", names=listed(TOOLSETS)))
    return tuple(name for name in TOOLSETS if name in names)


def _language(value: Any) -> str:
    if (code := re.split("[-_]", _text(value).strip().lower())[0]) not in LANGUAGES:
        raise ValueError(tr("should be en or zh"))
    return code


def _audience(value: Any) -> str:
    if (word := _text(value).strip().lower()) not in ("main", "shared", "guest"):
        raise ValueError(tr("should be main, shared or guest"))
    return word


def _time_span(value: Any) -> str:
    """Return the span as HH:MM-HH:MM. It may cross midnight. "none" is no time at all."""
    if _text(value).strip().lower() == "none":
        return "00:00-00:00"
    time = r"\s*([01]?\d|2[0-4])(?:[:：]([0-5]\d))?\s*"
    match = re.fullmatch(f"{time}[-–—~～]{time}", _text(value))
    if not match:
        raise ValueError(tr("should be two times, such as 22:00-08:00, or none"))
    start_hour, start_minute, end_hour, end_minute = map(int, match.groups("0"))
    return f"{start_hour % 24:02}:{start_minute:02}-{end_hour % 24:02}:{end_minute:02}"


KEYS = (
    Key(
        "workspace",
        _path,
        default=None,
        meaning=phrase("the character's folder (default: the current one)"),
        in_file=False,
    ),
    Key(
        "dir",
        _path,
        default=None,
        meaning=phrase("the diary's folder (default: inner-life in $DSH_HOME or ~/.dsh, for one character)"),
    ),
    Key("hidden", switch, default=True, meaning=phrase("hashed diary paths, or plain ones")),
    Key("salt", _text, default=None, meaning=phrase("what the hashed paths are made from"), secret=True),
    Key("max_bytes", _whole(4), default=8000, meaning=phrase("cap on one diary entry; a longer text becomes several")),
    Key("index_limit", _whole(1), default=4000, meaning=phrase("rows kept in .index.jsonl")),
    Key("window_hours", _hours, default=24, meaning=phrase("how far back life events reach")),
    Key(
        "persona_subdir",
        _path,
        default=DEFAULT_PERSONA_SUBDIR,
        meaning=phrase("the persona's folder within the workspace"),
    ),
    Key("daily_notes", _whole(0), default=2, meaning=phrase("daily notes loaded")),
    Key("daily_note_bytes", _whole(1), default=16384, meaning=phrase("cap on each daily note")),
    Key("timezone", _zone, default=None, meaning=phrase("IANA name (default: the system's)")),
    Key("toolsets", _toolsets, default=TOOLSETS[:3], meaning=phrase("some of diary, life, persona, world and memory")),
    Key(
        "audience",
        _audience,
        default="main",
        meaning=phrase("main; or shared, for a sub-agent; or guest, for anyone but the owner"),
        in_file=False,
    ),
    Key("budget", _whole(200), default=None, meaning=phrase("most bytes of one delivery")),
    Key(
        "host_budget",
        _whole(200),
        default=None,
        meaning=phrase("the budget unless one is set; `connect` passes it"),
        in_file=False,
    ),
    Key(
        "guest_in_repositories",
        switch,
        default=False,
        meaning=phrase("be a guest when started in a git repository that doesn't hold the character"),
        in_file=False,
    ),
    Key("follow_links", switch, default=False, meaning=phrase("follow links that leave the workspace"), in_file=False),
    Key("token", _text, default=None, meaning=phrase("HTTP bearer token"), in_file=False, secret=True),
    Key("language", _language, default="en", meaning=phrase("en, or zh for Simplified Chinese")),
    Key("associate", switch, default=True, meaning=phrase("let the user's message bring memories to mind")),
    Key("keep_conversations", switch, default=False, meaning=phrase("store what the user and the character say")),
    Key("speak_first", switch, default=False, meaning=phrase("let `live` write to the owner unasked")),
    Key("quiet_hours", _time_span, default="22:00-08:00", meaning=phrase("when it never speaks first")),
    Key("debug", switch, default=False, meaning=phrase("log to stderr")),
)
