"""Each character's MCP server, with Streamable HTTP at `mcp` and SSE at `sse`. It starts when it is first asked for."""

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup, TaskStatus
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from inner_life.server.mcp.app import InnerLife
from inner_life.server.mcp.current import CurrentCharacter
from inner_life.server.web.access import MAX_BODY_BYTES
from inner_life.server.web.visit import Visit

MCP_ROUTES = ("mcp", "sse", "messages")
"""The first step of each of their paths."""


class McpApps:
    def __init__(self, tasks: TaskGroup, security: TransportSecuritySettings, *, hooked: bool) -> None:
        self._tasks = tasks
        self._security = security
        self._hooked = hooked
        self._apps: dict[CurrentCharacter, ASGIApp] = {}
        self._starting = anyio.Lock()

    async def app_for(self, visit: Visit) -> ASGIApp:
        """Return the character's app. Refuses an unknown or broken character."""
        current = await anyio.to_thread.run_sync(visit.characters.find, visit.name)
        async with self._starting:
            if current not in self._apps:
                self._apps[current] = await self._start(InnerLife(current, hooked=self._hooked))
        return self._apps[current]

    async def _start(self, server: InnerLife) -> ASGIApp:
        app = server.streamable_http_app(transport_security=self._security, max_request_body_size=MAX_BODY_BYTES)
        sse = server.sse_app(transport_security=self._security, max_request_body_size=MAX_BODY_BYTES)
        app.router.routes += sse.routes
        await self._tasks.start(_run_sessions, server)
        return app


async def _run_sessions(server: InnerLife, *, task_status: TaskStatus[None]) -> None:
    async with server.session_manager.run():
        task_status.started()
        await anyio.sleep_forever()
