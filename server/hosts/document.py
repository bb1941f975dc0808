"""A host's config as text that is edited in place, whatever its syntax. Pure."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from inner_life.server.language import tr
from inner_life.storage.files import jsontext

KeyPath = Sequence[str | int]
"""The keys and list positions that lead to a value, such as ["hooks", "Stop", 0]."""

# Double-quoted strings and comments are matched so that nothing inside them is taken for one of the named groups.
_JSON5_TOKEN = re.compile(
    r"""
      "(?:[^"\\]|\\.)*" | //[^\r\n]* | /\*.*?\*/
    | '(?P<single_quoted>(?:[^'\\]|\\.)*)'
    | (?P<bare_key>[^\W\d][\w$]*+|\$[\w$]*+)(?=\s*:)
    | (?P<last_comma>,)(?=(?:\s|//[^\r\n]*+|(?>/\*.*?\*/))*+[\]}])
    """,
    re.VERBOSE | re.DOTALL,
)


class Syntax(NamedTuple):
    """How to read and edit one format. Each function raises a ValueError for text that it can't read."""

    parse: Callable[[str], Any]
    put: Callable[[str, KeyPath, Any], str]
    append: Callable[[str, KeyPath, Any], str]
    remove: Callable[[str, KeyPath], str]


class ConfigText(NamedTuple):
    """The text of a config file. An edit returns a new one, in which comments and layout are kept."""

    text: str
    syntax: Syntax

    def at(self, keys: KeyPath) -> Any:
        """Return the value at these keys, or None if there is none."""
        value = self.syntax.parse(self.text)
        for depth, key in enumerate(keys):
            if isinstance(key, int):
                value = value[key]
            elif isinstance(value, dict):
                value = value.get(key)
            elif depth == 0:
                raise ValueError(tr("it should be an object"))
            else:
                raise ValueError(tr('"{key}" should be an object', key=keys[depth - 1]))
            if value is None:
                break
        return value

    def list_at(self, keys: KeyPath) -> list[Any]:
        """Return the list at these keys, or an empty one if there is none."""
        items = self.at(keys)
        if items is not None and not isinstance(items, list):
            raise ValueError(tr('"{key}" should be a list', key=keys[-1]))
        return items or []

    def with_value(self, keys: KeyPath, value: Any) -> "ConfigText":
        """Set a value, and make any object above it that is missing."""
        if self.at(keys) == value:
            return self
        if self.at(keys[:-1]) is None:
            return self.with_value(keys[:-1], {keys[-1]: value})
        return self._replace(text=self.syntax.put(self.text, keys, value))

    def with_item(self, keys: KeyPath, item: Any) -> "ConfigText":
        """Append to a list, and make the list if it is missing."""
        if self.at(keys) is None:
            return self.with_value(keys, [item])
        return self._replace(text=self.syntax.append(self.text, keys, item))

    def without(self, keys: KeyPath) -> "ConfigText":
        """Remove a value, along with each container that this would leave empty."""
        while len(keys) > 1 and len(self.at(keys[:-1])) == 1:
            keys = keys[:-1]
        return self._replace(text=self.syntax.remove(self.text, keys))


def _json_syntax(as_json: Callable[[str], str]) -> Syntax:
    return Syntax(
        parse=lambda text: json.loads(jsontext.without_comments(as_json(text))),
        put=lambda text, keys, value: jsontext.put(as_json(text), keys, value),
        append=lambda text, keys, item: jsontext.extend(as_json(text), keys, [item]),
        remove=lambda text, keys: jsontext.remove(as_json(text), keys),
    )


def _or_empty_object(text: str) -> str:
    return text if text.strip() else "{}\n"


def _json5_as_json(text: str) -> str:
    """Return the same settings, comments and layout, with JSON's quotes and commas."""
    return _JSON5_TOKEN.sub(_respell_token, _or_empty_object(text))


def _respell_token(token: re.Match[str]) -> str:
    if token["single_quoted"] is not None:
        return _double_quoted(token["single_quoted"])
    if token["bare_key"]:
        return f'"{token[0]}"'
    if token["last_comma"]:
        return ""
    return token[0]


def _double_quoted(content: str) -> str:
    """Move a string from single quotes to double ones."""
    respellings = {"\\'": "'", '"': '\\"'}
    respelled = re.sub(r'\\.|"', lambda found: respellings.get(found[0], found[0]), content)
    return f'"{respelled}"'


JSON = _json_syntax(_or_empty_object)
JSON5 = _json_syntax(_json5_as_json)
