"""Shares a number of bytes fairly, and cuts texts to fit. Pure."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from inner_life.server.language import tr
from inner_life.storage.text import byte_size, first_bytes

UNLIMITED = 1 << 60
_LONGEST_HEADING = 80
K = TypeVar("K")
T = TypeVar("T")


class Claim(NamedTuple):
    need: int
    weight: int = 1


class Cut(NamedTuple):
    text: str
    missing: range
    """The places of the characters that were left out."""


def share_out(room: int, claims: Mapping[K, Claim]) -> dict[K, int]:
    """Return each claim's share. A modest claim is met whole, and the rest divide what it leaves, by weight."""
    shares: dict[K, int] = {}
    room = max(room, 0)
    weights = sum(claim.weight for claim in claims.values())
    for key in sorted(claims, key=lambda key: claims[key].need / claims[key].weight):
        need, weight = claims[key]
        shares[key] = min(need, room * weight // weights)
        room -= shares[key]
        weights -= weight
    return shares


def latest_that_fit(items: Sequence[T], room: int, cost: Callable[[T], int]) -> list[T]:
    """Return the items that fit, in their order, choosing from the end."""
    chosen = []
    for item in reversed(items):
        size = cost(item)
        if size <= room:
            chosen.append(item)
            room -= size
    return chosen[::-1]


def shrink_to(room: int, make: Callable[[int], T], cost: Callable[[T], int], most: int | None = None) -> T:
    """Return `make(size)` for the largest size, up to `most`, whose cost is within `room`."""
    if most is None:  # The size is then in bytes too.
        most = room
    largest = make(most)
    if cost(largest) <= room:
        return largest
    too_large = bisect_right(range(most), room, key=lambda size: cost(make(size)))
    return make(max(too_large - 1, 0))


def cut_middle(text: str, most: int, how_to_read: Callable[[int], str]) -> str:
    """Return at most `most` bytes: the start, a note on what is missing, and the end. The note is never left out.

    `how_to_read` is given the place of the first missing character.
    """
    return find_cut(text, most, how_to_read).text


def find_cut(text: str, most: int, how_to_read: Callable[[int], str]) -> Cut:
    """Like `cut_middle`, but also say what is missing."""

    def note(missing: range) -> str:
        words = tr("[… {count:,} characters cut: {how} …]", count=len(missing), how=how_to_read(missing.start))
        return f"\n{words}\n"

    size = byte_size(text)
    if size <= most:
        return Cut(text, range(0))
    longest_note = byte_size(note(range(len(text), 2 * len(text))))
    if size <= longest_note:
        return Cut(text, range(0))

    room = max(most - longest_note, 0)
    start = first_bytes(text, room * 2 // 3)
    room -= byte_size(start)
    # If the cut takes out the heading of the text's end, that heading is put back. Otherwise the end would seem to be
    # under the start's last heading, which may be another day's. Making room for it moves the cut, so we try again.
    room_for_headings = 0
    while True:
        end = _last_bytes(text, room - room_for_headings)
        missing = range(len(start), len(text) - len(end))
        headings = _headings_over(text, missing) if end else ""
        if byte_size(headings) <= room_for_headings:
            return Cut(start + note(missing) + headings + end, missing)
        room_for_headings = byte_size(headings)


def _last_bytes(text: str, most: int) -> str:
    return text.encode()[-most:].decode(errors="ignore") if most > 0 else ""


def _headings_over(text: str, missing: range) -> str:
    """Return the missing headings that still govern the text after them."""
    if "#" not in text:
        return ""
    governing: dict[int, str] = {}
    for heading in re.finditer(r"(?m)^(#{1,6}) .*", text):
        if heading.start() >= missing.stop:
            break
        if heading.end() > missing.start:
            level = len(heading[1])
            governing = {outer: line for outer, line in governing.items() if outer < level}
            governing[level] = heading[0][:_LONGEST_HEADING] + "\n"
    return "".join(governing.values())
