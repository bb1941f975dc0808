"""Edits TOML text in place, as a `Syntax`. Pure.

tomlkit keeps comments, but it moves some tables and drops some comments. So a few edits are made on the text itself,
and every result is parsed again and compared with what was meant.
"""

import tomllib
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable, Table

from inner_life.server.hosts.document import KeyPath, Syntax
from inner_life.server.language import tr


def _put(text: str, keys: KeyPath, value: Any) -> str:
    *parent_keys, key = keys
    expected = tomllib.loads(text)
    is_new = isinstance(key, str) and key not in _at(expected, parent_keys)
    _at(expected, parent_keys)[key] = value

    document = tomlkit.parse(text)
    parent = _at(document, parent_keys)
    if is_new and len(keys) <= 2 and not isinstance(parent, InlineTable):
        return _checked(_with_table_at_end(text, keys, value), expected)
    if is_new or not isinstance(value, dict):
        parent[key] = value
        return _checked(tomlkit.dumps(document), expected)

    table = parent[key]
    old_body = table.as_string()
    _update_table(table, value)
    if isinstance(parent, AoT):  # Dumping would gather the list's tables from all over the file.
        return _checked(text.replace(old_body, table.as_string(), 1), expected)
    return _checked(tomlkit.dumps(document), expected)


def _update_table(table: Any, fields: dict[str, Any]) -> None:
    """Make the table equal to `fields` key by key, so that its comments stay."""
    for key in set(table) - set(fields):
        del table[key]
    for key, value in fields.items():
        if table.get(key) != value:
            table[key] = value


def _append(text: str, keys: KeyPath, item: Any) -> str:
    expected = tomllib.loads(text)
    _at(expected, keys).append(item)

    document = tomlkit.parse(text)
    items = _at(document, keys)
    if isinstance(items, AoT):
        return _checked(_with_table_at_end(text, keys, [item]), expected)
    items.append(item)
    return _checked(tomlkit.dumps(document), expected)


def _remove(text: str, keys: KeyPath) -> str:
    *parent_keys, key = keys
    expected = tomllib.loads(text)
    del _at(expected, parent_keys)[key]

    document = tomlkit.parse(text)
    parent = _at(document, parent_keys)
    removed = parent[key]
    comments = "".join(_closing_comments(removed))
    if isinstance(parent, AoT):
        before, _, after = text.partition(removed.as_string())
        header_start = before.rfind("[[")
        return _checked(before[:header_start] + comments + after, expected)
    del parent[key]
    lines = tomlkit.dumps(document).splitlines(keepends=True)
    lines.insert(_first_difference(text.splitlines(keepends=True), lines), comments)
    return _checked("".join(lines), expected)


def _first_difference(old: list[str], new: list[str]) -> int:
    for number, (old_line, new_line) in enumerate(zip(old, new, strict=False)):
        if old_line != new_line:
            return number
    return min(len(old), len(new))


def _closing_comments(item: Any) -> Iterator[str]:
    """Yield the comments after each table's last value. They head the next table, but tomlkit deletes them too."""
    if isinstance(item, Table):
        closing = ""
        for key, child in item.value.body:
            closing = "" if key else closing + child.as_string()
            yield from _closing_comments(child)
        if closing.strip():
            yield closing
    elif isinstance(item, dict):
        for child in item.values():
            yield from _closing_comments(child)
    elif isinstance(item, list):
        for child in item:
            yield from _closing_comments(child)


def _with_table_at_end(text: str, keys: KeyPath, value: Any) -> str:
    """Add a table at the end of the file, where it can't come between another table and its comment."""
    for key in reversed(keys):
        value = {key: value}
    added = tomlkit.dumps(value)
    if text:
        added = ("\n" if text.endswith("\n") else "\n\n") + added
    if "\r\n" in text:
        added = added.replace("\n", "\r\n")
    return text + added


def _at(value: Any, keys: KeyPath) -> Any:
    for key in keys:
        value = value[key]
    return value


def _checked(text: str, expected: dict[str, Any]) -> str:
    if tomllib.loads(text) != expected:
        raise ValueError(tr("its layout is one that we can't edit safely"))
    return text


TOML = Syntax(parse=tomllib.loads, put=_put, append=_append, remove=_remove)
