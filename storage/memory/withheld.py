"""What must not come up unasked, because it holds something that the user asked us to forget.

These are messages, events, notes and paragraphs of reflections that we don't erase, since they say other things too.
`memory/withheld.txt` lists a short digest of each one's whole text. So it holds none of their words, goes into a
backup, and outlasts every cache. A text that is rewritten has another digest, and is no longer withheld.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from inner_life.storage.memory.files import WITHHELD_FILE, MemoryFiles
from inner_life.storage.memory.notes import key_of, parse_notes

if TYPE_CHECKING:  # Readers, such as the hook, needn't load the code that writes.
    from inner_life.storage.memory.changes import Change


class Withheld:
    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = frozenset(keys)

    @classmethod
    def read(cls, files: MemoryFiles) -> "Withheld":
        return cls(files.persona.reader.text(_path(files), []).split())

    def holds(self, text: str) -> bool:
        """Return whether this message, event or note, given by its whole text, is withheld."""
        return bool(self.keys) and key_of(text) in self.keys

    def holds_any_note_of(self, markdown: str) -> bool:
        return bool(self.keys) and any(note.key in self.keys for note in parse_notes(markdown))

    def removed_from(self, markdown: str) -> str:
        """Return the text without its withheld notes."""
        for note in reversed(parse_notes(markdown)) if self.keys else ():
            if note.key in self.keys and not note.marks.are_lasting:
                markdown = markdown[: note.span.start] + markdown[note.span.end :].removeprefix("\n")
        return markdown.strip()


def withhold(change: "Change", texts: Iterable[str]) -> None:
    """Add these texts to the list."""
    keys = {key_of(text) for text in texts}
    if not keys:
        return
    file = change.open(_path(change.files))
    if file.text and not file.text.endswith("\n"):
        file.text += "\n"
    file.text += "".join(f"{key}\n" for key in sorted(keys.difference(file.text.split())))


def stop_withholding(change: "Change", key: str) -> None:
    if key in Withheld.read(change.files).keys:
        file = change.open(_path(change.files))
        file.text = "".join(line for line in file.text.splitlines(keepends=True) if key not in line)


def _path(files: MemoryFiles) -> Path:
    return files.folder() / WITHHELD_FILE
