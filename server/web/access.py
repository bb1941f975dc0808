"""Who gets in: the checks of the Host and Origin headers, of the token, and of a body's size."""

import hmac
import ipaddress
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import Response

from inner_life.server.language import tr
from inner_life.server.web.errors import error_response
from inner_life.storage.files.workspace import MIB

MAX_BODY_BYTES = 4 * MIB
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


class Access(NamedTuple):
    token: str
    mcp_is_open: bool = False
    """Whether MCP's routes do without the token. The API never does."""
    host: str = "127.0.0.1"
    """The address to listen on, without brackets."""
    allowed: Sequence[str] = ()
    """More names that may stand in the Host and Origin headers."""

    def security(self) -> TransportSecuritySettings:
        """Return the rule that accepts loopback's names, our own address and the allowed names, on any port."""
        names = list(_LOOPBACK_NAMES)
        if self.host not in _EVERY_ADDRESS:
            names.append(in_a_url(self.host))
        # A name with its scheme, as a browser shows it, is the same name.
        names += [urlsplit(name).netloc if "://" in name else name for name in self.allowed]
        hosts = [*names, *(f"{name}:*" for name in names)]
        origins = [f"{scheme}://{pattern}" for scheme in ("http", "https") for pattern in hosts]
        return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)

    def is_borne_by(self, request: Request) -> bool:
        """Return whether the request has the token."""
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        # Starlette decodes headers as Latin-1, so this gives back the bytes that were sent.
        return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), self.token.encode())


def token_is_missing() -> Response:
    sentence = tr("Send the token as a Bearer token.")
    return error_response(401, "unauthorized", sentence, headers={"WWW-Authenticate": "Bearer"})


def declares_too_much(request: Request, most: int = MAX_BODY_BYTES) -> bool:
    length = request.headers.get("content-length", "")
    return length.isdecimal() and int(length) > most


def body_is_too_large(most: int = MAX_BODY_BYTES) -> Response:
    return error_response(413, "invalid", tr("The body is over the limit of {size} MiB.", size=most // MIB))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def in_a_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
