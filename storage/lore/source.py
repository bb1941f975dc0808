"""Lore, as documents for the search engine. A unit is a file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from inner_life.storage.files.tree import Files, stamped
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.lore.patterns import is_pattern
from inner_life.storage.problems import Problem
from inner_life.storage.search.documents import Document, Loaded
from inner_life.storage.text import digest


class LoreSource:
    name = "lore"

    def __init__(
        self, *, files: Callable[[], list[Path]], read: Callable[[Path], tuple[Sequence[LoreEntry], Sequence[Problem]]]
    ) -> None:
        self._files = files
        self._read = read

    def scan_all(self) -> dict[str, Files]:
        return {digest(str(path))[:12]: files for path in self._files() if (files := stamped([str(path)]))}

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        # There are few files, and an entry that was just switched off must not be found.
        return dict.fromkeys(known, ()) | self.scan_all()

    def load(self, key: str, files: Files) -> Loaded:
        entries, flaws = self._read(Path(files[0][0]))
        documents = {entry.text: _document(entry) for entry in entries if entry.is_live}
        return Loaded(list(documents.values()), flaws[0] if flaws else None)


def _document(entry: LoreEntry) -> Document:
    names = (name for name in (entry.title, *entry.keys) if name and not is_pattern(name))
    labels = ", ".join(name.replace("{", "").replace("}", "") for name in names)
    return Document(id=digest(entry.text)[:8], text=entry.text, labels=labels)
