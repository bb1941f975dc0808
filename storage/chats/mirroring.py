"""Brings the kept conversations in step with a chat that an app holds.

The app sends its messages again and again. Those that it sent before are left alone, whatever has become of them here.
Those that it no longer sends are taken out. A new one is stored, unless it was forgotten or is stored already.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.chats.aligning import Pairing, guess_start, is_same, longest_common_run, pair_up
from inner_life.storage.chats.chats import Chats
from inner_life.storage.chats.conversations import TURN_LENGTH, Conversations
from inner_life.storage.chats.format import Message
from inner_life.storage.chats.mirror_files import MirrorFiles
from inner_life.storage.chats.mirror_record import MirrorRecord, MirrorRecords, Slot
from inner_life.storage.chats.stored_elsewhere import StoredElsewhere
from inner_life.storage.clock import Clock
from inner_life.storage.persona.persona import Persona
from inner_life.storage.text import BLANK, byte_size, digest, tidy

# Two people, or one on two days, may well say a shorter thing in the same words.
_DISTINCTIVE_BYTES = 24


class AppMessage(NamedTuple):
    is_user: bool
    text: str
    time: datetime | None = None


class Wording(NamedTuple):
    """How a new message is written down."""

    user: str
    character: str
    """The two speakers' names."""
    fit: Callable[[str], str]
    """Returns the text to store: BLANK if all of it has been forgotten, and "" if it is not to be stored."""


class RemovedMessage(NamedTuple):
    path: Path
    message: Message
    later: list[Message]
    """Those that follow it in its file."""


class Mirror:
    """One change to one chat. Call `plan` and then `save`, both under the lock of the persona's folder."""

    def __init__(self, persona: Persona, conversations: Conversations, clock: Clock, chat: str) -> None:
        self._chat = chat
        self._clock = clock
        self._records = MirrorRecords(persona)
        self._files = MirrorFiles(persona, conversations, clock, chat)
        self._elsewhere = StoredElsewhere(self._files, Chats(persona), conversations, clock)
        self._before = self._after = self._records.read(chat)
        self._others: list[MirrorRecord] = []
        self._removed: list[Slot] = []
        self.added: list[Slot] = []

    @property
    def length(self) -> int:
        return len(self._after.slots)

    def plan(self, messages: Sequence[AppMessage], first: int | None, wording: Wording) -> list[RemovedMessage]:
        """Work out the change that makes the chat `messages` from index `first` on. Return what it would take out."""
        before = self._before
        sent = [self._slot_for(message) for message in messages]

        # Part the chat as we had it into the head, which stays, and the old messages that `sent` takes the place of.
        context_start = min(before.context_start, len(before.slots))
        if first is None:  # The app sends its latest messages, and doesn't know their index.
            context_start += guess_start(before.slots[context_start:], sent)
            first = context_start
        never_sent = [Slot()] * (first - len(before.slots)) if sent else []
        head = before.slots[:first] + never_sent
        old = before.slots[first:]

        # Find which of the old messages are gone, which of the sent ones are new, and the other chats that hold any.
        pairing = pair_up(old, sent)
        staying = set(pairing.same.values())
        gone = [slot for place, slot in enumerate(old) if place not in staying and slot.fingerprint]
        new = [slot for place, slot in enumerate(sent) if place not in pairing.same]
        fingerprints = {slot.fingerprint for slot in (*gone, *new, *before.leftovers)}
        self._others = list(self._records.others_holding(fingerprints, but=self._chat))

        sent = _with_times(sent, old, pairing, self._now())
        slots = self._settle(head, old, sent, messages, pairing, wording)
        forgotten = [*before.forgotten, *(slot for slot in gone if self._is_forgotten(slot))]
        self._after = MirrorRecord(slots, min(context_start, first), list(dict.fromkeys(forgotten)), leftovers=[])

        # A message leaves its file only when no chat holds it any longer.
        still_held = {slot.id for record in (self._after, *self._others) for slot in record.slots}
        self._removed = [slot for slot in (*before.leftovers, *gone) if slot.file and slot.id not in still_held]
        return list(self._removed_messages())

    def save(self) -> None:
        if self._after == self._before:
            return
        if self.added or self._removed:
            # If we are killed, the next change takes out whatever of this one was written, and then writes it again.
            added = set(self.added)
            slots = [Slot() if slot in added else slot for slot in self._after.slots]
            while slots and not slots[-1].fingerprint:
                slots.pop()
            self._records.save(self._chat, self._after._replace(slots=slots, leftovers=[*self._removed, *self.added]))
            self._files.save(self._removed)
        self._records.save(self._chat, self._after)

    def _now(self) -> int:
        return int(self._clock.instant().timestamp())

    def _slot_for(self, message: AppMessage) -> Slot:
        fingerprint = digest(f"{message.is_user} {tidy(message.text)}")[:12]
        time = int(self._clock.local(message.time).timestamp()) if message.time else 0
        # A phone's clock may be ahead, and a message from the future would be hidden.
        if not 0 < time <= self._now():
            return Slot(fingerprint, message.is_user)
        return Slot(fingerprint, message.is_user, time, is_timed=True)

    def _settle(
        self,
        head: list[Slot],
        old: list[Slot],
        sent: list[Slot],
        messages: Sequence[AppMessage],
        pairing: Pairing,
        wording: Wording,
    ) -> list[Slot]:
        """Return all the chat's slots, having decided for each new message whether and where it is stored."""
        settled = {place: old[old_place] for place, old_place in pairing.same.items()}
        settled |= self._shared_with_another_chat(head, sent, messages, settled)
        following = _next_stored(settled, len(sent))
        namesakes = self._by_fingerprint()

        def settle_new(place: int, previous: Slot) -> Slot:
            """`previous` is the last message before this one that is stored."""
            slot = sent[place]
            text = wording.fit(messages[place].text)
            if not text:  # It is counted, and not stored.
                return slot
            replaced = old[pairing.replaced[place]] if place in pairing.replaced else Slot()
            if text == BLANK or self._repeats_forgotten(slot, text, replaced, previous, namesakes[slot.fingerprint]):
                return slot._replace(is_forgotten=True)
            if stored_already := self._elsewhere.take(slot, text):
                return stored_already
            speaker = wording.user if slot.is_user else wording.character
            added = self._files.add(slot, text, speaker, earlier=[replaced, previous], following=following[place])
            self.added.append(added)
            return added

        slots = list(head)
        last_stored = next((slot for slot in reversed(head) if slot.file), Slot())
        for place in range(len(sent)):
            slot = settled[place] if place in settled else settle_new(place, last_stored)
            slots.append(slot)
            if slot.file:
                last_stored = slot
        return slots

    def _shared_with_another_chat(
        self, head: list[Slot], sent: list[Slot], messages: Sequence[AppMessage], settled: dict[int, Slot]
    ) -> dict[int, Slot]:
        """Return, by their places, the messages that a branch has from its parent. They come before any of its own."""
        start = next((place for place in range(len(sent)) if place not in settled), len(sent))
        earlier = [*head, *(settled[place] for place in range(start))]
        if any(self._files.is_own(slot) for slot in earlier):
            return {}
        chats = [record.slots for record in self._others]
        run = longest_common_run(chats, [earlier[-1], *sent[start:]])[1:] if earlier else []
        if not run:
            run = longest_common_run(chats, sent[start:])
            if len(run) == 1 and not _is_beyond_chance(run[0], sent[start], messages[start].text):
                return {}
        return {place: slot for place, slot in enumerate(run, start) if place not in settled}

    def _by_fingerprint(self) -> dict[str, list[Slot]]:
        slots = defaultdict(list)
        for record in (self._before, *self._others):
            for slot in (*record.slots, *record.forgotten):
                slots[slot.fingerprint].append(slot)
        return slots

    def _repeats_forgotten(self, slot: Slot, text: str, replaced: Slot, previous: Slot, namesakes: list[Slot]) -> bool:
        """Return whether a new message is a forgotten one again, or its edit, or the reply to a request to forget."""
        if self._is_forgotten(replaced) or (not slot.is_user and self._is_reply_refused(previous)):
            return True
        twins = (each for each in namesakes if is_same(each, slot) and _is_beyond_chance(each, slot, text))
        return any(self._is_forgotten(each) for each in twins)

    def _is_forgotten(self, slot: Slot) -> bool:
        """Return whether the message was blanked or deleted here, and not in the app."""
        if not slot.file:
            return slot.is_forgotten
        message = self._files.messages_in(slot.file).get(slot.id)
        return not (message and message.has_words)

    def _is_reply_refused(self, question: Slot) -> bool:
        """Return whether `Conversations.refuse_reply` has put a blank in the place of the reply."""
        if not (question.file and question.is_user):
            return False
        turn = question.id[:TURN_LENGTH]
        messages = self._files.messages_in(question.file).values()
        return any(each.id.startswith(turn) and each.side == "character" and each.text == BLANK for each in messages)

    def _removed_messages(self) -> Iterator[RemovedMessage]:
        ids_by_file = defaultdict(set)
        for slot in self._removed:
            ids_by_file[slot.file].add(slot.id)
        for file, ids in ids_by_file.items():
            messages = list(self._files.messages_in(file).values())
            for place, message in enumerate(messages):
                if message.id in ids:
                    yield RemovedMessage(self._files.path_of(file), message, later=messages[place + 1 :])


def _is_beyond_chance(one: Slot, other: Slot, text: str) -> bool:
    """Return whether two messages in the same words can be taken for one."""
    return (one.is_timed and other.is_timed) or byte_size(text) >= _DISTINCTIVE_BYTES


def _with_times(sent: list[Slot], old: list[Slot], pairing: Pairing, now: int) -> list[Slot]:
    """Give a message that came with no time that of the one it is or replaces, or else that of the next one."""
    old_places = pairing.same | pairing.replaced
    timed = []
    time = now
    for place in reversed(range(len(sent))):
        if sent[place].is_timed:
            time = sent[place].time
        elif place in old_places:
            time = old[old_places[place]].time or time
        timed.append(sent[place]._replace(time=time))
    return timed[::-1]


def _next_stored(settled: dict[int, Slot], count: int) -> list[Slot | None]:
    """Return for each place the first message after it that is stored already."""
    found: list[Slot | None] = []
    following = None
    for place in reversed(range(count)):
        found.append(following)
        if place in settled and settled[place].file:
            following = settled[place]
    return found[::-1]
