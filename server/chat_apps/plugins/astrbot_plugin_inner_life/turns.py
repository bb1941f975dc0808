"""Gives each of AstrBot's turns what its audience may know, and keeps the owner's."""

from collections import deque
from typing import Any, NamedTuple

from astrbot.api import AstrBotConfig
from astrbot.api.event import AstrMessageEvent, MessageChain
from astrbot.api.provider import ProviderRequest
from astrbot.core.agent.message import TextPart

from .briefing import Briefer, Briefing
from .keeping import Keeper
from .owner import WEB_CHAT
from .tools import Tools

_STOCK_PERSONA = "\n# Persona Instructions\n\nYou are a helpful and friendly assistant.\n"
_KEPT_CHAT = "inner_life_chat"  # On the event of an owner's turn, the chat that keeps it.
_MOST_FOLLOW_UPS = 50


class _WebTurn(NamedTuple):
    name: str
    history: str
    text: str


class Turns:
    def __init__(self, config: AstrBotConfig, briefer: Briefer, keeper: Keeper, tools: Tools) -> None:
        self._config = config
        self._briefer = briefer
        self._keeper = keeper
        self._tools = tools
        self._arrived: deque[AstrMessageEvent] = deque(maxlen=_MOST_FOLLOW_UPS)
        self._last_web_turns: dict[str, _WebTurn] = {}

    async def begin_for_guest(self, event: AstrMessageEvent, request: ProviderRequest) -> None:
        _add_to_request(request, await self._briefer.for_guest(event.message_str))

    async def begin_for_owner(self, event: AstrMessageEvent, request: ProviderRequest) -> None:
        conversation = request.conversation
        if event.get_platform_id() == WEB_CHAT:
            await self._take_back_if_replaced(event, conversation.cid, conversation.history)
        chat = self._keeper.chat_for(conversation.cid, is_empty=_is_empty(conversation.history))
        briefing = await self._briefer.for_owner(chat.id, event.message_str, with_tools=self._config["tools"])
        _add_to_request(request, briefing)
        request.func_tool = self._tools.added_to(request.func_tool, briefing.tools)

        # It is kept only now, or it would bring itself to mind.
        chat.add(_name_of(event), "user", _text_of(event))
        event.set_extra(_KEPT_CHAT, chat)
        self._keeper.send_soon()
        if briefing.notice:
            await event.send(MessageChain().message(briefing.notice))

    async def begin_scheduled(self, event: AstrMessageEvent, messages: list[Any], *, is_owners: bool) -> None:
        """By now AstrBot has made its request into messages: the system prompt is first, and the task last."""
        briefing = await self._briefer.for_scheduled_turn(event.message_str, is_owners=is_owners)
        system, task = messages[0], messages[-1]
        system.content = _with_stable(system.content, briefing.stable)
        if briefing.turn:
            parts = task.content if isinstance(task.content, list) else [TextPart(text=task.content)]
            task.content = [*parts, TextPart(text=briefing.turn).mark_as_temp()]

    def end(self, event: AstrMessageEvent, reply: str) -> None:
        chat = event.get_extra(_KEPT_CHAT)
        if not chat:
            return
        # AstrBot slips a message that comes during a tool call into the tool's result. It gets no turn of its own.
        for other in list(self._arrived):
            if other.unified_msg_origin == event.unified_msg_origin and other.get_extra("_follow_up_captured"):
                self._arrived.remove(other)
                chat.add(_name_of(other), "user", _text_of(other))
        chat.add(_name_of(event), "assistant", reply)
        self._keeper.send_soon()

    async def note_owners_event(self, event: AstrMessageEvent) -> None:
        """Note anything that the owner does in private, whether or not it becomes a turn."""
        raw = event.message_obj.raw_message
        if isinstance(raw, dict) and raw.get("notice_type") == "friend_recall":
            await self._keeper.take_back(_name_of(event, raw["message_id"]))
        else:
            self._arrived.append(event)

    async def _take_back_if_replaced(self, event: AstrMessageEvent, conversation: str, history: str) -> None:
        """The web chat can redo or edit its last turn. All that shows of that is a turn with the same history."""
        last = self._last_web_turns.get(conversation)
        turn = self._last_web_turns[conversation] = _WebTurn(_name_of(event), history, event.message_str)
        # An empty history may as well come of a reset, which must delete nothing.
        if last and last.history == history and (last.text == turn.text or not _is_empty(history)):
            await self._keeper.take_back(last.name)


def _add_to_request(request: ProviderRequest, briefing: Briefing) -> None:
    request.system_prompt = _with_stable(request.system_prompt, briefing.stable)
    if briefing.turn:
        request.extra_user_content_parts.append(TextPart(text=briefing.turn).mark_as_temp())


def _with_stable(system_prompt: str, stable: str) -> str:
    """A persona that the owner wrote in AstrBot stays. The stock one would only contradict the character's."""
    if not stable:
        return system_prompt
    return f"{system_prompt.replace(_STOCK_PERSONA, '')}\n{stable}\n"


def _is_empty(history: str) -> bool:
    return history in ("", "[]")


def _name_of(event: AstrMessageEvent, message_id: object = None) -> str:
    return f"{event.unified_msg_origin} {message_id or event.message_obj.message_id}"


def _text_of(event: AstrMessageEvent) -> str:
    """For a picture or a sticker with no words, return AstrBot's note of it."""
    return str(event.message_str or event.get_message_outline())
