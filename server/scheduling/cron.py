"""cron, on Linux. An entry is one line of the user's crontab, which ends in a comment with its name."""

import os
import shlex

from inner_life.server.language import tr
from inner_life.server.scheduling.entry import ScheduleEntry, require_success, run_tool
from inner_life.storage.problems import Refusal

# Debian's cron refuses a longer command, and others cut it.
_LONGEST_LINE_BYTES = 990


class Cron:
    title = "cron"

    def render(self, entry: ScheduleEntry) -> str:
        command = " ".join(map(_quoted, entry.command))
        line = f"{entry.minute} * * * * {command} >{_quoted(str(entry.log))} 2>&1 # {entry.name}"
        if "\n" in line or len(os.fsencode(line)) > _LONGEST_LINE_BYTES:
            raise Refusal(tr("The flags don't fit on one line of a crontab. Put the model's command in a script."))
        return line + "\n"

    def install(self, entry: ScheduleEntry) -> None:
        others = _without(_read_lines(), entry.name)
        _write_lines([*others, os.fsencode(self.render(entry))])

    def remove(self, name: str) -> bool:
        lines = _read_lines()
        others = _without(lines, name)
        if others != lines:
            _write_lines(others)
        return others != lines


def _quoted(word: str) -> str:
    """Quote a word for the shell. cron ends the command at a bare %, even within quotes."""
    return r"\%".join(shlex.quote(piece) for piece in word.split("%"))


def _read_lines() -> list[bytes]:
    """Return the crontab's lines as bytes, so that the owner's own stay exactly as they are."""
    listing = run_tool(["crontab", "-l"])
    if listing.returncode and any(words in listing.stderr.lower() for words in (b"no crontab", b"no such file")):
        return []
    require_success(listing)  # To take any other failure for an empty crontab would erase the owner's entries.
    return [line + b"\n" for line in listing.stdout.removesuffix(b"\n").split(b"\n")] if listing.stdout else []


def _without(lines: list[bytes], name: str) -> list[bytes]:
    return [line for line in lines if not line.rstrip().endswith(f"# {name}".encode())]


def _write_lines(lines: list[bytes]) -> None:
    require_success(run_tool(["crontab", "-"], b"".join(lines)))
