"""What this machine knows of a character's unattended runs: the calls, the failures and how the last run ended.

It holds no private text. What has been done is in the character's own files, so losing this repeats no job.
"""

import json
import os
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from inner_life.storage.clock import Clock
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.log import log_failure
from inner_life.storage.text import digest

_FILE = "runs.json"
_MESSAGE_FILE = "last-message.txt"
_DAYS_OF_CALLS_KEPT = 8
# Longer than a day, so that one run a day counts as going on.
_STOPPED_AFTER = timedelta(hours=36)


@dataclass
class Runs:
    """Times are POSIX times, and 0 is never."""

    first_run: float = 0
    last_run: float = 0
    looked_after: dict[str, float] = field(default_factory=dict)
    """When each job last succeeded, or was found to have nothing to do."""
    outcome: str = ""
    """A sentence on how the last run ended."""
    has_failed: bool = False
    max_calls: int = 0
    """The daily cap that `live` was last given."""
    calls: dict[str, int] = field(default_factory=dict)
    """How many were made on each of the last days."""
    model: str = ""
    """A digest of the flags that chose the model. With another model, old failures no longer count."""
    failures: dict[str, int] = field(default_factory=dict)
    """How often in a row each job, and each task of a job, has failed."""
    next_tries: dict[str, float] = field(default_factory=dict)
    loan: dict[str, Any] = field(default_factory=dict)
    """The task that a chat app has taken, and not yet answered."""

    def calls_on(self, day: date) -> int:
        return self.calls.get(day.isoformat(), 0)

    def count_call(self, day: date) -> None:
        oldest = (day - timedelta(days=_DAYS_OF_CALLS_KEPT)).isoformat()
        self.calls = {other: count for other, count in self.calls.items() if other > oldest}
        self.calls[day.isoformat()] = self.calls_on(day) + 1


def runs_folder(state_folder: Path, workspace: Path) -> Path:
    """Return the folder for this character's runs: their record, their lock and their schedule."""
    return state_folder / "runs" / digest(os.path.normcase(os.path.realpath(workspace)))[:16]


def read_runs(folder: Path) -> Runs:
    """Return the record. One that is missing or damaged is begun again."""
    runs = Runs()
    try:
        for name, value in json.loads((folder / _FILE).read_bytes()).items():
            if name in vars(runs):
                setattr(runs, name, value)
    except FileNotFoundError:
        return Runs()
    except (OSError, ValueError, AttributeError) as error:
        log_failure("Could not read the record of runs", error)
    return runs


def save_runs(folder: Path, runs: Runs) -> None:
    make_folder(folder, PRIVATE_FOLDER)
    replace_file(folder / _FILE, json.dumps(asdict(runs), indent=2).encode(), PRIVATE_FILE)


def last_message_time(folder: Path) -> float:
    """Return when a first message last left this machine, or 0. It has its own file, since no run need be open."""
    try:
        return float((folder / _MESSAGE_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        return 0


def note_message(folder: Path, timestamp: float) -> None:
    make_folder(folder, PRIVATE_FOLDER)
    replace_file(folder / _MESSAGE_FILE, str(timestamp).encode(), PRIVATE_FILE)


def runs_take_care_of(job: str, state_folder: Path, workspace: Path, clock: Clock) -> bool:
    """Return whether unattended runs are doing this job, so that a briefing needn't ask the model to."""
    last = read_runs(runs_folder(state_folder, workspace)).looked_after.get(job, 0)
    return abs(clock.instant().timestamp() - last) < _STOPPED_AFTER.total_seconds()
