"""Cuts a long list into numbered slices, so that no page grows with the years. Pure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from inner_life.server.export.page_prose import prose
from inner_life.storage.text import byte_size

T = TypeVar("T")

_MOST_BYTES = 150_000
_BYTES_AROUND_A_TEXT = 1000


@dataclass
class Slice(Generic[T]):
    items: Sequence[T]
    number: int
    """From 1."""
    count: int
    """Of slices."""


def asked_number(query: Mapping[str, str]) -> int:
    written = query.get("page", "")
    return int(written) if written.isdecimal() and len(written) < 9 else 1


def slice_by_count(items: Sequence[T], number: int, size: int) -> Slice[T]:
    """Return the slice with that number, or the nearest that there is."""
    count = max(-(-len(items) // size), 1)
    number = min(max(number, 1), count)
    return Slice(items[(number - 1) * size : number * size], number, count)


def slices_by_length(items: Sequence[T], text_of: Callable[[T], str]) -> list[Slice[T]]:
    """Return every slice, of items whose texts are shown whole. There is at least one."""
    groups: list[list[T]] = [[]]
    used = 0
    for item in items:
        size = byte_size(prose(text_of(item))) + _BYTES_AROUND_A_TEXT
        if groups[-1] and used + size > _MOST_BYTES:
            groups.append([])
            used = 0
        groups[-1].append(item)
        used += size
    return [Slice(group, number, len(groups)) for number, group in enumerate(groups, 1)]


def nearest(slices: list[Slice[T]], number: int) -> Slice[T]:
    return slices[min(max(number, 1), len(slices)) - 1]
