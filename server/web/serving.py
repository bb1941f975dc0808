"""Listens on a port, and runs the app there."""

import os
import socket
import sys
import threading
from collections.abc import Callable

import uvicorn

from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.server.web.access import in_a_url
from inner_life.server.web.app import WebApp
from inner_life.storage.problems import Refusal

_OPEN_FILES = 10_240
"""The most that macOS allows."""


def serve(app: WebApp, port: int, on_listening: Callable[[str], None], *, until_stdin_closes: bool = False) -> None:
    """Serve until stopped. `on_listening` is given an address like http://127.0.0.1:8765 once clients can connect."""
    host = app.access.host
    listener = _listen(host, port)
    _allow_many_open_files()
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=2))
    if until_stdin_closes:
        threading.Thread(target=_stop_when_stdin_closes, args=[server], daemon=True).start()
    on_listening(f"http://{in_a_url(host)}:{listener.getsockname()[1]}")
    server.run([listener])


def _stop_when_stdin_closes(server: uvicorn.Server) -> None:
    """The system closes the pipe when the program that started us ends, however it ends."""
    while os.read(sys.stdin.fileno(), 4096):
        pass
    server.should_exit = True


def _allow_many_open_files() -> None:
    """Each character in use holds a few databases open, and macOS starts a program with room for only 256 files."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else tr("no such port")
        raise Refusal(
            tr(
                "Can't listen on {address}:{port}: {cause}. Choose another --host or --port.",
                address=in_a_url(host),
                port=port,
                cause=cause,
            )
        ) from None
    # Accepted sockets inherit this. Without it, a reply can wait for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
