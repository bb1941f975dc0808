"""`inner-life serve`."""

import logging
from argparse import ArgumentParser, Namespace

from inner_life.server.cli.console import command_settings, warn
from inner_life.server.hosts.default_diary import note_use
from inner_life.server.language import tr
from inner_life.server.mcp.app import InnerLife, log
from inner_life.server.settings import unknown_variables


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--transport", type=str.lower, choices=("stdio", "http", "sse"), default="stdio")
    parser.add_argument("--host", default="127.0.0.1", help=tr("beyond loopback, INNER_LIFE_TOKEN must be set"))
    parser.add_argument("--port", type=int, default=8765, help=tr("default 8765; 0 takes a free one"))
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=tr("another Host or Origin"))
    parser.add_argument("--hooked", action="store_true", help=tr("a hook delivers the briefing: don't ask for wake_up"))


def run(arguments: Namespace) -> None:
    settings = command_settings(arguments)
    logging.basicConfig(format="%(name)s: %(message)s", level=logging.WARNING)
    log.setLevel(logging.DEBUG if settings.debug else logging.WARNING)
    server = InnerLife(settings, hooked=arguments.hooked)
    note_use(settings)
    for problem in unknown_variables():
        warn(problem)
    if arguments.transport == "stdio":
        server.run()
    else:
        from inner_life.server.mcp.http import serve_http

        serve_http(server, arguments.host, arguments.port, arguments.allow_host, settings.token)
