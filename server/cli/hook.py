"""`inner-life hook`. A host starts it on every turn, so it loads neither pydantic nor mcp to answer one."""

import gc
import json
import os
import sys
from argparse import ArgumentParser, Namespace

from inner_life.server.hooks.answering import answer
from inner_life.server.hooks.dialects import DIALECTS, dialect_of
from inner_life.server.language import tr
from inner_life.storage.problems import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", type=str.lower, choices=DIALECTS, metavar="HOST", help=tr("the host that runs this"))
    parser.add_argument(
        "--guard", action="store_true", help=tr("it runs before a tool: refuse the call if the payload can't be read")
    )


def run(arguments: Namespace) -> None:
    if sys.stdin.isatty():
        raise Refusal(tr("A host runs this, with a JSON payload. To see the briefing, run `inner-life context`."))
    gc.disable()  # The process ends in a moment.
    data = sys.stdin.buffer.read()
    if os.environ.get("INNER_LIFE_JOB"):  # The host is running one of our jobs, which brings its own prompt.
        return
    dialect = dialect_of(arguments.host)(os.environ)
    if output := answer(data, dialect, vars(arguments)):
        print(json.dumps(output))  # ASCII, so that no shell's code page can garble it.
