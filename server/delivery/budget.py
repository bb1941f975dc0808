"""Shares a number of bytes fairly. Pure."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

K = TypeVar("K")
T = TypeVar("T")


class Claim(NamedTuple):
    need: int
    weight: int = 1


def share_out(room: int, claims: Mapping[K, Claim]) -> dict[K, int]:
    """A claim below its fair share is met whole, and the rest divide what it leaves, by weight."""
    shares: dict[K, int] = {}
    room, weights = max(room, 0), sum(claim.weight for claim in claims.values())
    for key, claim in sorted(claims.items(), key=lambda item: item[1].need / item[1].weight):
        shares[key] = min(claim.need, room * claim.weight // weights)
        room -= shares[key]
        weights -= claim.weight
    return shares


def latest_that_fit(items: Sequence[T], room: int, cost: Callable[[T], int]) -> list[T]:
    """Chosen from the end, and given back in their order."""
    chosen = []
    for item in reversed(items):
        if (size := cost(item)) <= room:
            chosen.append(item)
            room -= size
    return chosen[::-1]


def shrink_to(room: int, make: Callable[[int], T], cost: Callable[[T], int], most: int = 0) -> T:
    """`make(size)` for the largest size, up to `most` or else `room`, whose cost is within `room`."""
    low, high = 0, most or room
    if cost(made := make(high)) <= room:
        return made
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if cost(make(middle)) <= room else (low, middle)
    return make(low)
