"""The JSON of a day's `events.json`: its limits, and its keys in any spelling. Pure."""

import json
from typing import Any

from inner_life.storage.files.workspace import MIB
from inner_life.storage.problems import Problem, Refusal

MAX_FILE_BYTES = 8 * MIB
MAX_NESTING = 100

# The lists that a file may have beside `events`.
PLANS = "plans"
REMOVED = "removed"
REPLACED_REACTIONS = "replaced_reactions"

DayJson = dict[str, Any] | list[Any]
"""An object, or a bare list of events."""


def plain_key(key: str) -> str:
    """Return the form in which `World_Summary`, `worldSummary` and `world_summary` are the same."""
    return key.lower().replace("_", "")


def key_in(fields: dict[str, Any], wanted: str) -> str:
    """Return `wanted` as this object spells it. If it has several spellings, ours wins, and then the first."""
    if wanted in fields:
        return wanted
    return next((key for key in fields if plain_key(key) == plain_key(wanted)), wanted)


def by_plain_key(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the object with plain keys. Among several spellings, the same one wins as in `key_in`."""
    plain: dict[str, Any] = {}
    for key, value in fields.items():
        name = plain_key(key)
        if name not in plain or key in (name, "world_summary", "updated_at"):
            plain[name] = value
    return plain


def parse_document(data: bytes, name: str) -> DayJson:
    """Parse the file called `name`, or refuse it with the cause."""

    def broken(kind: str, **facts: object) -> Refusal:
        return Refusal(Problem(kind, file=name, **facts), kind="broken")

    try:
        document = json.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise broken("not_utf8") from None
    except json.JSONDecodeError as error:
        raise broken("not_json", line=error.lineno, column=error.colno, cause=error.msg) from None
    except ValueError:
        raise broken("number_too_long") from None
    except RecursionError:
        raise broken("too_deep", most=MAX_NESTING) from None
    if not isinstance(document, dict | list) or not isinstance(raw_events(document), list):
        raise broken("not_events")
    if _is_too_deep(document):
        raise broken("too_deep", most=MAX_NESTING)
    return document


def raw_events(document: DayJson) -> Any:
    """Return what the file has in the place of its events, which should be a list."""
    if isinstance(document, list):
        return document
    events = document.get(key_in(document, "events"))
    return [] if events is None else events


def _is_too_deep(document: DayJson) -> bool:
    level = [document]
    for _ in range(MAX_NESTING):
        below: list[DayJson] = []
        for parent in level:
            children = parent.values() if isinstance(parent, dict) else parent
            below += [child for child in children if isinstance(child, dict | list)]
        if not below:
            return False
        level = below
    return True
