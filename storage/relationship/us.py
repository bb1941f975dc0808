"""`memory/between-us.md`: the relationship as it stands. A job rewrites it, and its owner may type in it."""

from datetime import date
from typing import NamedTuple

from inner_life.storage.memory.files import EARLIER_US_FOLDER, JOBS_FOLDER, US_FILE
from inner_life.storage.persona.persona import Persona
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.text import one_line

MOST_CHARACTERS = 2000
WRITTEN_FILE = f"{JOBS_FOLDER}/us-as-written.md"
"""What a job last wrote. Any other line of `between-us.md` is the owner's."""


class UsParts(NamedTuple):
    written: str
    """The lines that a job wrote."""
    typed: str
    """The lines that the owner typed or changed."""


class Us:
    def __init__(self, persona: Persona) -> None:
        self._files = PrivateFiles(persona)

    def text(self) -> str:
        return self._files.read(US_FILE).strip()

    def parts(self) -> UsParts:
        return _split(self.text(), self._files.read(WRITTEN_FILE))

    def replace(self, text: str, today: date) -> None:
        """Put `text` in place of what a job last wrote. The owner's lines stay, and the old version is kept."""
        with self._files.locked():
            last_written = self._files.read(WRITTEN_FILE)
            old = self.text()
            written = _split(text, _split(old, last_written).typed).typed  # The model may repeat the owner's lines.

            def with_owners_lines(current: str) -> str:
                typed = _split(current, last_written).typed
                return "\n\n".join(filter(None, (written, typed))) + "\n"

            if with_owners_lines(old).strip() == old:
                return
            if old:
                self._files.write(self._free_version_name(today), old + "\n")
            # Both texts count as ours until the file is replaced, so that a crash can't pass either off as the owner's.
            self._files.write(WRITTEN_FILE, f"{last_written}\n{written}\n")
            self._files.rewrite(US_FILE, with_owners_lines)
            self._files.write(WRITTEN_FILE, written + "\n")

    def _free_version_name(self, today: date) -> str:
        number = 1
        while self._files.path(name := f"{EARLIER_US_FOLDER}/{today}-{number:02}.md").exists():
            number += 1
        return name


def _split(text: str, written: str) -> UsParts:
    """Part the lines of `text` that stand in `written` from the others. Spacing doesn't count, nor do blank lines."""
    known = {one_line(line) for line in written.split("\n")}
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    return UsParts(
        written="\n".join(line for line in lines if one_line(line) in known),
        typed="\n".join(line for line in lines if one_line(line) not in known),
    )
