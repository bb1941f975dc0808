"""What goes into the search engine, and what comes out."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

Progress = Callable[[int, int], None]
"""Told how many units are done, and of how many."""


class Document(NamedTuple):
    day: date | None
    kind: str
    text: str
    at: str = ""
    labels: str = ""
    """Searched with the text, but shown only when the match is there."""
    due: float | None = None
    """A POSIX time before which the document can't be found."""
    extra: str = ""
    """Stored for the source, and not searched."""


class Loaded(NamedTuple):
    """The documents of one unit, such as a day or a file."""

    documents: list[Document]
    problem: str = ""


class Scope(NamedTuple):
    first: date | None = None
    last: date | None = None
    kind: str | None = None
    horizon: float | None = None
    """Documents due after this POSIX time are left out."""


class Hit(NamedTuple):
    day: date | None
    at: str
    kind: str
    snippet: str
