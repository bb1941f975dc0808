"""`memory/.jobs/last-learnt.json`: which notes the latest run added, as digests."""

import json
from typing import NamedTuple

from inner_life.storage.log import log_failure
from inner_life.storage.memory.files import JOBS_FOLDER
from inner_life.storage.persona.persona import Persona
from inner_life.storage.relationship.private_files import PrivateFiles

_FILE = f"{JOBS_FOLDER}/last-learnt.json"
# A run that is killed never records its end, so a pause this long ends one too.
_LONGEST_PAUSE_SECONDS = 30 * 60


class LearntBatch(NamedTuple):
    """Times are POSIX times."""

    previous_run: float = 0
    """When the run before this one ended."""
    time: float = 0
    """When the last note was added."""
    keys: tuple[str, ...] = ()


class LastLearnt:
    def __init__(self, persona: Persona) -> None:
        self._files = PrivateFiles(persona)

    def read(self) -> LearntBatch:
        """Return the batch, which is empty if the file is missing or damaged."""
        text = self._files.read(_FILE)
        try:
            stored = json.loads(text) if text else LearntBatch()._asdict()
            return LearntBatch(float(stored["previous_run"]), float(stored["time"]), tuple(map(str, stored["keys"])))
        except (ValueError, TypeError, KeyError) as error:
            log_failure("Could not read what the last run added", error)
            return LearntBatch()

    def add(self, key: str, *, now: float, previous_run: float) -> None:
        """Add a note's key to the batch of this run, or begin that batch."""
        with self._files.locked():
            last = self.read()
            is_same_run = last.previous_run == previous_run and abs(now - last.time) < _LONGEST_PAUSE_SECONDS
            keys = (*last.keys, key) if is_same_run else (key,)
            self._files.write(_FILE, json.dumps(LearntBatch(previous_run, now, keys)._asdict()) + "\n")
