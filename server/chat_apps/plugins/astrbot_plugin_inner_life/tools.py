"""Relays inner-life's tools. They aren't registered with AstrBot, so only a request that gets them can call them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from astrbot.api import FunctionTool, ToolSet
from astrbot.api.event import AstrMessageEvent

from .keeping import Keeper
from .server import Failure, Server
from .words import Words


class Tools:
    def __init__(self, server: Server, keeper: Keeper, words: Words) -> None:
        self._server = server
        self._keeper = keeper
        self._words = words

    def added_to(self, others: ToolSet | None, listed: Sequence[dict[str, Any]]) -> ToolSet:
        """Return a new set, since the old one may be used again in somebody else's chat."""
        tools = ToolSet(list(others or ()))
        for each in listed:
            handler = partial(self._call, each["name"])
            tools.add_tool(FunctionTool(each["name"], each["description"], each["inputSchema"], handler=handler))
        return tools

    async def _call(self, tool: str, event: AstrMessageEvent, /, **arguments: Any) -> str:
        await self._keeper.catch_up()  # A request to forget must be there before the tool can take it out.
        try:
            result = await self._server.mcp("tools/call", name=tool, arguments=arguments)
        except Failure as failure:
            return self._words.say("tool failed", cause=failure)
        return "\n".join(block["text"] for block in result["content"])
