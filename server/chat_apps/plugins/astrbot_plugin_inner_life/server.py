"""Starts inner-life's HTTP server with a token of its own, and calls it."""

import asyncio
import json
import os
import re
import secrets
import subprocess
from asyncio.subprocess import Process
from contextlib import suppress
from typing import Any

import aiohttp

_HUNG_AFTER_SECONDS = 120
_STOP_SECONDS = 5
_ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+")
_PROTOCOL = "2026-07-28"  # This version of MCP has no handshake: each request stands alone.
# These belong to AstrBot's Python, which has other versions of our libraries.
_NOT_INHERITED = ("PYTHONHOME", "PYTHONPATH")


class Failure(Exception):
    """The server can't be reached, or refused. The message is the cause, which may be shown to the owner."""


class Server:
    """One that has stopped is started again by the next request, and one that hangs is stopped."""

    def __init__(self, command: str, workspace: str) -> None:
        self._words = [command, "serve", "--transport=http", "--port=0", "--until-stdin-closes"]
        self._words.append(f"--workspace={workspace}")
        self._token = secrets.token_hex(32)
        self._process: Process | None = None
        self._running: asyncio.Task[None] | None = None
        self._address: asyncio.Future[str] | None = None
        self._is_closed = False

    async def api(self, method: str, route: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        status, text = await self._request(method, f"api/{route}", body, {})
        answer = _parse(text)
        if status != 200:
            raise Failure(answer["error"])
        return answer

    async def mcp(self, method: str, **parameters: Any) -> dict[str, Any]:
        meta = {"io.modelcontextprotocol/protocolVersion": _PROTOCOL, "io.modelcontextprotocol/clientCapabilities": {}}
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {**parameters, "_meta": meta}}
        headers = {
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": _PROTOCOL,
            "Mcp-Method": method,
        }
        if "name" in parameters:
            headers["Mcp-Name"] = parameters["name"]
        _, text = await self._request("POST", "mcp", body, headers)
        # A slow answer comes as a stream, whose last event it is.
        answer = _parse(text.rpartition("\ndata:")[2])
        if "error" in answer:
            error = answer["error"]
            raise Failure(error if isinstance(error, str) else error["message"])
        return dict(answer["result"])

    async def close(self) -> None:
        self._is_closed = True
        if not self._running:
            return
        if self._process and self._process.stdin:
            self._process.stdin.close()
        await asyncio.wait([self._running], timeout=_STOP_SECONDS)
        await self._kill()

    async def _request(self, method: str, path: str, body: object, headers: dict[str, str]) -> tuple[int, str]:
        headers = {"Authorization": f"Bearer {self._token}", **headers}
        try:
            async with asyncio.timeout(_HUNG_AFTER_SECONDS):
                url = f"{await self._started()}/{path}"
                # aiohttp ignores the proxy that AstrBot may have set, so nothing leaves this machine.
                async with aiohttp.request(method, url, json=body, headers=headers) as response:
                    return response.status, await response.text("utf-8")
        except TimeoutError:
            await self._kill()
            raise Failure("") from None
        except aiohttp.ClientError:
            raise Failure("") from None

    async def _started(self) -> str:
        """Return the server's address, once it listens."""
        if self._is_closed:
            raise Failure("")
        if not (self._address and self._running) or self._running.done():
            self._address = asyncio.get_running_loop().create_future()
            self._running = asyncio.create_task(self._run(self._address))
        # Shielded, since others may be waiting for it when this caller gives up.
        return await asyncio.shield(self._address)

    async def _run(self, address: asyncio.Future[str]) -> None:
        """Run the server until it ends. If it never listens, `address` gets its last words."""
        environment = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        try:
            self._process = await asyncio.create_subprocess_exec(
                *self._words,
                env={**environment, "INNER_LIFE_TOKEN": self._token, "PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            address.set_exception(Failure(f"{self._words[0]}: {type(error).__name__}."))
            return
        assert self._process.stdin and self._process.stderr
        line = ""
        async for data in self._process.stderr:
            line = data.decode(errors="replace").strip()
            found = _ADDRESS.search(line)
            if found and not address.done():
                address.set_result(found[0])
        self._process.stdin.close()
        await self._process.wait()
        if not address.done():
            address.set_exception(Failure(line.removeprefix("inner-life: ")))

    async def _kill(self) -> None:
        if self._process and self._running:
            with suppress(ProcessLookupError):
                self._process.kill()
            await asyncio.wait([self._running], timeout=_STOP_SECONDS)


def _parse(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except ValueError:
        raise Failure("") from None
