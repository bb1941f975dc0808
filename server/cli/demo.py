"""`inner-life demo`."""

import json
import os
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

import anyio
from mcp import StdioServerParameters

from inner_life.examples import client
from inner_life.server.cli.demo_night import Night, play_a_night
from inner_life.server.cli.example import copy_example
from inner_life.server.hosts.launch import own_command, shell_line
from inner_life.server.language import tr
from inner_life.server.settings.keys import LANGUAGES


def add_arguments(parser: ArgumentParser) -> None:
    # `parse` has spoken it already.
    parser.add_argument("--language", type=str.lower, choices=LANGUAGES, help=tr("default: the system's"))


def run(_: Namespace) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workspace, today = copy_example(Path(scratch))
        print(tr("This is Wren, on a temporary copy. A script plays the model, and calls the real server."))
        flags, state = ["--workspace", str(workspace)], {"XDG_STATE_HOME": scratch}
        server = StdioServerParameters(command=own_command(), args=["serve", *flags], env=state)
        anyio.run(client.live_a_day, server, tr)
        _ask_the_hook(flags, state, tr("Good evening!"))
        message = tr("I saw a crab on the beach today.")
        client.show(
            tr("7. Something comes to mind (the hook)"),
            tr("The user says: {message}", message=message),
            _ask_the_hook(flags, state, message),
        )
        _show_night(play_a_night(workspace, state, today))
    print("\n" + tr("Next: make a character of your own with `inner-life init DIR --name NAME`."))
    command = shell_line([own_command()])  # Under make, it isn't on PATH.
    print(tr("To see Wren's pages in your browser, run `{command} open --example`.", command=command))


def _show_night(night: Night) -> None:
    client.show(
        tr("8. An evening's talk, with no tool call"),
        tr("The user says: {message}", message=night.message),
        tr("Wren says: {message}", message=night.reply),
    )
    client.show(
        tr("9. The night (inner-life live)"),
        *night.job_lines,
        tr("Wren writes first: {message}", message=night.first_message),
    )
    client.show(tr("10. The morning after (the hook)"), night.next_briefing)


def _ask_the_hook(flags: list[str], state: dict[str, str], message: str) -> str:
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "demo", "prompt": message}
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("INNER_LIFE_", "OPENCLAW_"))
    } | state
    answer = subprocess.check_output(
        [own_command(), "hook", *flags], input=json.dumps(payload).encode(), env=environment
    )
    return (
        str(json.loads(answer)["hookSpecificOutput"]["additionalContext"]) if answer else tr("Nothing comes to mind.")
    )
