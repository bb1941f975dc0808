"""A lorebook in the spelling of SillyTavern, RisuAI or the specifications, and an entry written back. Pure."""

import re
from typing import Any, NamedTuple

from inner_life.server.importing import limits
from inner_life.server.importing.decorators import decorators_in_force, split_decorators, split_keys, with_decorators
from inner_life.server.importing.fields import (
    Fields,
    first_given,
    keyword_in,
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
from inner_life.storage.lore.patterns import may_be_bare_pattern
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line, tidy

DECORATORS = "inner_life_decorators"
"""Among an entry's other fields: the lines of its decorators."""
IS_CONDITIONAL = "inner_life_conditional"
"""Among an entry's other fields: it was switched off for a condition that those fields still hold."""

_LOGICS: tuple[Logic, ...] = ("any", "not all", "none", "all")  # By SillyTavern's numbers.
_PORTRAIT = "inner_life_portrait"
_TAKEN = (
    *("uid", "key", "keys", "keysecondary", "content", "comment", "constant", "disable", "enabled", "order"),
    *("insertion_order", "selectiveLogic", "caseSensitive", "matchWholeWords", "secondary_keys"),
)
_KEPT_IN_CAMEL_CASE = ("useProbability", "selectiveLogic")
_RISU_NAMES = {
    "key": "keys",
    "secondkey": "secondary_keys",
    "insertorder": "insertion_order",
    "alwaysActive": "constant",
    "useRegex": "use_regex",
    "extentions": "extensions",
}


class BookEntry(NamedTuple):
    entry: LoreEntry
    other_fields: Fields
    """What an entry of ours has no place for, in the specifications' spelling."""
    id_in_book: str = ""


class Book(NamedTuple):
    name: str
    """Empty if the book gives itself none."""
    entries: list[BookEntry]
    """Their macros are not yet resolved."""
    other_fields: Fields
    file_name: str = ""

    @property
    def title(self) -> str:
        return self.name or self.file_name


def is_book(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return value.get("spec") == "lorebook_v3" or _is_risu(value) or isinstance(value.get("entries"), dict | list)


def read_book(value: Fields, file_name: str = "") -> Book:
    require_shallow(value)
    if _is_risu(value):
        book = without(value, "type", "ver", "data") | {"entries": list(map(_from_risu, value["data"]))}
    else:
        book = object_in(value, "data") if value.get("spec") == "lorebook_v3" else value
    by_id = book.get("entries")
    listed = list(by_id.items()) if isinstance(by_id, dict) else [("", each) for each in list_in(book, "entries")]
    if len(listed) > limits.LORE_ENTRIES:
        raise Refusal(tr("It has more than the limit of {most:,} lore entries.", most=limits.LORE_ENTRIES))
    entries = []
    for number, (listed_id, fields) in enumerate(listed, 1):
        if not isinstance(fields, dict) or not fields.keys() & {"content", "key", "keys"}:
            raise Refusal(tr('Lore entry {number} has neither "content" nor keys.', number=number))
        try:
            entries.append(_read_entry(fields, listed_id))
        except Refusal as refusal:
            raise Refusal(tr("Lore entry {number}: {cause}", number=number, cause=refusal.reason)) from None
    # `originalData` is SillyTavern's second copy of every entry.
    return Book(text_in(book, "name"), entries, without(book, "entries", "originalData"), file_name)


def as_fields(entry: LoreEntry, other: Fields, number: int) -> Fields:
    """Return an entry as a card holds it. `other` are the fields that its import kept."""
    extensions = without(object_in(other, "extensions"), _PORTRAIT) | {
        "selectiveLogic": _LOGICS.index(entry.logic),
        "case_sensitive": entry.match_case,
        "match_whole_words": entry.whole_words,
    }
    if entry.portrait:
        extensions[_PORTRAIT] = True
    unused_keys = other.get("secondary_keys") or []
    has_pattern_signs = any(map(may_be_bare_pattern, entry.all_keys))
    return {
        "position": "after_char" if extensions.get("position") else "before_char",
        **without(other, DECORATORS, IS_CONDITIONAL),
        "use_regex": entry.regex_keys if has_pattern_signs else other.get("use_regex", True),
        "id": number,
        "keys": list(entry.keys),
        "secondary_keys": list(entry.second_keys) or unused_keys,
        "selective": bool(entry.second_keys) or not unused_keys,
        "comment": entry.title,
        "content": with_decorators(entry, other.get(DECORATORS, [])),
        "constant": entry.always,
        "enabled": entry.enabled or bool(entry.off_because and other.get(IS_CONDITIONAL)),
        "insertion_order": entry.priority,
        "case_sensitive": entry.match_case,
        "extensions": extensions,
    }


def _is_risu(value: Fields) -> bool:
    return keyword_in(value, "type") == "risu" and isinstance(value.get("data"), list)


def _from_risu(fields: Any) -> Any:
    """Return one of RisuAI's entries in the specifications' spelling."""
    if not isinstance(fields, dict):
        return fields
    renamed = {_RISU_NAMES.get(name) or str(name): value for name, value in fields.items()}
    extensions = object_in(renamed, "extensions")
    if "risu_case_sensitive" in extensions:
        renamed["extensions"] = extensions | {"case_sensitive": extensions["risu_case_sensitive"]}
    return renamed


def _read_entry(fields: Fields, listed_id: str) -> BookEntry:
    extensions = object_in(fields, "extensions")
    settings = fields | {name: value for name, value in extensions.items() if value is not None}
    mode = keyword_in(fields, "mode")  # RisuAI's.
    decorator_lines, text = split_decorators("" if mode == "folder" else text_in(fields, "content"))
    decorators = decorators_in_force(decorator_lines)
    is_forced = "activate" in decorators
    is_off = switch_in(fields, "disable") or ("dont_activate" in decorators and not is_forced)

    is_selective = switch_in(fields, "selective")
    second_keys = _keys_in(fields, "keysecondary", "secondary_keys")
    logic = number_in(settings, "selectiveLogic", default=0)
    if logic not in range(len(_LOGICS)):
        raise Refusal(tr('"selectiveLogic" should be 0, 1, 2 or 3.'))
    entry = LoreEntry(
        title=one_line(text_in(fields, "comment", "name"), 300),
        text=text,
        keys=_keys_in(fields, "key", "keys"),
        second_keys=second_keys if is_selective else (),
        logic=_LOGICS[logic] if second_keys and is_selective else "any",
        additional_keys=split_keys(decorators.get("additional_keys", "")),
        exclude_keys=split_keys(decorators.get("exclude_keys", "")),
        always=switch_in(fields, "constant") or is_forced or mode == "constant",
        portrait=switch_in(extensions, _PORTRAIT),
        enabled=switch_in(fields, "enabled", default=True) and not is_off,
        priority=number_in(fields, "order", "insertion_order", default=USUAL_PRIORITY),
        match_case=switch_in(settings, "caseSensitive", "case_sensitive"),
        whole_words=switch_in(settings, "matchWholeWords", "match_whole_words", default=True),
    )
    # SillyTavern sets `use_regex` on every entry, so it is noted only where it makes a difference.
    if switch_in(fields, "use_regex") and any(map(may_be_bare_pattern, entry.all_keys)):
        entry = entry._replace(regex_keys=True)

    other = _other_fields(fields)
    if not is_selective:
        other["secondary_keys"] = list(second_keys)
    if decorator_lines:
        other[DECORATORS] = decorator_lines
    _, own_id = first_given(fields, "uid", "id")
    return BookEntry(entry, other, id_in_book=listed_id if own_id is None else str(own_id))


def _other_fields(fields: Fields) -> Fields:
    other = without(fields, *_TAKEN, DECORATORS, IS_CONDITIONAL)
    if "key" not in fields:
        return other
    # This is SillyTavern's own file. In a card, it keeps these settings among the extensions.
    settings = {_embedded_name(name): value for name, value in without(other, "extensions", "selective").items()}
    return {"extensions": settings | object_in(fields, "extensions")}


def _keys_in(fields: Fields, *names: str) -> tuple[str, ...]:
    name, value = first_given(fields, *names)
    keys = split_keys(value) if isinstance(value, str) else list_in(fields, name)
    if any(isinstance(key, dict | list) for key in keys):
        raise Refusal(tr('"{field}" should be text.', field=name))
    texts = (tidy(str(key)) for key in keys if key is not None)
    return tuple(text for text in texts if text)


def _embedded_name(name: str) -> str:
    return name if name in _KEPT_IN_CAMEL_CASE else re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()
