"""`memory/gists/`: a line or two on each conversation, as a list item in the file of its month."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from inner_life.storage.memory.files import GISTS_FOLDER
from inner_life.storage.memory.marks import Marks, cues_that_fit
from inner_life.storage.memory.notes import Note, parse_notes, render_note
from inner_life.storage.persona.persona import Persona
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.text import one_line


class Gist(NamedTuple):
    text: str
    day: date | None
    message: str
    """The ref of the last message that it covers."""
    cues: tuple[str, ...] = ()


class Gists:
    def __init__(self, persona: Persona) -> None:
        self._files = PrivateFiles(persona)

    def add(self, gist: Gist, today: date) -> None:
        """Store a gist, unless its message has one already."""
        day = gist.day or today
        marks = Marks(noted=day, source=gist.message, cues=cues_that_fit(gist.cues))
        item = render_note(one_line(gist.text), marks)

        def with_item(text: str) -> str:
            if any(note.marks.source == gist.message for note in parse_notes(text)):
                return text
            return f"{text.rstrip()}\n{item}\n".lstrip()

        self._files.rewrite(f"{GISTS_FOLDER}/{day:%Y-%m}.md", with_item)

    def newest_first(self) -> Iterator[Gist]:
        for name in reversed(self._files.markdown_in(GISTS_FOLDER)):
            yield from map(_as_gist, reversed(parse_notes(self._files.read(name))))

    def since(self, first: date) -> list[Gist]:
        """Return the gists of that day and later ones, in order. The files of earlier months aren't read."""
        names = [name for name in self._files.markdown_in(GISTS_FOLDER) if name >= f"{GISTS_FOLDER}/{first:%Y-%m}"]
        gists = (_as_gist(note) for name in names for note in parse_notes(self._files.read(name)))
        return [gist for gist in gists if gist.day and gist.day >= first]

    def remove(self, is_unwanted: Callable[[Gist], bool]) -> None:
        def without_unwanted(text: str) -> str:
            for note in reversed(parse_notes(text)):
                if is_unwanted(_as_gist(note)):
                    text = text[: note.span.start] + text[note.span.end :].removeprefix("\n")
            return text

        for name in self._files.markdown_in(GISTS_FOLDER):
            self._files.rewrite(name, without_unwanted)


def _as_gist(note: Note) -> Gist:
    return Gist(note.text, note.marks.noted, note.marks.source, note.marks.cues)
