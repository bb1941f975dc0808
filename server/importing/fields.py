"""JSON as other apps write it, read as the types that we need, or refused by the field's name."""

import json
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from inner_life.server.importing import limits
from inner_life.server.language import tr
from inner_life.server.settings.keys import switch
from inner_life.storage.problems import Refusal
from inner_life.storage.text import tidy

Fields = dict[str, Any]


def parse_json(data: bytes, first_line: int = 1) -> Any:
    if len(data) > limits.JSON_VALUES and data.count(b",") > limits.JSON_VALUES:
        raise limits.too_many_values()
    try:
        return json.loads(data.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        raise not_utf8() from None
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise Refusal(
            tr("It is not valid JSON at line {line}, column {column}.", line=line, column=error.colno)
        ) from None
    except ValueError:
        raise Refusal(tr("It holds a number too long to read.")) from None
    except RecursionError:
        raise limits.too_deep() from None


def require_shallow(value: Any) -> None:
    """Refuse JSON that is nested too deep. We write it again, and Python's writer gives up sooner than its reader."""
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        level = [inner for outer in level for inner in _values_in(outer) if isinstance(inner, dict | list)]
        if not level:
            return
    raise limits.too_deep()


def _values_in(container: dict[str, Any] | list[Any]) -> Iterable[Any]:
    return container.values() if isinstance(container, dict) else container


def not_utf8() -> Refusal:
    return Refusal(tr("It is not UTF-8. Save it as UTF-8."))


def first_given(fields: Mapping[str, Any], *names: str) -> tuple[str, Any]:
    """Return the name and value of the first of these fields that isn't empty. Apps name one field in several ways."""
    for name in names:
        if fields.get(name) not in (None, "", []):
            return name, fields[name]
    return names[0], None


def text_in(fields: Mapping[str, Any], *names: str) -> str:
    name, value = first_given(fields, *names)
    if isinstance(value, dict | list | bool):
        raise Refusal(tr('"{field}" should be text.', field=name))
    return "" if value is None else tidy(str(value))


def keyword_in(fields: Mapping[str, Any], name: str) -> str:
    """Return a field that holds one of a few fixed words, such as a role or a type, in plain lower case."""
    return unicodedata.normalize("NFKC", str(fields.get(name) or "")).strip(" .\t\r\n").lower()


def object_in(fields: Mapping[str, Any], name: str) -> Fields:
    value = fields.get(name) or {}
    if not isinstance(value, dict):
        raise Refusal(tr('"{field}" should be an object.', field=name))
    return value


def list_in(fields: Mapping[str, Any], *names: str) -> list[Any]:
    name, value = first_given(fields, *names)
    if not isinstance(value or [], list):
        raise Refusal(tr('"{field}" should be a list.', field=name))
    return value or []


def objects_in(fields: Mapping[str, Any], name: str) -> list[Fields]:
    """Return the objects in a list, passing over its other items."""
    return [item for item in list_in(fields, name) if isinstance(item, dict)]


def switch_in(fields: Mapping[str, Any], *names: str, default: bool = False) -> bool:
    name, value = first_given(fields, *names)
    try:
        return default if value is None else switch(value)
    except ValueError:
        raise Refusal(tr('"{field}" should be true or false.', field=name)) from None


def number_in(fields: Mapping[str, Any], *names: str, default: int) -> int:
    name, value = first_given(fields, *names)
    try:
        return default if value is None else round(float(value))
    except (TypeError, ValueError, OverflowError):
        raise Refusal(tr('"{field}" should be a number.', field=name)) from None


def without(fields: Mapping[str, Any], *names: str) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}
