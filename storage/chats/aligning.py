"""Compares the messages that an app has sent with those that it sent before. Pure."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from inner_life.storage.chats.mirror_record import Slot

_ONE_EXCHANGE = 2
# A run of this many messages is no chance. Comparing on at every place would be slow in a chat that repeats itself.
_CONVINCING_RUN = 16


class Pairing(NamedTuple):
    """Each maps a place in the new list to a place in the old one."""

    same: dict[int, int]
    replaced: dict[int, int]
    """A new message that stands where an old one of the same speaker has gone: a swipe or an edit."""


def pair_up(old: Sequence[Slot], new: Sequence[Slot]) -> Pairing:
    same = _same_messages(old, new)
    staying = set(same.values())
    replaced = {}
    following = 0
    for place, slot in enumerate(new):
        if place in same:
            following = same[place] + 1
            continue
        is_free = following < len(old) and following not in staying
        if is_free and old[following].is_user == slot.is_user:
            replaced[place] = following
            staying.add(following)
            following += 1
    return Pairing(same, replaced)


def _same_messages(old: Sequence[Slot], new: Sequence[Slot]) -> dict[int, int]:
    """Pair the common start and end first, so that a repeated "ok" is paired with the right one."""
    same = {}
    start = 0
    while start < min(len(old), len(new)) and old[start].fingerprint == new[start].fingerprint:
        same[start] = start
        start += 1
    old_end, new_end = len(old), len(new)
    while min(old_end, new_end) > start and old[old_end - 1].fingerprint == new[new_end - 1].fingerprint:
        old_end -= 1
        new_end -= 1
        same[new_end] = old_end

    unpaired: dict[str, deque[int]] = defaultdict(deque)
    for place in range(start, old_end):
        unpaired[old[place].fingerprint].append(place)
    for place in range(start, new_end):
        if waiting := unpaired[new[place].fingerprint]:
            same[place] = waiting.popleft()
    return same


def guess_start(context: Sequence[Slot], new: Sequence[Slot]) -> int:
    """Return the place in the app's last context at which its new one begins. What is before that place stays.

    This is for an app that sends no index, and may have reset or trimmed its context. `docs/api.md` has the rules.
    """
    if not new:
        return len(context)
    start = _start_of_overlap(context, new)
    if start is None:
        return 0 if _is_an_edit(context, new) else len(context)
    known = {slot.fingerprint for slot in context}
    has_nothing_new = all(slot.fingerprint in known for slot in new)
    return 0 if has_nothing_new and start <= _ONE_EXCHANGE else start


def _start_of_overlap(context: Sequence[Slot], new: Sequence[Slot]) -> int | None:
    """Return where the longest run of the new list's first messages begins in the context, if any is there."""
    starts = list(range(len(context)))
    best = None
    for offset, slot in enumerate(new[:_CONVINCING_RUN]):
        starts = [at for at in starts if at + offset < len(context) and is_same(context[at + offset], slot)]
        if not starts:
            break
        best = starts[0]
    return best


def _is_an_edit(context: Sequence[Slot], new: Sequence[Slot]) -> bool:
    """Return whether a list whose first message is unknown is still the same context, and not a fresh one."""
    if context and new[0].is_timed and new[0].time > context[-1].time:
        return False
    if sum(slot.is_user for slot in context) <= 1:
        return True
    # One message in common may be chance, such as "ok".
    return len({slot.fingerprint for slot in context} & {slot.fingerprint for slot in new}) > 1


def is_same(one: Slot, other: Slot) -> bool:
    """Return whether they have the same words, and no times that tell them apart."""
    times_differ = one.is_timed and other.is_timed and one.time != other.time
    return one.fingerprint == other.fingerprint and not times_differ


def longest_common_run(chats: Sequence[Sequence[Slot]], new: Sequence[Slot]) -> list[Slot]:
    """Return the longest run of the new list's first messages that one of these chats has, as that chat has them."""
    longest: list[Slot] = []
    for chat in chats:
        start = _start_of_overlap(chat, new)
        pairs = zip(chat[start:], new, strict=False) if start is not None else ()
        run = [theirs for theirs, _ in takewhile(lambda pair: is_same(*pair), pairs)]
        longest = max(longest, run, key=len)
    return longest
