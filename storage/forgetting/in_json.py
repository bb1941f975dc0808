"""Erases a phrase from JSON, however its strings are escaped. The file needn't parse. Pure."""

import json
import re
from datetime import date
from typing import Any

from inner_life.storage.clock import date_in_name, find_zone, parse_moment, parse_offset
from inner_life.storage.files import jsontext
from inner_life.storage.forgetting.blanking import Blanked, FoundLine, Structure, blank
from inner_life.storage.forgetting.matching import Phrase
from inner_life.storage.life.day_file import PLANS, REMOVED, REPLACED_REACTIONS, key_in, parse_document, plain_key
from inner_life.storage.life.events import REACTION_FIELDS
from inner_life.storage.problems import Refusal
from inner_life.storage.text import BLANK, encodable

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_NUMBER = r"-?\d[\d.eE+-]*+"
_KEY_OR_VALUE = re.compile(rf"(?P<key>{_STRING})(?=\s*+:)|{_STRING}|{_NUMBER}", re.DOTALL)

_TIME_KEYS = ("time", "date", "updatedat", "replacedat")
_DAY_KEYS = ("events", "timezone", "worldsummary", PLANS, REMOVED, plain_key(REPLACED_REACTIONS))
_EVENT_KEYS = ("id", "type", "title", "description", "actors", "name", "location", "impact", "importance", "follows")
_OUR_KEYS = {*_TIME_KEYS, *_DAY_KEYS, *_EVENT_KEYS, "react", *REACTION_FIELDS, "done"}
_OUR_ID = re.compile(r"(?:evt|plan)-\d{6}-\d+")
_ID_OR_NUMBER = re.compile(r"(?=.*\d)[!-~]+")


def blank_json(text: str, phrase: Phrase, *, whole: bool, is_bookkeeping: bool = False) -> Blanked:
    """Blank the phrase in values, and in keys that aren't ours. With `whole`, blank all of each such string.

    In a file that `is_bookkeeping` of ours, every key, id and number stays.
    """
    excerpts: list[FoundLine] = []
    left = 0
    last_key = ""

    def erased(literal: re.Match[str]) -> str:
        nonlocal left, last_key
        value = _decoded(literal[0])
        if literal["key"]:
            last_key = plain_key(value)
            if is_bookkeeping or last_key in _OUR_KEYS:
                return literal[0]
        blanked = blank(Structure(value), phrase, whole=False)
        if not blanked.excerpts:
            return literal[0]
        if _is_structure(last_key, value) or (is_bookkeeping and _ID_OR_NUMBER.fullmatch(value)):
            left += 1
            return literal[0]
        line = text.count("\n", 0, literal.start()) + 1
        excerpts.extend(FoundLine(line, excerpt.text) for excerpt in blanked.excerpts)
        return json.dumps(BLANK if whole else encodable(blanked.text), ensure_ascii=False)

    return Blanked(_KEY_OR_VALUE.sub(erased, text), excerpts, left)


def blank_events(text: str, phrase: Phrase, *, whole: bool) -> Blanked:
    """Like `blank_json`, but with `whole`, also take out each event, plan and reaction that holds the phrase."""
    blanked = blank_json(text, phrase, whole=whole)
    if not (whole and blanked.excerpts):
        return blanked
    rest = _without_events_that_hold(text, phrase)
    return blanked._replace(text=blank_json(rest, phrase, whole=True).text)


def _without_events_that_hold(text: str, phrase: Phrase) -> str:
    try:
        document = parse_document(text.encode(errors="surrogateescape"), "")
    except Refusal:  # Then we can't tell where an event ends, and only its strings are blanked.
        return text

    def holds_it(value: Any) -> bool:
        return bool(blank_json(json.dumps(value), phrase, whole=False).excerpts)

    lists: list[tuple[list[str], Any]] = [([], document)]
    if isinstance(document, dict):
        keys = [key_in(document, name) for name in ("events", PLANS, REMOVED, REPLACED_REACTIONS)]
        lists = [([key], document[key]) for key in keys if isinstance(document.get(key), list)]
    gone_ids: set[str] = set()
    for route, items in lists:
        are_replaced_reactions = REPLACED_REACTIONS in route
        for position, item in reversed(list(enumerate(items))):
            if not isinstance(item, dict):
                continue
            event = dict(item)
            react_key = key_in(event, "react")
            reaction = event.pop(react_key, None)
            event_id = str(event.get(key_in(event, "id")))
            if holds_it(event) or (are_replaced_reactions and event_id in gone_ids):
                text = jsontext.remove(text, [*route, position])
                if not are_replaced_reactions:
                    gone_ids.add(event_id)
            elif holds_it(reaction):
                text = jsontext.put(text, [*route, position, react_key], None)
    return text


def _is_structure(key: str, value: str) -> bool:
    """Return whether a value is an id, time, zone or importance. Other words under those keys are ordinary text."""
    if key in _TIME_KEYS:
        return bool(date_in_name(value) or parse_moment(value, date.max))
    if key == "timezone":
        return bool(parse_offset(value) or find_zone(value))
    if key == "importance":
        return value.isdecimal()
    return bool(_OUR_ID.fullmatch(value))


def _decoded(literal: str) -> str:
    if not literal.startswith('"'):
        return literal
    try:
        return str(json.loads(literal, strict=False))
    except ValueError:  # A bad escape.
        return literal.strip('"')
