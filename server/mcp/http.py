"""Streamable HTTP at /mcp and SSE at /sse, on one port, behind the Host, Origin and token guards."""

import hmac
import ipaddress
import socket
import sys
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.problems import Refusal

_MAX_BODY_BYTES = 4 * 1024 * 1024
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


class _Guard:
    """Checks each request before any route, known or not, sees it."""

    def __init__(self, app: ASGIApp, security: TransportSecuritySettings, token: str | None) -> None:
        self._app = app
        self._security = TransportSecurityMiddleware(security)
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        answer = refusal or self._app
        await answer(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if refusal := await self._security.validate_request(request):
            return refusal
        if self._token and not _bears(request, self._token):
            return PlainTextResponse(tr("Send the token as a Bearer token."), 401, {"WWW-Authenticate": "Bearer"})
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > _MAX_BODY_BYTES:
            return PlainTextResponse(tr("The body is over the limit of 4 MiB."), 413)
        return None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def serve_http(
    server: MCPServer[Any], *, host: str, port: int, allowed: list[str], token: str | None, notices: list[str]
) -> None:
    """Serve until stopped. Once it listens, print its address and then the `notices` to standard error."""
    host = host.strip("[]")
    security = _security(host, allowed)
    app = server.streamable_http_app(transport_security=security, max_request_body_size=_MAX_BODY_BYTES)
    app.router.routes += server.sse_app(transport_security=security, max_request_body_size=_MAX_BODY_BYTES).routes
    listener = _listen(host, port)
    url = f"http://{_in_a_url(host)}:{listener.getsockname()[1]}"
    print(tr("inner-life: serving {url}/mcp and {url}/sse", url=url), file=sys.stderr, flush=True)
    for notice in notices:
        print(f"inner-life: {notice}", file=sys.stderr, flush=True)
    config = uvicorn.Config(_Guard(app, security, token), log_config=None, ws="none", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


def _bears(request: Request, token: str) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), token.encode())


def _security(host: str, allowed: list[str]) -> TransportSecuritySettings:
    """Accept loopback's names, our own address and the `allowed` names as Host or Origin, on any port."""
    names = list(_LOOPBACK_NAMES)
    if host not in _EVERY_ADDRESS:
        names.append(_in_a_url(host))
    # A name with its scheme, as a browser shows it, is the same name.
    names += [urlsplit(name).netloc if "://" in name else name for name in allowed]
    hosts = [*names, *(f"{name}:*" for name in names)]
    origins = [f"{scheme}://{pattern}" for scheme in ("http", "https") for pattern in hosts]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else tr("no such port")
        raise Refusal(
            tr(
                "Can't listen on {address}:{port}: {cause}. Choose another --host or --port.",
                address=_in_a_url(host),
                port=port,
                cause=cause,
            )
        ) from None
    # Accepted sockets inherit this. Without it, a reply can wait for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _in_a_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
