"""`memory/.jobs/outbox.json`: the message that waits to be sent, and when the character last spoke first."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from inner_life.storage.log import log_failure
from inner_life.storage.memory.files import JOBS_FOLDER
from inner_life.storage.persona.persona import Persona
from inner_life.storage.relationship.private_files import PrivateFiles

_FILE = f"{JOBS_FOLDER}/outbox.json"


@dataclass
class OutboxState:
    """Times are POSIX times, and 0 is never."""

    waiting: str = ""
    asked: float = 0
    """When the model was last asked for a message, whether or not it wrote one."""
    taken: float = 0
    """When a message was last taken to be sent, whether or not it arrived."""
    sent: list[float] = field(default_factory=list)
    """When the last few were sent."""


class Outbox:
    def __init__(self, persona: Persona) -> None:
        self._files = PrivateFiles(persona)

    def read(self) -> OutboxState:
        """Return the state. If the file is damaged, no message waits."""
        try:
            return OutboxState(**json.loads(self._files.read(_FILE) or "{}"))
        except (ValueError, TypeError) as error:
            log_failure("Could not read the outbox", error)
            return OutboxState()

    @contextmanager
    def editing(self) -> Iterator[OutboxState]:
        """Yield the state with other processes excluded, and save what the block makes of it."""
        with self._files.locked():
            state = self.read()
            yield state
            self._files.write(_FILE, json.dumps(asdict(state), ensure_ascii=False, indent=2) + "\n")
