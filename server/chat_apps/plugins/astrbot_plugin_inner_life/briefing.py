"""Gets each turn's text and tools in time, or else does without."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from .keeping import Keeper
from .server import Failure, Server
from .words import Words

# Nothing of a guest is kept, not even an id.
_GUEST = {"conversation": "astrbot-guest", "audience": "guest"}
# The starts of their names. The briefing and the jobs do this work, and each tool costs tokens in every request.
_NEEDLESS_TOOLS = ("wake_up", "life_context", "world_", "reflect_")


class Briefing(NamedTuple):
    stable: str
    turn: str = ""
    tools: Sequence[dict[str, Any]] = ()
    notice: str = ""
    """What went wrong, if the owner has yet to be told."""


class Briefer:
    def __init__(self, server: Server, keeper: Keeper, words: Words, *, wait_seconds: float) -> None:
        self._server = server
        self._keeper = keeper
        self._words = words
        self._wait_seconds = wait_seconds
        self._persona = ""
        """What a guest gets. It keeps the character in its own voice while inner-life is down."""
        self._told: set[str] = set()
        self._is_failing = False
        """Whether the owner has been told of an outage that isn't over."""

    async def prepare(self) -> None:
        """Learn the character's language, and its persona if that is still unknown."""
        self._words.language = (await self._server.api("GET", "status"))["language"]
        if not self._persona:
            await self.for_scheduled_turn("", is_owners=False)

    async def for_guest(self, message: str) -> Briefing:
        return await self._quietly({**_GUEST, "message": message})

    async def for_scheduled_turn(self, note: str, *, is_owners: bool) -> Briefing:
        who = {"conversation": "astrbot-scheduled", "audience": "main"} if is_owners else _GUEST
        return await self._quietly({**who, "message": note, "scheduled": True})

    async def for_owner(self, conversation: str, message: str, *, with_tools: bool) -> Briefing:
        body = {"conversation": conversation, "audience": "main", "message": message}
        try:
            async with asyncio.timeout(self._wait_seconds):
                unkept = await self._keeper.catch_up()
                answer = await self._server.api("POST", "turn", body)
                tools = await self._tools() if with_tools else []
        except TimeoutError:
            return self._without_memory("slow")
        except Failure as failure:
            return self._without_memory("down", failure)
        self._is_failing = False
        self._told.discard("down")  # Being slow comes and goes, so that is said only once in a run.
        if not unkept:
            self._told.discard("not kept")
        notice = self._once("not kept", unkept) if unkept else ""
        return Briefing(answer["stable"], answer["turn"], tools, notice)

    async def _quietly(self, body: dict[str, Any]) -> Briefing:
        try:
            async with asyncio.timeout(self._wait_seconds):
                answer = await self._server.api("POST", "turn", body)
        except (TimeoutError, Failure):
            return Briefing(self._persona)
        if body["audience"] == "guest":
            self._persona = answer["stable"]
        return Briefing(answer["stable"], answer["turn"])

    async def _tools(self) -> list[dict[str, Any]]:
        tools = (await self._server.mcp("tools/list"))["tools"]
        return [tool for tool in tools if not tool["name"].startswith(_NEEDLESS_TOOLS)]

    def _without_memory(self, trouble: str, cause: Failure | None = None) -> Briefing:
        """One outage gets one notice, even if it starts as slowness."""
        notice = "" if self._is_failing else self._once(trouble, cause)
        self._is_failing = self._is_failing or bool(notice)
        return Briefing(self._persona, notice=notice)

    def _once(self, trouble: str, cause: Failure | None = None) -> str:
        if trouble in self._told:
            return ""
        self._told.add(trouble)
        return self._words.say(trouble, cause=cause)
