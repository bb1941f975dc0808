"""What goes into the search engine, and what comes out."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import NamedTuple, Protocol, runtime_checkable

from inner_life.storage.files.tree import Files
from inner_life.storage.problems import Problem

Progress = Callable[[int, int], None]
"""Is told how many units are done, and how many there are."""

USER, CHARACTER = "user", "character"
"""The two sides of a conversation."""


def no_progress(done: int, total: int) -> None:
    """Report progress to nobody."""


class Document(NamedTuple):
    """One thing that can be found, such as a note, an event or a message."""

    id: str
    """Names it within its unit, and outlasts changes to the unit's other documents."""
    text: str
    day: date | None = None
    at: str = ""
    """The time of day, as HH:MM."""
    kind: str = ""
    labels: str = ""
    """Searched with the text, but shown only when the match is there."""
    keywords: str = ""
    """Searched with the text, and never shown."""
    hidden_until: float | None = None
    """A POSIX time before which the document can't be found."""
    extra: str = ""
    """Stored for the source's own use, and not searched."""
    outdated: bool = False
    """It is no longer true, so it ranks below all that is."""
    derived: bool = False
    """A program made it from other documents, so it ranks below them and never comes to mind."""
    speaker: str = ""
    """The name of whoever said it. It is shown before the text, and searched only if it is among the `keywords`."""
    side: str = ""
    """`USER` or `CHARACTER`, for a message whose side is known."""
    conversation: str = ""
    """Names the conversation that a message is part of."""
    aside: str = ""
    """Shown after the text, however much of that is cut, and not searched."""
    marked_days: tuple[date, ...] = ()
    """Days that it is about, such as a birthday. It is found and listed by these as well as by its own day."""
    original: str = ""
    """The text as it was written, if `text` leaves out markup."""


class Loaded(NamedTuple):
    """The documents of one unit."""

    documents: list[Document]
    problem: Problem | None = None
    bookmark: str = ""
    """From a `GrowingSource`: what it needs to read only the new part of this unit next time."""
    skipped: int = 0
    """From a `GrowingSource`: how many of the unit's first documents are unchanged, and left out of `documents`."""


class Source(Protocol):
    """Something searchable. It is made of units, such as days or files, which are read again when their files change.

    A unit's key is part of a `Ref`, so it is short, and holds no path and no colon. It should start with the unit's ISO
    date, if it has one: a turn then indexes the latest first, and no problem with a unit is reported before its day.
    """

    @property
    def name(self) -> str: ...

    def scan_all(self) -> dict[str, Files]:
        """Return every unit's files, by its key. This is the slow look that finds edits made by hand."""

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        """Return the few units that a program may have written since the last call, or None to ask for a full scan."""

    def load(self, key: str, files: Files) -> Loaded:
        """Read one unit. A `Refusal` or a `ValueError` costs that unit alone."""


@runtime_checkable
class LargeSource(Protocol):
    """What a source also offers if it can have too many units to scan on every turn."""

    def signal(self) -> object:
        """Return a value that changes whenever we write to a unit that isn't among `recent_units`."""

    def recent_units(self) -> dict[str, Files]:
        """Return the few units that most writes go to, such as today's."""

    def files_of(self, key: str) -> Files:
        """Return one unit's files as they are now."""


@runtime_checkable
class GrowingSource(Protocol):
    """What a source also offers if its files grow at the end."""

    def load_rest(self, key: str, files: Files, bookmark: str) -> Loaded:
        """Read a unit from the bookmark of its last load, or whole if anything before the bookmark has changed."""


class Unit(NamedTuple):
    """Names one unit of one source."""

    source: str
    key: str


class Ref(NamedTuple):
    """Names one document, for as long as it is unchanged."""

    source: str
    unit: str
    id: str

    def __str__(self) -> str:
        return ":".join(self)

    @classmethod
    def parse(cls, text: str) -> "Ref | None":
        fields = text.strip().split(":", 2)
        return cls(*fields) if len(fields) == 3 else None


class Scope(NamedTuple):
    """Which documents a question is about."""

    first: date | None = None
    last: date | None = None
    kind: str | None = None
    horizon: float | None = None
    """Documents that are hidden until after this POSIX time are left out."""
    outdated: bool = False
    """Look among the outdated documents, instead of the current ones."""
    derived: bool = False
    """Look among the derived documents, instead of the originals."""
    source: str | None = None
    once_each: bool = False
    """Of documents that say the same, find only the newest."""


class Hit(NamedTuple):
    """A document that was found. The fields that it shares with `Document` mean the same."""

    ref: Ref
    day: date | None
    at: str
    kind: str
    snippet: str
    """On one line: the speaker, the part of the text that shows why it matched, and the document's `aside`."""
    text: str
    """Whole, and as it was written."""
    labels: str
    score: float
    """How well its words match, compared with other hits for the same question. 0 if it is here for its date alone."""
    speaker: str
    side: str
    conversation: str
    marked_days: tuple[date, ...]
    outdated: bool
    extra: str
    repeats: int = 1
    """How many documents say the same, if the scope asked for each once."""
