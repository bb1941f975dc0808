"""A lorebook in SillyTavern's spelling or the specifications', and an entry written back in the latter. Pure."""

import re
from typing import Any, NamedTuple

from inner_life.server.importing import limits
from inner_life.server.importing.fields import (
    Fields,
    first_given,
    list_in,
    number_in,
    object_in,
    require_shallow,
    switch_in,
    text_in,
    without,
)
from inner_life.server.language import tr
from inner_life.storage.lore.entry import USUAL_PRIORITY, Logic, LoreEntry
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line, tidy

_LOGICS: tuple[Logic, ...] = ("any", "not all", "none", "all")  # By SillyTavern's numbers.
_DECORATORS = re.compile(r"\A(?:@@[^\n]*(?:\n|\Z))+")
_PORTRAIT = "inner_life_portrait"
_TAKEN = (
    *("uid", "key", "keys", "keysecondary", "content", "comment", "constant", "disable", "enabled", "order"),
    *("insertion_order", "selectiveLogic", "caseSensitive", "matchWholeWords", "secondary_keys"),
)
_KEPT_IN_CAMEL_CASE = ("useProbability", "selectiveLogic")


class Book(NamedTuple):
    name: str
    entries: list[tuple[LoreEntry, Fields]]
    """Each with the fields that we make no use of. Macros are not yet resolved."""
    other_fields: Fields


def is_book(value: Any) -> bool:
    return isinstance(value, dict) and (
        value.get("spec") == "lorebook_v3" or isinstance(value.get("entries"), dict | list)
    )


def read_book(value: Fields) -> Book:
    require_shallow(value)
    book = object_in(value, "data") if value.get("spec") == "lorebook_v3" else value
    listed = list(book["entries"].values()) if isinstance(book.get("entries"), dict) else list_in(book, "entries")
    if len(listed) > limits.LORE_ENTRIES:
        raise Refusal(tr("It has more than the limit of {most:,} lore entries.", most=limits.LORE_ENTRIES))
    entries = []
    for number, fields in enumerate(listed, 1):
        if not isinstance(fields, dict) or not fields.keys() & {"content", "key", "keys"}:
            raise Refusal(tr('Lore entry {number} has neither "content" nor keys.', number=number))
        try:
            entries.append(_entry(fields))
        except Refusal as refusal:
            raise Refusal(tr("Lore entry {number}: {cause}", number=number, cause=refusal.reason)) from None
    # `originalData` is SillyTavern's second copy of every entry.
    return Book(name=text_in(book, "name"), entries=entries, other_fields=without(book, "entries", "originalData"))


def _entry(fields: Fields) -> tuple[LoreEntry, Fields]:
    extensions = object_in(fields, "extensions")
    either = fields | {name: value for name, value in extensions.items() if value is not None}
    second_keys, is_selective = _keys(fields, "keysecondary", "secondary_keys"), switch_in(fields, "selective")
    if (logic := number_in(either, "selectiveLogic", default=0)) not in range(len(_LOGICS)):
        raise Refusal(tr('"selectiveLogic" should be 0, 1, 2 or 3.'))
    content = text_in(fields, "content")
    text = _DECORATORS.sub("", content)
    decorators = content[: len(content) - len(text)].split()
    is_forced = "@@activate" in decorators
    is_off = switch_in(fields, "disable") or ("@@dont_activate" in decorators and not is_forced)
    entry = LoreEntry(
        title=one_line(text_in(fields, "comment", "name"), 300),
        text=text,
        keys=_keys(fields, "key", "keys"),
        second_keys=second_keys if is_selective else (),
        logic=_LOGICS[logic] if second_keys and is_selective else "any",
        always=switch_in(fields, "constant") or is_forced,
        portrait=switch_in(extensions, _PORTRAIT),
        enabled=switch_in(fields, "enabled", default=True) and not is_off,
        priority=number_in(fields, "order", "insertion_order", default=USUAL_PRIORITY),
        match_case=switch_in(either, "caseSensitive", "case_sensitive"),
        whole_words=switch_in(either, "matchWholeWords", "match_whole_words", default=True),
    )
    other = without(fields, *_TAKEN)
    if "key" in fields:  # In a card, SillyTavern keeps its own settings among the extensions.
        settings = {_embedded_name(name): value for name, value in without(other, "extensions", "selective").items()}
        other = {"extensions": settings | extensions}
    return entry, other | ({} if is_selective else {"secondary_keys": list(second_keys)})


def _keys(fields: Fields, *names: str) -> tuple[str, ...]:
    name, value = first_given(fields, *names)
    keys = value.split(",") if isinstance(value, str) else list_in(fields, name)
    if any(isinstance(key, dict | list) for key in keys):
        raise Refusal(tr('"{field}" should be text.', field=name))
    return tuple(filter(None, (tidy(str(key)) for key in keys if key is not None)))


def _embedded_name(name: str) -> str:
    return name if name in _KEPT_IN_CAMEL_CASE else re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


def as_fields(entry: LoreEntry, other: Fields, number: int) -> Fields:
    extensions = without(object_in(other, "extensions"), _PORTRAIT) | {
        "selectiveLogic": _LOGICS.index(entry.logic),
        "case_sensitive": entry.match_case,
        "match_whole_words": entry.whole_words,
    }
    unused_keys = other.get("secondary_keys") or []
    return {
        "position": "after_char" if extensions.get("position") else "before_char",
        "use_regex": True,
        **other,
        "id": number,
        "keys": list(entry.keys),
        "secondary_keys": list(entry.second_keys) or unused_keys,
        "selective": bool(entry.second_keys) or not unused_keys,
        "comment": entry.title,
        "content": entry.text,
        "constant": entry.always,
        "enabled": entry.enabled,
        "insertion_order": entry.priority,
        "case_sensitive": entry.match_case,
        "extensions": extensions | ({_PORTRAIT: True} if entry.portrait else {}),
    }
