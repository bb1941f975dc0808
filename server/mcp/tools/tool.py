"""A tool as one value: its models, its annotations and its handler."""

from collections.abc import Callable
from typing import Any, NamedTuple

from inner_life.schemas.base import Arguments, Record, compact
from inner_life.server.caller import Caller
from inner_life.server.roles import Right
from inner_life.server.settings import TOOL_BUDGET
from inner_life.storage.text import byte_size


class InMarkdown(NamedTuple):
    """A result whose text block is Markdown rather than JSON."""

    result: Record
    text: str


class Tool(NamedTuple):
    name: str
    description: str
    """In English, marked with `phrase`."""
    arguments: type[Arguments]
    result: type[Record]
    handle: Callable[[Caller, Any], Record | InMarkdown]
    """Runs in a worker thread."""
    needs: Right
    read_only: bool = True
    idempotent: bool = True
    destructive: bool = False
    varies_by_audience: bool = False
    """It tells the main audience private things, so it is refused where the server can't see who asks."""
    in_markdown: bool = False
    """Its text says all that its fields do, so a host that would show only the fields is given none."""


def budget_of(caller: Caller) -> int:
    """Return the most bytes that one result may take."""
    return caller.character.settings.budget or TOOL_BUDGET


def success(result: Record) -> dict[str, Any]:
    return {"ok": True, **result.fields()}


def size_of(result: Record) -> int:
    return byte_size(compact(success(result)))
