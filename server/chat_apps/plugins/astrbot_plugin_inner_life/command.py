"""The owner's command in the chat: `/innerlife`, `/innerlife jobs on`, `/innerlife first off`."""

import asyncio

from astrbot.api import AstrBotConfig

from .rounds import Rounds
from .server import Failure, Server
from .words import Words

_WAIT_SECONDS = 30
_SWITCHES = {"on": True, "开": True, "off": False, "关": False}


class Command:
    def __init__(self, config: AstrBotConfig, server: Server, rounds: Rounds, words: Words) -> None:
        self._config = config
        self._server = server
        self._rounds = rounds
        self._words = words

    async def answer(self, setting: str, value: str) -> str:
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                if setting and not await self._change(setting.lower(), _SWITCHES.get(value.lower())):
                    return self._words.say("usage")
                return await self._status()
        except TimeoutError:
            return self._words.say("slow")
        except Failure as failure:
            return self._words.say("down", cause=failure)

    async def _change(self, setting: str, is_on: bool | None) -> bool:
        """Return whether there is such a setting and value."""
        if setting not in ("jobs", "first") or is_on is None:
            return False
        if setting == "jobs":
            self._config["jobs"] = is_on
            self._config.save_config()
        else:
            await self._server.api("PUT", "settings", {"speakFirst": is_on})
        self._rounds.hurry()
        return True

    async def _status(self) -> str:
        status = await self._server.api("GET", "status")
        self._words.language = status["language"]
        say = self._words.say
        lines = [
            say("keeping" if status["keepsConversations"] else "not keeping"),
            say("jobs on" if self._config["jobs"] else "jobs off"),
            say("first on" if status["speaksFirst"] else "first off"),
        ]
        if status["speaksFirst"] and not self._config["jobs"]:
            lines.append(say("first needs jobs"))
        if self._rounds.last_job:
            lines.append(say("last job", summary=self._rounds.last_job))
        return "\n".join(lines)
