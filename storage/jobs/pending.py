"""An answer that is being stored. If a run dies halfway through, the next one finishes from this, with no new call."""

import json
from typing import Any

from inner_life.storage.log import log_failure
from inner_life.storage.memory.files import JOBS_FOLDER
from inner_life.storage.persona.persona import Persona
from inner_life.storage.relationship.private_files import PrivateFiles

_FILE = f"{JOBS_FOLDER}/pending.json"


class PendingAnswer:
    def __init__(self, persona: Persona) -> None:
        self._files = PrivateFiles(persona)

    def read(self) -> dict[str, Any]:
        """Return what was saved, or nothing. If it is damaged, its job is simply still due."""
        try:
            return dict(json.loads(self._files.read(_FILE) or "{}"))
        except (ValueError, TypeError) as error:
            log_failure("Could not read a pending answer", error)
            return {}

    def save(self, pending: dict[str, Any]) -> None:
        self._files.write(_FILE, json.dumps(pending, ensure_ascii=False, indent=2))

    def clear(self) -> None:
        self._files.write(_FILE, "")
