"""What has been forgotten, as salted digests, so that an import doesn't bring it back."""

import json
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, locked, make_folder, replace_file
from inner_life.storage.files.workspace import MAX_TEXT_FILE, any_case
from inner_life.storage.forgetting.matching import Fingerprint, Words
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import BLANK

FOLDER_NAME = ".forgotten"


class _Forgotten(NamedTuple):
    fingerprint: Fingerprint
    whole: bool
    """Whether all of a message that holds it is to go."""


class ForgottenTexts:
    """The record as it is when this is made. It lies within memory's folder, which is how a backup gets it."""

    def __init__(self, persona: Persona) -> None:
        self._persona = persona
        self._path: Path = any_case(persona.folder(), DAILY.name) / FOLDER_NAME / "digests.json"
        self._forgotten = self._read()

    def blank(self, text: str) -> str:
        """Return `text` with a blank in the place of everything that has been forgotten."""
        if not self._forgotten:
            return text
        words = Words(text)
        for fingerprint, whole in self._forgotten:
            occurrences = fingerprint.find(words)
            if not occurrences:
                continue
            if whole:
                return BLANK
            for occurrence in reversed(occurrences):
                text = text[: occurrence[0].start] + BLANK + text[occurrence[-1].end :]
            words = Words(text)
        return text

    def add(self, fingerprint: Fingerprint, *, whole: bool) -> None:
        self._persona.boundary.require(self._path)
        with locked(self._persona.folder()):
            self._forgotten = [*self._read(), _Forgotten(fingerprint, whole)]
            rows = [{**each.fingerprint._asdict(), "whole": each.whole} for each in self._forgotten]
            make_folder(self._path.parent, PRIVATE_FOLDER)
            # Whoever has a digest can test guesses against it, so it is not for a repository.
            replace_file(self._path.with_name(".gitignore"), b"*\n", PRIVATE_FILE)
            replace_file(self._path, json.dumps(rows, indent=2).encode(), PRIVATE_FILE)

    def _read(self) -> list[_Forgotten]:
        if not self._path.exists():
            return []
        data = self._persona.boundary.read_bytes(self._path, MAX_TEXT_FILE)
        try:
            rows = [_from_json(row) for row in json.loads(data)]
        except (ValueError, TypeError, KeyError):
            problem = Problem("forgotten_record_damaged", file=self._persona.boundary.name_of(self._path))
            raise Refusal(problem, kind="broken") from None
        # Those that take a whole message come first, before a blank can hide them.
        return sorted(rows, key=lambda row: not row.whole)


def _from_json(row: dict[str, str]) -> _Forgotten:
    fingerprint = Fingerprint(
        length=int(row["length"]),
        crosses_breaks=bool(row["crosses_breaks"]),
        hint=row["hint"],
        salt=str(row["salt"]),
        digest=row["digest"],
    )
    return _Forgotten(fingerprint, whole=bool(row["whole"]))
