"""Finds English, and English punctuation, in what should be Chinese."""

import re

from server.language.catalogue import FOLDER, read

from inner_life.server.chat_apps.known import APPS
from inner_life.server.cli.parser import COMMANDS
from inner_life.server.hosts.known import NAMES
from inner_life.server.settings.keys import KEYS
from inner_life.storage.diary.format import KINDS
from inner_life.storage.persona.sections import SECTIONS

_HAN = "\u4e00-\u9fff"
_WORD = r"[A-Za-z]{2,}"
# Paths, files, flags, identifiers, metavariables, and whatever holds a digit.
_CODE = r"(?a)[\w.:~-]*[/\\][\w./\\~-]*|[\w-]*\.\w+|--?[a-z][\w-]*|\b\w*[_\d]\w*|\b[A-Z]{2,}\b|\b[a-z]+[A-Z]\w*|'\w+'"
# These belong to the files' format.
_STORED = r"\((?:noted|pinned|due|yearly)\b[^)]*\)|〔correction〕"
_PUNCTUATION = rf"[{_HAN}][,:;.!?](?:\s|$)|[{_HAN}] \(|[。，；：] (?![ ·…])|\S ?[,:;] [{_HAN}]"


def _names():
    """What the translations leave as it is, and the product's other names."""
    kept = ("".join(each.string) for each in read(FOLDER / "zh.po") if each.id)
    own = [*COMMANDS, *NAMES, *APPS, *KINDS, *(key.name for key in KEYS), *(section.key for section in SECTIONS)]
    text = re.sub(r"\{.*?\}|%\(\w+\)", " ", " ".join([*kept, *own]))
    return set(re.findall(_WORD, re.sub(_CODE, " ", text)))


_NAMES = _names()


def faults(text, names=""):
    bare = re.sub(_STORED, "", re.sub(r"(?m)^inner-life: ", "", text))
    words = set(re.findall(_WORD, re.sub(_CODE, " ", bare))) - _NAMES - set(names.split())
    return sorted(words) + re.findall(_PUNCTUATION, bare)


def assert_chinese(*texts, names=""):
    """`names` are the arguments, fields and enum values that these texts may name as well."""
    text = "\n".join(texts)
    assert re.search(f"[{_HAN}]", text), text
    assert not faults(text, names), f"{faults(text, names)} in:\n{text}"


def strings_in(value, only=None):
    """The texts in a JSON value, or `only` those under that key."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from strings_in(inner, None if key == only else only)
    elif isinstance(value, list):
        for inner in value:
            yield from strings_in(inner, only)
    elif isinstance(value, str) and not only:
        yield value
