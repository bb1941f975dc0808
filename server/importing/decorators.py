"""The `@@name value` lines with which a lore entry's content may start, as Character Card V3 defines them. Pure."""

import re
from typing import NamedTuple

from inner_life.storage.lore.entry import LoreEntry

_LEADING_LINES = re.compile(r"\A(?:[ \t]*@@[^\n]*(?:\n+|\Z))+")
_DECORATOR = re.compile(r"(?P<signs>@@@?)(?P<name>\w*)[\s:]*(?P<value>.*)")
_KEY_LISTS = ("additional_keys", "exclude_keys")
# Those that we act on. After any other, its `@@@` fallback counts instead.
_UNDERSTOOD = (
    *_KEY_LISTS,
    *("activate", "dont_activate", "activate_only_after", "activate_only_every"),
    *("is_greeting", "is_user_icon", "probability", "if"),
)


class Decorator(NamedTuple):
    name: str
    value: str
    is_fallback: bool


def split_decorators(content: str) -> tuple[list[str], str]:
    """Return the decorators' lines, and the text below them."""
    leading = _LEADING_LINES.match(content)
    if not leading:
        return [], content
    lines = [line.strip() for line in leading[0].split("\n") if line.strip()]
    return lines, content[leading.end() :]


def decorators_in_force(lines: list[str]) -> dict[str, str]:
    """Return the value of each decorator that applies, by its name. Of two with one name, the first counts."""
    in_force: dict[str, str] = {}
    needs_fallback = True
    for decorator in map(_parse, lines):
        if decorator.is_fallback and not needs_fallback:
            continue
        needs_fallback = decorator.name not in _UNDERSTOOD
        if decorator.name in _KEY_LISTS and decorator.name in in_force:
            in_force[decorator.name] += "," + decorator.value
        elif decorator.name in _UNDERSTOOD:
            in_force.setdefault(decorator.name, decorator.value)
    return in_force


def with_decorators(entry: LoreEntry, imported_lines: list[str]) -> str:
    """Return an entry's content for an export: its decorators as they were imported, unless it now says otherwise."""
    overruled = []
    if entry.enabled and not entry.always:
        overruled += ["activate", "dont_activate"]
    elif entry.enabled and "activate" not in decorators_in_force(imported_lines):
        overruled += ["dont_activate"]
    in_force = decorators_in_force(imported_lines)
    lines = [line for line in imported_lines if not (_parse(line).name in overruled and _parse(line).name in in_force)]
    for name, keys in zip(_KEY_LISTS, (entry.additional_keys, entry.exclude_keys), strict=True):
        if keys != split_keys(in_force.get(name, "")):
            lines = [line for line in lines if _parse(line).name != name]
            lines += [f"@@{name} {','.join(keys)}"] if keys else []
    return "\n".join([*lines, entry.text])


def split_keys(text: str) -> tuple[str, ...]:
    """Return the keys in a list that commas part. A comma within a `/pattern/` parts nothing."""
    keys = re.findall(r"\s*+(/(?:[^/\\]|\\.)++/[dgimsuy]*(?=\s*(?:,|$))|[^,]+)", text)
    return tuple(key.strip() for key in keys if key.strip())


def _parse(line: str) -> Decorator:
    found = _DECORATOR.match(line)
    if not found:
        return Decorator("", "", is_fallback=False)
    return Decorator(found["name"].lower(), found["value"].strip(), is_fallback=found["signs"] == "@@@")
