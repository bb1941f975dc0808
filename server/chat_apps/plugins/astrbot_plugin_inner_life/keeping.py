"""Hands the owner's messages and the replies to inner-life, in order, and holds them while it can't be reached."""

import asyncio
import time
import uuid
from typing import Literal, NamedTuple

from .server import Failure, Server

_RECALLABLE = 100
"""How many of a chat's latest messages can still be taken back."""


class _Message(NamedTuple):
    turn: str
    """Names the user's message. A reply has the name of the message that it answers."""
    role: Literal["user", "assistant"]
    text: str
    time: float


class KeptChat:
    """A chat, from when its context was last empty or AstrBot started.

    We add to it, and never send AstrBot's history. So a context that is reset, trimmed or summarised deletes nothing.
    """

    def __init__(self, server: Server, taken_back: set[str]) -> None:
        self.id = f"astrbot-{uuid.uuid4().hex}"
        self.failure: Failure | None = None
        """Why inner-life lacks some of it, if it does."""
        self._server = server
        self._taken_back = taken_back
        self._latest: list[_Message] = []
        self._first = 0
        """The index in the whole chat at which `_latest` starts."""
        self._stored = 0
        """How many of `_latest` inner-life has."""
        self._has_removal = False
        self._lock = asyncio.Lock()

    def add(self, turn: str, role: Literal["user", "assistant"], text: str) -> None:
        if text.strip() and turn not in self._taken_back:
            self._latest.append(_Message(turn, role, text, time.time()))

    async def take_back(self, turn: str) -> None:
        """Remove a message of the user's, and the reply to it."""
        async with self._lock:
            places = [place for place, each in enumerate(self._latest) if each.turn == turn]
            if places:
                self._latest = [each for each in self._latest if each.turn != turn]
                self._stored = min(self._stored, places[0])
                self._has_removal = True

    async def send(self) -> None:
        """Send whatever inner-life lacks. Don't cancel this: a request that came late would undo the next one."""
        async with self._lock:
            unsent = self._latest[self._stored :]
            if not (unsent or self._has_removal):
                return
            messages = [{"role": each.role, "text": each.text, "time": each.time} for each in unsent]
            body = {"from": self._first + self._stored, "messages": messages}
            try:
                await self._server.api("PUT", f"conversations/{self.id}", body)
            except Failure as failure:
                self.failure = failure
                return
            self.failure = None
            self._has_removal = False
            self._stored += len(unsent)
            self._let_go_of_old_messages()

    def _let_go_of_old_messages(self) -> None:
        count = max(self._stored - _RECALLABLE, 0)
        del self._latest[:count]
        self._first += count
        self._stored -= count


class Keeper:
    """All the owner's chats."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._by_conversation: dict[str, KeptChat] = {}
        self._chats: list[KeptChat] = []
        self._taken_back: set[str] = set()
        self._sending: set[asyncio.Task[None]] = set()

    def chat_for(self, conversation: str, *, is_empty: bool) -> KeptChat:
        """Return the chat that one of AstrBot's conversations now is.

        inner-life doesn't remind a model of the chat that it is in, so after a reset the chat must be a new one.
        """
        if is_empty or conversation not in self._by_conversation:
            self._chats.append(KeptChat(self._server, self._taken_back))
            self._by_conversation[conversation] = self._chats[-1]
        return self._by_conversation[conversation]

    async def take_back(self, turn: str) -> None:
        self._taken_back.add(turn)  # The reply may be yet to come.
        for chat in self._chats:
            await chat.take_back(turn)
        self.send_soon()

    def send_soon(self) -> asyncio.Task[None]:
        task = asyncio.create_task(self._send())
        self._sending.add(task)  # The event loop alone wouldn't keep it alive.
        task.add_done_callback(self._sending.discard)
        return task

    async def catch_up(self) -> Failure | None:
        """Wait until everything has been sent. Return why not, if it couldn't be."""
        await asyncio.shield(self.send_soon())
        return next((chat.failure for chat in self._chats if chat.failure), None)

    async def _send(self) -> None:
        for chat in self._chats:
            await chat.send()
