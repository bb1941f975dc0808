"""What a chat app needs: the text for each turn, and the keeping of a chat that the app itself holds."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from inner_life.server.briefing.briefing import compose, heard_after
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.keeping import keeps_conversations
from inner_life.server.language import tr
from inner_life.server.operations.conversations import fit_to_keep
from inner_life.server.operations.learnt import unlearn
from inner_life.server.operations.operation import operation
from inner_life.server.operations.traces import clear_traces
from inner_life.storage.chats.mirror_record import MirrorRecords
from inner_life.storage.chats.mirroring import AppMessage, Mirror, Wording
from inner_life.storage.forgetting.record import ForgottenTexts
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.state.deliveries import BRIEFED
from inner_life.storage.text import BLANK, byte_size

# The parts of the briefing, under the names by which an app can omit them.
STABLE_PARTS = {
    "persona": ("soul", "identity", "agents", "tools", "heartbeat"),
    "user": ("user",),
    "notes": ("memory", "daily", "us", "pins", "spare notes"),
}
TURN_PARTS = {
    "clock": ("clock",),
    "life": ("summary", "events", "milestones", "intentions"),
    "lore": ("lore", "called-up lore"),
    "story": ("story",),
    "last_time": ("last time",),
    "reminders": ("coming up",),
    "recollections": ("recollections",),
}
_STABLE_SHARE = 0.6
"""Of the budget. It is fixed, so that `stable` doesn't depend on how much a turn has to say."""


class AppTurn(NamedTuple):
    stable: str
    turn: str


class Mirrored(NamedTuple):
    is_kept: bool
    length: int
    added: int = 0
    removed: int = 0


@operation(needs="see character")
def brief_app(
    caller: Caller, conversation: str, message: str, budget: int, omit: Collection[str], *, is_visit: bool
) -> AppTurn:
    """Return all that the model should know for one turn, since the app keeps none of it from the last."""
    character = caller.character
    read_notes = cache(character.memory.current_notes)
    stable_request = BriefingRequest(caller, "api", int(budget * _STABLE_SHARE), read_notes=read_notes)
    stable_parts = ["problems", *_parts_wanted(STABLE_PARTS, omit)]
    stable = compose(stable_request, {}, only=stable_parts, even_if_bare=True)

    request = BriefingRequest(
        caller,
        "api",
        budget - byte_size(stable.text),
        conversation=conversation,
        message=message,
        tells_dates="clock" not in omit,
        tells_of_life="life" not in omit,
        read_notes=read_notes,
        last_turn=_time_of_last_reply(character, conversation) if caller.may("be kept") else None,
    )
    turn_parts = ["guest", "problems", *_parts_wanted(TURN_PARTS, omit)]
    # Having heard `stable`, the model isn't reminded of the notes that stand in it.
    turn = compose(request, heard_after({}, stable), only=turn_parts, even_if_bare=True)

    # Only the visit is recorded, for the jobs. No later turn reads it.
    if is_visit:
        character.deliveries[caller.role].deliver(_as_delivered(conversation), lambda delivered: (None, {BRIEFED: {}}))
    return AppTurn(stable.text, turn.text)


@operation(needs="be kept")
def mirror_chat(caller: Caller, conversation: str, messages: Sequence[AppMessage], first: int | None) -> Mirrored:
    """Make the kept conversation `messages` from index `first` on, and take back what was learnt from those that go.

    While conversations aren't being kept, nothing new is stored, and deletions still count.
    """
    character, persona = caller.character, caller.character.persona
    is_kept = keeps_conversations(character) and not _is_a_guests(character, conversation)
    if not (is_kept or MirrorRecords(persona).exists(conversation)):
        return Mirrored(is_kept=False, length=0)

    with PrivateFiles(persona).locked():
        mirror = Mirror(persona, character.conversations, character.clock, conversation)
        removed = mirror.plan(messages, first, _wording(character, is_kept=is_kept))
        # This comes first: if it fails, the same request can be made again.
        if removed:
            unlearn(caller, removed)
        mirror.save()
    # Rewriting the caches is too slow to do for every swipe.
    if any(each.message.side != "character" for each in removed):
        clear_traces(character)
    return Mirrored(is_kept, mirror.length, len(mirror.added), len(removed))


@operation(needs="be kept")
def chat_length(caller: Caller, conversation: str) -> int:
    """Return the index that the chat's next message would have."""
    return len(MirrorRecords(caller.character.persona).read(conversation).slots)


def _parts_wanted(parts_by_name: dict[str, tuple[str, ...]], omit: Collection[str]) -> list[str]:
    return [part for name, parts in parts_by_name.items() if name not in omit for part in parts]


def _time_of_last_reply(character: Character, conversation: str) -> datetime | None:
    time = MirrorRecords(character.persona).time_of_last_reply(conversation)
    return datetime.fromtimestamp(time, UTC) if time else None


def _as_delivered(conversation: str) -> str:
    """Return the id in the record of deliveries. A hook that uses the same id must still get its briefing."""
    return f"api {conversation}"


def _is_a_guests(character: Character, conversation: str) -> bool:
    key = _as_delivered(conversation)
    return character.deliveries["guest"].has_briefed(key) and not character.deliveries["main"].has_briefed(key)


def _wording(character: Character, *, is_kept: bool) -> Wording:
    forgotten, withheld = ForgottenTexts(character.persona), character.memory.withheld()

    def fit(text: str) -> str:
        if not is_kept:
            return ""
        kept = fit_to_keep(text)
        return BLANK if withheld.holds(kept) else forgotten.blank(kept)

    return Wording(user=tr("User"), character=tr("Me"), fit=fit)
