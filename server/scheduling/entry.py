"""One character's entry in a scheduler, and what the three schedulers share."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Protocol

from inner_life.server.language import tr
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line

# Windows' own commands print in the console's code page.
_TOOL_ENCODING = "oem" if sys.platform == "win32" else "utf-8"


class ScheduleEntry(NamedTuple):
    name: str
    """The same for one character every time, and different for each."""
    command: list[str]
    minute: int
    """Of each hour."""
    log: Path
    """Where a run's output goes."""


class Scheduler(Protocol):
    title: str

    def render(self, entry: ScheduleEntry) -> str:
        """Return the entry as the scheduler stores it."""

    def install(self, entry: ScheduleEntry) -> None:
        """Add the entry, in place of any earlier one of that name."""

    def remove(self, name: str) -> bool:
        """Take out the entry of that name, and return whether there was one."""


def run_tool(command: list[str], stdin: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    """Run one of the scheduler's own commands."""
    try:
        return subprocess.run(command, input=stdin, capture_output=True, check=False)
    except FileNotFoundError:
        sentence = tr(
            "{program} is not installed. Install it, or run `inner-life live` hourly in another way.",
            program=command[0],
        )
        raise Refusal(sentence, kind="not_found") from None


def require_success(finished: "subprocess.CompletedProcess[bytes]") -> None:
    if finished.returncode:
        cause = one_line((finished.stderr or finished.stdout).decode(_TOOL_ENCODING, errors="replace"), 200)
        raise Refusal(tr("{program} failed: {cause}", program=finished.args[0], cause=cause), kind="broken")
