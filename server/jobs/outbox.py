"""When the character may speak first, and the one way to take its message: `live` and chat apps both use it."""

from datetime import UTC, datetime, time, timedelta

from inner_life.server.character import Character
from inner_life.server.jobs.limits import is_resting, record_folder
from inner_life.server.jobs.talks import keep_first_message, last_talk_time
from inner_life.storage.jobs.outbox import Outbox, OutboxState
from inner_life.storage.state.runs import last_message_time, note_message

_AFTER_A_CONVERSATION = timedelta(hours=3)
_WAITS_AT_MOST = timedelta(days=1)
_MOST_UNANSWERED = 2


def may_speak(character: Character, state: OutboxState) -> bool:
    """Return whether a first message is welcome now. It is asked before one is written, and again before it is sent."""
    settings, clock = character.settings, character.clock
    if not settings.speak_first or _is_quiet_hour(clock.now().time(), settings.quiet_hours) or is_resting(character):
        return False
    # This machine's record counts too, since a restored backup may hold a message that was sent after it was made.
    last_taken = max(state.taken, last_message_time(record_folder(character)))
    if is_today(last_taken, character):
        return False
    last_talk = last_talk_time(character)
    if last_talk and clock.instant() - last_talk < _AFTER_A_CONVERSATION:
        return False
    unanswered = [sent for sent in state.sent if not last_talk or sent > last_talk.timestamp()]
    return len(unanswered) < _MOST_UNANSWERED


def has_waiting_message(character: Character, state: OutboxState) -> bool:
    """Return whether a message waits that is still good: a day, or a conversation, makes it stale."""
    if not state.waiting or state.asked <= last_message_time(record_folder(character)):
        return False
    written = datetime.fromtimestamp(state.asked, UTC)
    last_talk = last_talk_time(character)
    if last_talk and last_talk > written - _AFTER_A_CONVERSATION:
        return False
    return character.clock.instant() - written < _WAITS_AT_MOST


def take_message(character: Character) -> str | None:
    """Return the waiting message if it may be sent now. Nobody gets it a second time. Call `note_sent` once it is."""
    outbox = Outbox(character.persona)
    if not outbox.read().waiting:
        return None
    with outbox.editing() as state:
        if not has_waiting_message(character, state):
            state.waiting = ""
        if not state.waiting or not may_speak(character, state):
            return None
        message, state.waiting = state.waiting, ""
        state.taken = character.clock.instant().timestamp()
    note_message(record_folder(character), state.taken)
    return message


def note_sent(character: Character, message: str) -> None:
    """Count a message as sent, and keep it, so that the next briefing knows what the user is answering."""
    with Outbox(character.persona).editing() as state:
        state.sent = [*state.sent, character.clock.instant().timestamp()][-_MOST_UNANSWERED:]
    keep_first_message(character, message)


def is_today(timestamp: float, character: Character) -> bool:
    return character.clock.local(datetime.fromtimestamp(timestamp, UTC)).date() == character.clock.today()


def _is_quiet_hour(now: time, quiet_hours: str) -> bool:
    """`quiet_hours` is HH:MM-HH:MM. It may cross midnight, and equal ends mean never."""
    start, end = map(time.fromisoformat, quiet_hours.split("-"))
    if start <= end:
        return start <= now < end
    return now >= start or now < end
