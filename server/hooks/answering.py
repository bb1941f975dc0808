"""What the hook does for each event."""

from collections.abc import Mapping
from typing import Any

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.default_diary import settle_diary
from inner_life.server.hooks.dialect import Dialect
from inner_life.server.hooks.guard import guard, refuse_unchecked
from inner_life.server.hooks.payload import (
    COMPACTED_EVENT,
    EVENTS_THAT_TAKE_CONTEXT,
    REPLY_EVENT,
    TOOL_EVENT,
    HookEvent,
    Payload,
    parse_payload,
    read_event,
    text_of,
)
from inner_life.server.language import speak
from inner_life.server.operations.conversations import keep_reply
from inner_life.server.operations.turn import Turn, brief_again_next_turn, take_turn
from inner_life.server.roles import narrowest
from inner_life.server.settings import HOOK_BUDGET, load_settings
from inner_life.server.settings.repositories import as_started_in
from inner_life.storage.problems import Refusal
from inner_life.storage.state.connections import HookRuns


def answer(data: bytes, dialect: Dialect, flags: Mapping[str, Any]) -> Payload | None:
    """Act on a host's payload, and return what to print, if anything. `flags` are those of `inner-life hook`."""
    try:
        event = read_event(dialect.as_usual(parse_payload(data)))
    except Refusal:
        if flags["guard"]:
            return refuse_unchecked(dialect)
        raise
    if flags["guard"] or event.name == TOOL_EVENT:
        return guard(event, dialect, flags)
    if event.name not in (*EVENTS_THAT_TAKE_CONTEXT, COMPACTED_EVENT, REPLY_EVENT):
        return None

    caller = _caller_of(event, dialect, flags)
    if not caller:
        return None
    if event.name == COMPACTED_EVENT:
        brief_again_next_turn(caller, event.conversation)
        return None
    if event.name == REPLY_EVENT:
        _keep_reply(caller, event, dialect)
        return None
    text = _take_turn(caller, event, dialect)
    return dialect.context(event, text) if text else None


def _caller_of(event: HookEvent, dialect: Dialect, flags: Mapping[str, Any]) -> Caller | None:
    """Open the character as the conversation may see it. Return None in a folder that holds no character."""
    settings = load_settings(flags, event.folders[0], environment=dialect.environment)
    speak(settings.language)
    for folder in event.folders:
        settings = as_started_in(settings, folder)
    character = Character(settle_diary(settings))
    exists = character.exists()
    HookRuns(settings.state_folder, flags["host"]).note(settings.workspace if exists or settings.named else None)
    if not exists:
        return None
    return Caller(character, narrowest(settings.audience, "shared" if event.is_subagent else "main"))


def _take_turn(caller: Caller, event: HookEvent, dialect: Dialect) -> str:
    if event.is_automatic:
        dialect.session(event).note_automatic_turn()
    elif event.message:
        dialect.session(event).note_users_turn(event.turn_id)
    loss = dialect.note_prompt(event)
    if loss == "everything":
        # It starts anew, so that if this turn is dropped as well, the next one is briefed too.
        brief_again_next_turn(caller, event.conversation)
        loss = "nothing"
    turn = Turn(
        conversation=event.conversation,
        budget=caller.character.settings.budget or HOOK_BUDGET,
        message=event.message,
        turn_id=event.turn_id,
        is_automatic=event.is_automatic,
        half=event.half,
        host_loads=dialect.parts_it_loads(event, caller.character),
        afresh=event.afresh,
        loss=loss,
        forked_after_seconds=event.forked_after_seconds,
    )
    return take_turn(caller, turn)


def _keep_reply(caller: Caller, event: HookEvent, dialect: Dialect) -> None:
    """Keep the reply, unless it is a sub-agent's or a guest's, or answers a machine."""
    if caller.may("be kept") and dialect.session(event).is_users_turn(event.turn_id):
        keep_reply(caller, event.conversation, text_of(event.payload.get("last_assistant_message")), event.turn_id)
