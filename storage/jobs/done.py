"""What each job has dealt with: `memory/.jobs/JOB.txt`, with one key a line."""

from collections.abc import Iterable

from inner_life.storage.memory.files import JOBS_FOLDER
from inner_life.storage.persona.persona import Persona
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.text import digest


def key_for(*parts: object) -> str:
    """Return a key for something that a job deals with. It is a digest, so that the list holds no private text."""
    return digest("|".join(map(str, parts)))[:12]


class DoneList:
    def __init__(self, persona: Persona, job: str) -> None:
        self._files = PrivateFiles(persona)
        self._name = f"{JOBS_FOLDER}/{job}.txt"

    def read(self) -> set[str]:
        return set(self._files.read(self._name).split())

    def add(self, keys: Iterable[str]) -> None:
        # Each key begins a line, so that a line that a crash left unfinished can't swallow it.
        if lines := "".join(f"\n{key}" for key in keys):
            self._files.append(self._name, lines)
