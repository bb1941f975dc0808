"""Joins AstrBot's events to inner-life, and decides for each whether it is the owner's."""

import asyncio
import json
from pathlib import Path
from typing import Any

from astrbot.api import AstrBotConfig
from astrbot.api.event import AstrMessageEvent, MessageChain, filter
from astrbot.api.provider import LLMResponse, ProviderRequest
from astrbot.api.star import Context, Star

from .briefing import Briefer
from .command import Command
from .keeping import Keeper
from .owner import Owner, Speaker
from .rounds import Rounds
from .server import Server
from .tools import Tools
from .turns import Turns
from .words import Words

_HERE = Path(__file__).parent
_LAST_MESSAGES_SECONDS = 5


class InnerLife(Star):
    def __init__(self, context: Context, config: AstrBotConfig) -> None:
        super().__init__(context)
        connection = json.loads((_HERE / "connection.json").read_bytes())
        self._words = words = Words(_HERE / "words.json")
        self._server = server = Server(connection["command"], connection["folder"])
        self._keeper = keeper = Keeper(server)
        self._owner = Owner(config, store=self)
        briefer = Briefer(server, keeper, words, wait_seconds=max(config["wait_seconds"], 1))
        self._turns = Turns(config, briefer, keeper, Tools(server, keeper, words))
        self._rounds = Rounds(context, config, server, briefer, keeper, self._owner, words)
        self._command = Command(config, server, self._rounds, words)
        self._admins_told: set[str] = set()

    async def initialize(self) -> None:
        await self._owner.load()
        self._running = asyncio.create_task(self._rounds.run())

    async def terminate(self) -> None:
        self._running.cancel()
        await asyncio.wait([self._keeper.send_soon()], timeout=_LAST_MESSAGES_SECONDS)
        await self._server.close()

    @filter.on_llm_request()
    async def begin_turn(self, event: AstrMessageEvent, request: ProviderRequest) -> None:
        if not request.conversation:  # It is some other plugin's errand, or goes to a service such as Dify.
            return
        if await self._is_trusted(event):
            await self._turns.begin_for_owner(event, request)
        else:
            await self._turns.begin_for_guest(event, request)
            await self._tell_admin_of_missing_owner(event)

    @filter.on_agent_begin()
    async def begin_scheduled_turn(self, event: AstrMessageEvent, run: Any) -> None:
        if event.get_platform_name() == "cron":  # These turns skip `on_llm_request`.
            is_owners = self._owner.has_chat(event.unified_msg_origin)
            await self._turns.begin_scheduled(event, run.messages, is_owners=is_owners)

    @filter.on_llm_response()
    async def end_turn(self, event: AstrMessageEvent, response: LLMResponse) -> None:
        if response.role == "assistant":
            self._turns.end(event, response.completion_text or "")

    @filter.event_message_type(filter.EventMessageType.PRIVATE_MESSAGE)
    async def note_private_event(self, event: AstrMessageEvent) -> None:
        if await self._is_trusted(event):
            await self._turns.note_owners_event(event)

    @filter.command("innerlife")
    async def command(self, event: AstrMessageEvent, setting: str = "", value: str = "") -> None:
        """inner-life: [jobs | first] [on | off]"""
        if await self._is_trusted(event):
            answer = await self._command.answer(setting, value)
        else:
            answer = self._missing_owner_notice(event) or self._words.say("only owner")
        await event.send(MessageChain().message(answer))

    async def _is_trusted(self, event: AstrMessageEvent) -> bool:
        return await self._owner.recognise(_speaker_of(event), admins=self.context.get_config()["admins_id"])

    async def _tell_admin_of_missing_owner(self, event: AstrMessageEvent) -> None:
        notice = self._missing_owner_notice(event)
        if notice and notice not in self._admins_told:
            self._admins_told.add(notice)
            await event.send(MessageChain().message(notice))

    def _missing_owner_notice(self, event: AstrMessageEvent) -> str:
        speaker = _speaker_of(event)
        if self._owner.is_named or not (speaker.is_admin and speaker.is_in_private):
            return ""
        return self._words.say("no owner", account=speaker.account)


def _speaker_of(event: AstrMessageEvent) -> Speaker:
    return Speaker(
        platform=event.get_platform_id(),
        id=event.get_sender_id(),
        chat=event.unified_msg_origin,
        is_in_private=event.is_private_chat(),
        is_admin=event.is_admin(),
    )
