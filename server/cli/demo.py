"""`inner-life demo`."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from datetime import UTC, date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import anyio
from mcp import StdioServerParameters

from inner_life.examples import client
from inner_life.server.cli.demo_night import show_a_night
from inner_life.server.hosts.launch import own_command, shell_line
from inner_life.server.language import spoken, tr
from inner_life.server.settings.keys import LANGUAGES

_LAST_EXAMPLE_DAY = date(2026, 10, 6)
_EVENING = 18
_EXAMPLES = {"en": "wren", "zh": "xiaoou"}


def add_arguments(parser: ArgumentParser) -> None:
    # `parse` has spoken it already.
    parser.add_argument("--language", type=str.lower, choices=LANGUAGES, help=tr("default: the system's"))


def run(_: Namespace) -> None:
    zone = _zone_where_it_is_evening()
    today = datetime.now(zone).date()
    # It is left there, so that the owner's pages can show what the demo did.
    scratch = tempfile.mkdtemp(prefix="inner-life-demo-")
    workspace = Path(scratch, _EXAMPLES[spoken()])
    _copy_to_the_present(Path(client.__file__).with_name(workspace.name), workspace, today)
    with (workspace / "inner-life.toml").open("a", encoding="utf-8") as settings:
        settings.write(f'timezone = "{zone.key}"\n')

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
    show_a_night(workspace, state, today)

    print("\n" + tr("Next: make a character of your own with `inner-life init DIR --name NAME`."))
    print(tr("To see this copy of Wren in your browser:"))
    print("\n    " + shell_line([own_command(), "open", *flags]))


def _zone_where_it_is_evening() -> ZoneInfo:
    """Return a zone in which the character's morning has always happened."""
    hours_behind_utc = (datetime.now(UTC).hour - _EVENING) % 24
    if hours_behind_utc >= 12:
        hours_behind_utc -= 24
    return ZoneInfo(f"Etc/GMT{hours_behind_utc:+d}")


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


def _copy_to_the_present(example: Path, workspace: Path, today: date) -> None:
    """Copy an example character, with the dates of its days moved so that the last one is today."""

    def moved(text: str) -> str:
        def shift(match: re.Match[str]) -> str:
            return f"{date.fromisoformat(f'20{match[0]}') + (today - _LAST_EXAMPLE_DAY):%y%m%d}"

        return re.sub(r"\b\d{6}\b", shift, text)

    shutil.copytree(
        example, workspace, ignore=shutil.ignore_patterns(".diary", "[0-9]*"), copy_function=shutil.copyfile
    )
    for file in example.glob(".life/*/events.json"):
        copy = workspace / moved(file.relative_to(example).as_posix())
        copy.parent.mkdir()
        copy.write_text(moved(file.read_text(encoding="utf-8")), encoding="utf-8")
