"""Edits JSON in place, so that every byte outside the edit stays as its author wrote it.

Parsing and dumping would respell numbers, drop comments and repeated keys, and reflow the file.
Throughout, `bare` is the text with its comments blanked, so a position means the same in both.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

KeyPath = Sequence[str | int]
"""Keys and positions that lead from the top to a value."""

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?P<comment>//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_GAP = re.compile(r"[\s\ufeff]*")
_INDENT = re.compile(r"[ \t]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    """A member of an object or a list, and where it stands in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """Return the text with spaces in place of its comments. Some hosts allow them in their settings."""
    if "//" not in text and "/*" not in text:
        return text

    def blank_if_comment(match: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", match[0]) if match["comment"] else match[0]

    return _STRING_OR_COMMENT.sub(blank_if_comment, text)


def put(text: str, keys: KeyPath, value: Any) -> str:
    """Return the text with `value` set at `keys`, whose parent must exist."""
    bare = without_comments(text)
    parent, items = _container(bare, keys[:-1])
    if item := _find(items, keys[-1]):
        on_lines = "\n" in bare[parent : item.start]
        encoded = _as_json(value, text, _indent_at(bare, item.start), on_lines)
        return text[: item.value_start] + encoded + text[item.end :]
    label = json.dumps(keys[-1], ensure_ascii=False) + ": "
    return _add(text, bare, parent, items, label, [value])


def extend(text: str, keys: KeyPath, values: Sequence[Any]) -> str:
    """Return the text with `values` added to the end of the list at `keys`."""
    if not values:
        return text
    bare = without_comments(text)
    opening, items = _container(bare, keys)
    return _add(text, bare, opening, items, "", values)


def remove(text: str, keys: KeyPath) -> str:
    """Return the text without the value at `keys` and its comma. Comments around it stay."""
    bare = without_comments(text)
    _, items = _container(bare, keys[:-1])
    item = _find(items, keys[-1])
    if item is None:
        return text
    if item is not items[-1]:
        comma = bare.index(",", item.end)
        return text[: item.start] + text[item.end : comma] + text[comma + 1 :].lstrip()

    before = text[: item.start].rstrip()
    after = text[item.end :]
    follows_a_comment = before[-1] != bare[len(before) - 1]
    if follows_a_comment and not after.startswith(("\n", "\r")):
        after = text[len(before) : item.start] + after  # Or the rest would join the comment's line.
    if len(items) > 1:
        comma = bare.index(",", items[-2].end)
        return before[:comma] + before[comma + 1 :] + after
    if not follows_a_comment and after.lstrip().startswith(("]", "}")):
        return before + after.lstrip()
    return before + after


def _skip(bare: str, position: int) -> int:
    """Return the first position from here on that isn't white space."""
    gap = _GAP.match(bare, position)
    return gap.end() if gap else position


def _find(items: list[_Item], key: str | int) -> _Item | None:
    """Return the item with this key. Of a repeated key that is the last, as a parser takes it."""
    return next((item for item in reversed(items) if item.key == key), None)


def _container(bare: str, keys: KeyPath) -> tuple[int, list[_Item]]:
    """Return where the object or list at `keys` opens, and its items."""
    start = _skip(bare, 0)
    for key in keys:
        item = _find(_items(bare, start), key)
        if item is None:
            raise KeyError(key)
        start = item.value_start
    return start, _items(bare, start)


def _items(bare: str, opening: int) -> list[_Item]:
    items: list[_Item] = []
    position = _skip(bare, opening + 1)
    while bare[position] not in "]}":
        start, key = position, len(items)
        if bare[opening] == "{":
            key, position = _DECODER.raw_decode(bare, position)
            colon = _skip(bare, position)
            position = _skip(bare, colon + 1)
        _, end = _DECODER.raw_decode(bare, position)
        items.append(_Item(key, start, position, end))
        position = _skip(bare, end)
        if bare[position] == ",":
            position = _skip(bare, position + 1)
    return items


def _indent_at(bare: str, position: int) -> str:
    indent = _INDENT.match(bare, bare.rfind("\n", 0, position) + 1)
    return indent[0] if indent else ""


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _step(text: str) -> str:
    """Return one level of the file's indentation."""
    first_indent = re.search(r'\n([ \t]+)["{]', text)
    return first_indent[1] if first_indent else "  "


def _as_json(value: Any, text: str, indent: str, on_lines: bool) -> str:
    """Return the value as JSON in the file's style: on one line, or `on_lines` of its own."""
    encoded = json.dumps(value, ensure_ascii=False, indent=_step(text) if on_lines else None)
    encoded = _SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", encoded)
    return encoded.replace("\n", _line_end(text) + indent)


def _add(text: str, bare: str, opening: int, items: list[_Item], label: str, values: Sequence[Any]) -> str:
    """Return the text with `values` added to the container that opens at `opening`, each after `label`."""
    last = items[-1].end if items else opening + 1
    closing = _skip(bare, last)
    content_end = len(text[:closing].rstrip())  # Past any comment on the last item.
    on_lines = not items or "\n" in bare[opening : items[0].start] or content_end > last
    indent = _indent_at(bare, items[-1].start) if items else _indent_at(bare, opening) + _step(text)
    gap = _line_end(text) + indent if on_lines else " "
    added = ",".join(gap + label + _as_json(value, text, indent, on_lines) for value in values)
    if items:
        return text[:last] + "," + text[last:content_end] + added + text[content_end:]
    return text[:content_end] + added + _line_end(text) + _indent_at(bare, opening) + text[closing:]
