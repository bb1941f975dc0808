"""What happens every few minutes while AstrBot runs: the character's jobs, and its first message."""

import asyncio
from contextlib import suppress

from astrbot.api import AstrBotConfig, logger
from astrbot.api.provider import Provider
from astrbot.api.star import Context

from .briefing import Briefer
from .first_messages import speak_first
from .jobs import do_jobs
from .keeping import Keeper
from .owner import Owner, Speaker
from .server import Failure, Server
from .words import Words

_FIRST_PAUSE_SECONDS = 60  # AstrBot's models and platforms load after its plugins.
_PAUSE_SECONDS = 300


class Rounds:
    def __init__(
        self,
        context: Context,
        config: AstrBotConfig,
        server: Server,
        briefer: Briefer,
        keeper: Keeper,
        owner: Owner,
        words: Words,
    ) -> None:
        self._context = context
        self._config = config
        self._server = server
        self._briefer = briefer
        self._keeper = keeper
        self._owner = owner
        self._words = words
        self._is_wanted = asyncio.Event()
        self.last_job = ""

    async def run(self) -> None:
        """Run until cancelled. A failure is only logged: the owner may be asleep, and hears of it when they write."""
        with suppress(Failure):
            await self._briefer.prepare()
        await self._pause(_FIRST_PAUSE_SECONDS)
        while True:
            try:
                await self._do_round()
            except Failure as failure:
                logger.warning("inner-life doesn't answer. %s", failure)
            except Exception as error:  # A platform's error may quote the message.
                logger.warning("inner-life: a round failed: %s", type(error).__name__)
            await self._pause(_PAUSE_SECONDS)

    def hurry(self) -> None:
        self._is_wanted.set()

    async def _pause(self, seconds: int) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._is_wanted.wait(), seconds)
        self._is_wanted.clear()

    async def _do_round(self) -> None:
        await self._briefer.prepare()
        await self._keeper.catch_up()
        owner = self._owner.last_seen()
        if self._config["jobs"]:
            await self._do_jobs(owner)
        if owner and (await self._server.api("GET", "status"))["speaksFirst"]:
            await speak_first(self._context, self._server, self._words, owner)

    async def _do_jobs(self, owner: Speaker | None) -> None:
        if self._config["jobs_model"]:
            model = self._context.get_provider_by_id(self._config["jobs_model"])
        else:
            model = await self._context.get_using_provider_async(owner.chat if owner else None)
        if not isinstance(model, Provider):
            self.last_job = self._words.say("no model")
            return
        async for summary in do_jobs(self._server, model):
            self.last_job = summary
            if not self._config["jobs"]:
                return
