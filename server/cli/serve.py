"""`inner-life serve`."""

import logging
from argparse import ArgumentParser, Namespace

from inner_life.server.cli.console import command_settings, warn
from inner_life.server.default_diary import notices_for_owner
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.server.mcp.app import InnerLife
from inner_life.server.mcp.http import is_loopback, serve_http
from inner_life.server.roles import may
from inner_life.server.settings import Settings, unknown_variables
from inner_life.storage.http_token import read_or_make_token, token_file
from inner_life.storage.log import log
from inner_life.storage.problems import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--transport", type=str.lower, choices=("stdio", "http", "sse"), default="stdio")
    parser.add_argument("--host", default="127.0.0.1", help=tr("beyond loopback, INNER_LIFE_TOKEN must be set"))
    parser.add_argument("--port", type=int, default=8765, help=tr("default 8765; 0 takes a free one"))
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=tr("another Host or Origin"))
    parser.add_argument("--no-token", action="store_true", help=tr("let any account on this machine in; loopback only"))
    parser.add_argument("--hooked", action="store_true", help=tr("a hook delivers the briefing: don't ask for wake_up"))


def run(arguments: Namespace) -> None:
    settings = command_settings(arguments)
    logging.basicConfig(format="%(name)s: %(message)s", level=logging.WARNING)
    log.setLevel(logging.DEBUG if settings.debug else logging.WARNING)
    server = InnerLife(settings, hooked=arguments.hooked)
    notices = list(unknown_variables())
    if may(settings.audience, "see diary"):
        notices += notices_for_owner(settings)
    if arguments.transport == "stdio":
        for notice in notices:
            warn(notice)
        server.run()
        return
    token, about_the_token = _choose_token(settings, arguments.host, no_token=arguments.no_token)
    serve_http(
        server,
        host=arguments.host,
        port=arguments.port,
        allowed=arguments.allow_host,
        token=token,
        notices=[about_the_token, *notices],
    )


def _choose_token(settings: Settings, host: str, *, no_token: bool) -> tuple[str | None, str]:
    """Return the token that clients must send, if any, and a sentence that tells the owner so."""
    if no_token and not is_loopback(host):
        raise Refusal(tr("--no-token is for loopback only. For --host {host}, set INNER_LIFE_TOKEN.", host=host))
    if settings.token:
        return settings.token, tr("A client must send INNER_LIFE_TOKEN in the header `Authorization: Bearer TOKEN`.")
    if not is_loopback(host):
        raise Refusal(tr("--host {host} reaches beyond this machine. Set INNER_LIFE_TOKEN first.", host=host))
    if no_token:
        return None, tr("There is no token, so any account on this machine can use the character.")
    path = token_file(settings.state_folder, settings.workspace, settings.audience)
    try:
        token = read_or_make_token(path)
    except OSError as error:
        raise Refusal(
            tr(
                "Can't keep a token in {file} ({cause}). Set INNER_LIFE_TOKEN instead.",
                file=path,
                cause=cause_of(error),
            ),
            kind="broken",
        ) from None
    return token, tr("A client must send the header `Authorization: Bearer TOKEN`. The token is in {file}", file=path)
