"""Where a text stands in a character's files."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from inner_life.storage.problems import Problem

Store = Literal["diary", "life", "memory", "persona"]
"""The persona, with the lore and `WORLD.md`, is its owner's own writing, and is never changed."""


class FoundPlace(NamedTuple):
    store: Store
    file: str
    line: int
    """0 for the file's name."""
    excerpt: str


@dataclass
class Findings:
    places: list[FoundPlace] = field(default_factory=list)
    """Where it was erased, or would be."""
    failed: list[FoundPlace] = field(default_factory=list)
    """Where it should have been erased, and still stands."""
    owners: list[FoundPlace] = field(default_factory=list)
    """Where it stands in the owner's own files."""
    in_structure: int = 0
    """How often it stands as a date, a mark or an id, which stay."""
    longer_words: set[str] = field(default_factory=set)
    """Words that only contain it, which stay."""
    problems: list[Problem | str] = field(default_factory=list)
