"""The HTTP app. It checks each request, notes which character it is for, and hands it to MCP, the API or the pages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from mcp.server.transport_security import TransportSecurityMiddleware
from starlette.requests import Request
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from inner_life.server.language import speak, tr
from inner_life.server.web.access import Access, body_is_too_large, declares_too_much, token_is_missing
from inner_life.server.web.api.app import api_app
from inner_life.server.web.characters import Characters
from inner_life.server.web.errors import error_response, failure_response
from inner_life.server.web.mcp_apps import MCP_ROUTES, McpApps
from inner_life.server.web.visit import SCOPE_KEY, Visit


class WebApp:
    """`pages` gets every request that is neither for MCP nor for the API, with no token asked: it has its own guard."""

    def __init__(
        self, characters: Characters, access: Access, *, pages: ASGIApp | None = None, hooked: bool = False
    ) -> None:
        self.access = access
        self._characters = characters
        self._pages = pages
        self._hooked = hooked
        self._security = TransportSecurityMiddleware(access.security())
        self._api = api_app()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await Router(lifespan=self._running)(scope, receive, send)
            return
        speak(self._characters.settings.language)
        name = self._name_in(scope["path"])
        visit = Visit(self._characters, name)
        # Starlette matches routes against what follows `root_path`.
        scope = {**scope, "root_path": f"/c/{name}" if name else "", SCOPE_KEY: visit}
        app = await self._choose(Request(scope), visit)
        await app(scope, receive, send)

    @asynccontextmanager
    async def _running(self, app: object) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            self._mcp = McpApps(tasks, self.access.security(), hooked=self._hooked)
            yield
            tasks.cancel_scope.cancel()

    def _name_in(self, path: str) -> str:
        """Return the NAME of a path that starts with `/c/NAME`, or else ""."""
        if not (self._characters.is_many and path.startswith("/c/")):
            return ""
        return path.split("/")[2]

    async def _choose(self, request: Request, visit: Visit) -> ASGIApp:
        """Return the app that is to answer, which may be just a refusal."""
        if refusal := await self._security.validate_request(request):
            return refusal
        path = request.scope["path"].removeprefix(request.scope["root_path"])
        first_step = path.removeprefix("/").partition("/")[0]
        is_for_api = first_step == "api"
        is_for_mcp = first_step in MCP_ROUTES
        if self._pages and not (is_for_api or is_for_mcp):
            return body_is_too_large() if declares_too_much(request) else self._pages

        needs_token = is_for_api or not self.access.mcp_is_open
        if needs_token and not self.access.is_borne_by(request):
            return token_is_missing()
        if self._characters.is_many and not visit.name:
            return error_response(404, "not_found", tr("This server has several characters. Each is under /c/NAME/."))
        if is_for_api:
            return self._api  # Each of its routes has its own limit of size.
        if declares_too_much(request):
            return body_is_too_large()
        try:
            return await self._mcp.app_for(visit)
        except Exception as error:
            return failure_response(error)
