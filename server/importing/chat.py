"""A chat from any app, as one value, and what the readers of chats share. Pure."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from inner_life.server.importing.fields import Fields
from inner_life.server.language import tr
from inner_life.storage.clock import parse_moment
from inner_life.storage.problems import Refusal

_AT_DATE = re.compile(r"(\d{4}-\d\d?-\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?\d+ms)?")
_UNIX_TIME = re.compile(r"[\d.]{9,}")
_MILLISECONDS_FROM = 10**11  # In seconds that is the year 5138, and in milliseconds 1973.
_YEARS = range(1971, 3000)


class ImportedMessage(NamedTuple):
    """One message, as another app has it."""

    speaker: str
    """Empty if the app gives no name."""
    by_user: bool
    moment: datetime | None
    """Naive if it is in local time."""
    text: str
    known_as: str = ""
    """The text that its id is made from, if not `text`. Stored chats hold ids, so this must never change."""


@dataclass
class Chat:
    title: str = ""
    started: datetime | None = None
    messages: list[ImportedMessage] = field(default_factory=list)
    skipped: int = 0
    """The number of notices, tools' outputs, and messages with no text."""
    alternatives: int = 0
    """The number of swipes, and of messages on branches that were not chosen."""
    has_macros: bool = False
    fault: str = ""
    """Why this conversation of an export could not be read, if so."""


def moment_of(value: Any) -> datetime | None:
    """Return the time that a message's date gives, in any app's spelling. None if it is unreadable or absurd."""
    try:
        moment = _read_moment(value)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment and moment.year in _YEARS else None


def _read_moment(value: Any) -> datetime | None:
    if isinstance(value, int | float | Decimal):
        return _from_unix_time(float(value))
    if not isinstance(value, str):
        return None
    text = " ".join(value.split())
    if _UNIX_TIME.fullmatch(text):
        return _from_unix_time(float(text))
    if found := _AT_DATE.fullmatch(text):
        day, hour, minute, second = found.groups()
        text = f"{day} {hour}:{minute:0>2}:{second:0>2}"
    return parse_moment(text)


def _from_unix_time(number: float) -> datetime:
    seconds = number / 1000 if number >= _MILLISECONDS_FROM else number
    return datetime.fromtimestamp(seconds, UTC)


def chosen_branch(nodes: Mapping[str, Fields], last: Any, parent_field: str) -> list[Fields]:
    """Return the nodes of a tree from its root to `last`, or to the latest leaf if none was chosen."""
    node_id = str(last)
    if node_id not in nodes:
        parents = {str(node.get(parent_field)) for node in nodes.values()}
        node_id = next((each for each in reversed(list(nodes)) if each not in parents), "")
    branch: dict[str, Fields] = {}
    while node_id in nodes and node_id not in branch:
        branch[node_id] = nodes[node_id]
        node_id = str(nodes[node_id].get(parent_field))
    return list(reversed(branch.values()))


def missing_field(name: str) -> Refusal:
    return Refusal(tr('A message has no "{field}", so this is a shape that we don\'t know.', field=name))
