"""Keeping what the user and the character say to each other."""

from collections.abc import Callable

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.keeping import keeping_record, keeps_conversations
from inner_life.server.language import tr
from inner_life.server.operations.operation import operation
from inner_life.storage.chats.credentials import without_credentials
from inner_life.storage.chats.spoken import without_panels, without_reasoning
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal
from inner_life.storage.text import tidy

_KEPT_AT_EACH_END = 4000
"""Characters of a long message."""


@operation(needs="be kept")
def keep_message(caller: Caller, conversation: str, text: str, turn_id: str = "") -> None:
    """Store the user's message, if conversations are kept. A failure is recorded for the briefing, and not raised."""
    store = caller.character.conversations
    _keep(caller.character, text, lambda kept: store.add_message(conversation, kept, speaker=tr("User"), turn=turn_id))


@operation(needs="be kept")
def keep_reply(caller: Caller, conversation: str, text: str, turn_id: str = "") -> None:
    """Store the character's reply to a turn, or to the latest one, in place of any earlier reply to it."""
    store = caller.character.conversations
    text = without_reasoning(text.lstrip())
    _keep(caller.character, text, lambda kept: store.set_reply(conversation, kept, speaker=tr("Me"), turn=turn_id))


@operation(needs="be kept")
def keep_first_word(caller: Caller, conversation: str, text: str) -> None:
    """Store a message that the character sent unasked."""
    store = caller.character.conversations
    _keep(
        caller.character, text, lambda kept: store.add_message(conversation, kept, speaker=tr("Me"), side="character")
    )


def drop_forget_request(caller: Caller, forgotten: str) -> None:
    """After the character has forgotten a text, keep neither the message that asked for that nor the reply."""
    from inner_life.storage.chats.forgetting import drop_request  # The hook never forgets.

    character = caller.character
    if caller.may("be kept"):
        drop_request(character.conversations, character.persona.boundary, character.clock, forgotten, speaker=tr("Me"))


def fit_to_keep(text: str) -> str:
    """Return a message as it is stored: without credentials, a panel's markup, or the middle of a long one."""
    text = without_credentials(without_panels(tidy(text)))
    missing = len(text) - 2 * _KEPT_AT_EACH_END
    if missing <= 0:
        return text
    gap = tr("[… {count:,} characters were not kept …]", count=missing)
    return f"{text[:_KEPT_AT_EACH_END]}\n\n{gap}\n\n{text[-_KEPT_AT_EACH_END:]}"


def _keep(character: Character, text: str, store: Callable[[str], None]) -> None:
    if not keeps_conversations(character):
        return
    text = fit_to_keep(text)
    if not text:
        return
    try:
        store(text)
    except (OSError, Refusal) as error:
        log_failure("Could not keep a message", error)
        keeping_record(character.settings).note_failure(character.clock.instant())
