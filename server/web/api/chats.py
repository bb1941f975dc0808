"""The routes that an app calls as its user chats."""

from inner_life.schemas.api import (
    ChatMessage,
    ConversationBody,
    ConversationLength,
    ConversationResult,
    SettingsBody,
    StatusResult,
    TurnBody,
    TurnResult,
)
from inner_life.server import version
from inner_life.server.caller import Caller
from inner_life.server.keeping import keeps_conversations
from inner_life.server.operations.chat_apps import brief_app, chat_length, mirror_chat
from inner_life.server.operations.switches import set_switch
from inner_life.server.roles import narrowest
from inner_life.server.settings import HOOK_BUDGET
from inner_life.server.web.api.endpoint import Endpoint
from inner_life.storage.chats.mirroring import AppMessage
from inner_life.storage.chats.spoken import without_reasoning
from inner_life.storage.files.workspace import MIB

_LARGEST_CHAT = 64 * MIB


def _take_turn(caller: Caller, body: TurnBody) -> TurnResult:
    caller = caller._replace(role=narrowest(caller.role, body.audience))
    budget = body.budget or caller.character.settings.budget or HOOK_BUDGET
    answer = brief_app(
        caller, body.conversation, body.message or "", budget, body.omit or (), is_visit=not body.scheduled
    )
    return TurnResult(stable=answer.stable, turn=answer.turn)


def _put_conversation(caller: Caller, id: str, body: ConversationBody) -> ConversationResult:
    if body.audience == "guest" or not caller.may("be kept"):
        return ConversationResult(kept=False, length=0, added=0, removed=0)
    messages = [_as_app_message(each) for each in body.messages]
    done = mirror_chat(caller, id, messages, body.first)
    return ConversationResult(kept=done.is_kept, length=done.length, added=done.added, removed=done.removed)


def _as_app_message(message: ChatMessage) -> AppMessage:
    if message.role == "user":
        return AppMessage(True, message.text, message.time)
    return AppMessage(False, without_reasoning(message.text), message.time)


def _get_conversation(caller: Caller, id: str) -> ConversationLength:
    return ConversationLength(length=chat_length(caller, id) if caller.may("be kept") else 0)


def _get_status(caller: Caller) -> StatusResult:
    settings = caller.character.settings
    return StatusResult(
        version=version(),
        language=settings.language,
        keeps_conversations=caller.may("be kept") and keeps_conversations(caller.character),
        speaks_first=settings.speak_first,
    )


def _put_settings(caller: Caller, body: SettingsBody) -> StatusResult:
    set_switch(caller, "speak_first", body.speak_first)
    return _get_status(caller).model_copy(update={"speaks_first": body.speak_first})


ENDPOINTS = [
    Endpoint("POST", "/api/turn", "Get the text for the model's next request", _take_turn, TurnResult, TurnBody),
    Endpoint(
        "PUT",
        "/api/conversations/{id}",
        "Bring the kept conversation in step with the app's chat",
        _put_conversation,
        ConversationResult,
        ConversationBody,
        most_bytes=_LARGEST_CHAT,
    ),
    Endpoint("GET", "/api/conversations/{id}", "Get a conversation's length", _get_conversation, ConversationLength),
    Endpoint("GET", "/api/status", "See how the character is set up", _get_status, StatusResult),
    Endpoint("PUT", "/api/settings", "Turn speaking first on or off", _put_settings, StatusResult, SettingsBody),
]
