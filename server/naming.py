"""The character's name, as its persona gives it."""

import re
from collections.abc import Callable

from inner_life.server.character import Character
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.problems import Problem
from inner_life.storage.text import encodable

_LONGEST_NAME = 60
# A name stands near the start of its file and of its line.
_SEARCHED_CHARACTERS = 8000
_SEARCHED_IN_LINE = 300

_LABEL = (
    r"(?:(?:full|my|your|character|agent)[ ])?name|(?:我的|你的|角色)?(?:名字|姓名|名称|名稱|昵称|暱稱)|角色名|名前"
)
_NAME_LINE = re.compile(
    rf"[\W\d_]*+(?:{_LABEL})(?:\s*+[(（/]\s*+(?:{_LABEL})[)）]?)?[\s*_】]*+(?:[:：|](?P<value>.*)|$)", re.IGNORECASE
)
_ANOTHER_FIELD = re.compile(r"^#|[:：|]")
_DECORATION = ' \t\u3000*_`|"“”「」『』。'
_ASIDE = re.compile(r"[(（\[【|，。；]|<!--|\s[-–—]\s|——")

_OPENING = r"(?:^|(?<=[.!?。！？]))[\s>*_#+-]*+"
_QUOTE = r"[\s*_\"“「『]*+"
_ENGLISH_INTRODUCTION = re.compile(
    rf"{_OPENING}(?i:you are|you['’]re|your name is)\s{_QUOTE}(?:(?i:called|named)\s{_QUOTE})?"
)
_CHINESE_INTRODUCTION = re.compile(
    rf"{_OPENING}(?:你是|你叫做?|你的名字[是叫]){_QUOTE}(?P<name>[^\W_](?:[^\W_]|[·・ -]){{0,19}}+)(?=[\W_]|$)"
)
_WORD = re.compile(r"(?:Dr|Mrs?|Ms|St|[A-Z])\.(?= \w)|[^\W_]++(?:['’-][^\W_]++)*+")
_PARTICLES = {"de", "del", "da", "di", "la", "le", "van", "von", "der"}
_NO_ENGLISH_NAME = re.compile(r"(?i:(?:an?|the|not|no|my|never|always)\b)|.*['’]s\b")
_NO_CHINESE_NAME = re.compile(r"一[个個位名只隻款种種]|[个個位谁誰我不否在]|.*的|[\u4e00-\u9fff]{9}")


def name_of(character: Character, report: Callable[[Problem], object]) -> str:
    """Return the name that `IDENTITY.md` or `SOUL.md` gives, or else the workspace's folder's."""
    problems: list[Problem] = []
    sections = {section.key: section for section in SECTIONS}
    identity, soul = (character.persona.read(sections[key], problems) for key in ("identity", "soul"))
    for problem in problems:
        report(problem)
    found = _labelled(identity) or _introduced(soul) or _introduced(identity) or _labelled(soul)
    return found or encodable(character.settings.workspace.name)


def _lines(text: str) -> list[str]:
    return [line.strip()[:_SEARCHED_IN_LINE] for line in text[:_SEARCHED_CHARACTERS].split("\n") if line.strip()]


def _labelled(text: str) -> str:
    """Return the name in `Name: Wren`, or on the line after the label. What stands in brackets is no part of it."""
    lines = _lines(text)
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if match := _NAME_LINE.match(line):
            value = (match["value"] or "").strip(_DECORATION)
            if not value and not _ANOTHER_FIELD.search(following):
                value = following.lstrip("-+> ")
            name = _ASIDE.split(value)[0].strip(_DECORATION)
            return name if len(name) <= _LONGEST_NAME else ""
    return ""


def _introduced(text: str) -> str:
    """Return the name in "You are Wren" or "你是小满", but none for "You are a poet" or "你是一个诗人"."""
    for line in _lines(text):
        for match in _ENGLISH_INTRODUCTION.finditer(line):
            if (name := _proper_noun(line[match.end() :])) and not _NO_ENGLISH_NAME.match(name):
                return name
        for match in _CHINESE_INTRODUCTION.finditer(line):
            if not _NO_CHINESE_NAME.match(match["name"]):
                return match["name"].strip(" -")
    return ""


def _proper_noun(text: str) -> str:
    """Return the capitalised words with which `text` begins."""
    position = end = 0
    while word := _WORD.match(text, position):
        if word[0][0].isalpha() and not word[0][0].islower():
            end = word.end()
        elif not (end and word[0] in _PARTICLES):
            break
        if not text.startswith(" ", word.end()):
            break
        position = word.end() + 1
    return text[:end] if end <= _LONGEST_NAME else ""
