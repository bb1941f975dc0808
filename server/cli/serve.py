"""`inner-life serve`."""

import logging
from argparse import Namespace

from inner_life.server.app import InnerLife, log
from inner_life.server.cli.console import warn
from inner_life.server.settings import load_settings, unknown_variables


def run(arguments: Namespace) -> None:
    settings = load_settings(vars(arguments))
    logging.basicConfig(format="%(name)s: %(message)s", level=logging.WARNING)
    log.setLevel(logging.DEBUG if settings.debug else logging.WARNING)
    server = InnerLife(settings, hooked=arguments.hooked)
    for problem in unknown_variables():
        warn(problem)
    if arguments.transport == "stdio":
        server.run()
    else:
        from inner_life.server.http import serve_http

        serve_http(server, arguments.host, arguments.port, arguments.allow_host, settings.token)
