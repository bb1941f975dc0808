"""`inner-life serve`."""

from argparse import ArgumentParser, Namespace

from inner_life.server.cli.console import command_settings, warn
from inner_life.server.cli.server_start import diary_notices, log_to_stderr
from inner_life.server.language import tr
from inner_life.server.mcp.app import InnerLife
from inner_life.server.settings import unknown_variables
from inner_life.storage.problems import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--transport", type=str.lower, choices=("stdio", "http", "sse"), default="stdio")
    parser.add_argument("--characters", metavar="DIR", help=tr("serve each folder of DIR under /c/NAME/"))
    parser.add_argument("--host", default="127.0.0.1", help=tr("beyond loopback, INNER_LIFE_TOKEN must be set"))
    parser.add_argument("--port", type=int, default=8765, help=tr("default 8765; 0 takes a free one"))
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help=tr("another Host or Origin"))
    parser.add_argument("--no-token", action="store_true", help=tr("let any account on this machine in; loopback only"))
    parser.add_argument("--until-stdin-closes", action="store_true", help=tr("end with the program that started it"))
    parser.add_argument("--hooked", action="store_true", help=tr("a hook delivers the briefing: don't ask for wake_up"))


def run(arguments: Namespace) -> None:
    if arguments.transport == "stdio":
        _serve_stdio(arguments)
    else:
        # Or every host would wait for the API and the pages to load.
        from inner_life.server.cli.serve_http import serve_http

        serve_http(arguments)


def _serve_stdio(arguments: Namespace) -> None:
    if arguments.characters is not None:
        raise Refusal(tr("--characters needs --transport http."))
    settings = command_settings(arguments)
    log_to_stderr(settings)
    server = InnerLife(settings, hooked=arguments.hooked)
    for notice in (*unknown_variables(), *diary_notices(settings)):
        warn(notice)
    server.run()
