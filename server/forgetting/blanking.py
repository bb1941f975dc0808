"""Blanks a text in each kind of file, and leaves the file's structure standing. Pure."""

import json
import re
import unicodedata
from typing import NamedTuple

from inner_life.storage.diary.format import KINDS
from inner_life.storage.life.day_file import REMOVED
from inner_life.storage.life.events import REACTION_FIELDS, Event
from inner_life.storage.text import BLANK, encodable, one_line

_AROUND = 30
_DIARY_STRUCTURE = (
    rf"(?m:^\ufeff?(?:# [\d./年月日-]+(?=\r?$)|##[ \t]+\d\d?[:：]\d\d(?: · (?:{'|'.join(KINDS)})\b)?"
    r"|\*\*\s*\d\d?[:：]\d\d\s*\*\*))"
)
_NOTE_STRUCTURE = (
    r"(?<=[(, ])(?:(?:noted|due) \d{4}-\d\d-\d\d|yearly (?:lunar )?\d\d-\d\d|pinned|cues:)(?=[,)]|(?<=:))"
    r"|(?m:^#{1,3} (?:replaced )?\d{4}-\d\d(?:-\d\d)?(?: \d\d:\d\d ·|(?=\r?$)))|<!-- [0-9a-f]{16} -->"
)
_JSON_STRING = r'"(?:[^"\\]++|\\.)*+"'
_JSON_MEMBER = re.compile(rf"(?:({_JSON_STRING})(\s*+:\s*+))?+({_JSON_STRING}(?!\s*+:)|-?\d[\d.eE+-]*+)?", re.DOTALL)
_JSON_STRUCTURE = ("time", "date", "timezone", "updatedat", "importance")
_OUR_KEYS = {*_JSON_STRUCTURE, *Event._fields, *REACTION_FIELDS, REMOVED, "events", "worldsummary", "done", "name"}
# Emphasis may close and open between words, a tag joins them with hyphens, and markup is stored behind a backslash.
_BETWEEN_WORDS = r"[*_~`]{0,3}(?:\s+\\*|[-_])[*_~`]{0,3}"
_WITHIN_CHINESE = r"(?:[ \t]*+\r?\n[ \t]*+|[ *]{1,3})?"
_TO_FULL_WIDTH = ord("Ａ") - ord("A")
_OUR_ID = re.compile(r"evt-\d{6}-\d+")


class Blanked(NamedTuple):
    text: str
    places: list[tuple[int, str]]
    """The line and the surroundings of each occurrence."""


class Blanker:
    """It matches in any case and width, with any spacing or line breaks, and with accents composed or not."""

    def __init__(self, text: str) -> None:
        forms = dict.fromkeys(unicodedata.normalize(form, text) for form in ("NFC", "NFD", "NFKC"))
        self._pattern = "(?i:{})".format(
            "|".join(_BETWEEN_WORDS.join(map(_spelled_any_way, each.split())) for each in forms)
        )

    def in_diary(self, text: str) -> Blanked:
        return self._outside(_DIARY_STRUCTURE, text)

    def in_notes(self, text: str) -> Blanked:
        return self._outside(_NOTE_STRUCTURE, text)

    def in_plain(self, text: str) -> Blanked:
        return self._outside("(?!)", text)

    def in_json(self, text: str) -> Blanked:
        """In its values and its owner's own keys, however they are escaped. The file needn't parse."""
        places: list[tuple[int, str]] = []

        def blanked(literal: str, at: int) -> str:
            if _OUR_ID.fullmatch(value := _json_text(literal)) or not (found := self.in_plain(value)).places:
                return literal
            places.extend((text.count("\n", 0, at) + 1, shown) for _, shown in found.places)
            return json.dumps(encodable(found.text), ensure_ascii=False)

        def blank(member: re.Match[str]) -> str:
            key, colon, value = member.groups("")
            name = key.strip('"').lower().replace("_", "")
            key = blanked(key, member.start()) if key and name not in _OUR_KEYS else key
            return key + colon + (blanked(value, member.start(3)) if value and name not in _JSON_STRUCTURE else value)

        return Blanked(_JSON_MEMBER.sub(blank, text), places)

    def _outside(self, structure: str, text: str) -> Blanked:
        kept = (
            {position for match in re.finditer(structure, text) for position in range(*match.span())}
            if re.search(self._pattern, text)
            else set()
        )
        places = []

        def blank(match: re.Match[str]) -> str:
            if not kept.isdisjoint(range(*match.span())):
                return match[0]
            before = text[max(match.start() - _AROUND, 0) : match.start()].rpartition("\n")[2]
            surroundings = before + match[0] + text[match.end() : match.end() + _AROUND].partition("\n")[0]
            places.append((text.count("\n", 0, match.start()) + 1, one_line(encodable(surroundings))))
            return BLANK

        return Blanked(re.sub(self._pattern, blank, text), places)


def _spelled_any_way(word: str) -> str:
    pattern = ""
    for before, character in zip(f" {word}", word, strict=False):
        if all("\u3040" <= each <= "\u9fff" for each in (before, character)):
            pattern += _WITHIN_CHINESE
        if character in "'’":
            pattern += "['’]"
        elif "!" <= character <= "~":
            pattern += f"[{re.escape(character)}{chr(ord(character) + _TO_FULL_WIDTH)}]"
        else:
            pattern += re.escape(character)
    return pattern


def _json_text(literal: str) -> str:
    if not literal.startswith('"'):
        return literal
    try:
        return str(json.loads(literal, strict=False))
    except ValueError:
        return literal[1:-1]
