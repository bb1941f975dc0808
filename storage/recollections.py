"""Past events and memory files, as documents for the search engine."""

import os
import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time, timedelta
from pathlib import Path

from inner_life.storage.clock import Clock
from inner_life.storage.errors import Refusal
from inner_life.storage.life.events import REACTION_FIELDS, Event
from inner_life.storage.life.folders import EVENTS_NAME, LifeFolders
from inner_life.storage.persona.store import PersonaStore, note_day
from inner_life.storage.search.documents import Document, Loaded
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.stamps import stamp_of
from inner_life.storage.text import digest
from inner_life.storage.tree import Files, FileTree, stamped
from inner_life.storage.watch import Watch

_LIFE = "life:"
_PASSAGE_CHARACTERS = 600
_ITEM = re.compile(r"[-*+#]|\d+[.)、]")
_HEADING = re.compile(r"#+\s[^\n]*")


def passages(markdown: str) -> Iterator[str]:
    """A file in pieces of about one memory each: paragraphs, with long lists split. A heading joins what follows."""
    passage = ""
    for paragraph in re.split(r"\n[ \t]*\n", markdown):
        for line in filter(str.strip, paragraph.split("\n")):
            most = _PASSAGE_CHARACTERS * (1 if _ITEM.match(line) else 2)
            if passage and len(passage) + len(line) > most:
                yield passage.strip()
                passage = ""
            passage += line + "\n"
        if passage and not _HEADING.fullmatch(paragraph.strip()):
            yield passage.strip()
            passage = ""
    if passage:
        yield passage.strip()


def _memory_key(path: str) -> str | None:
    """A digest, since the cache holds no path."""
    return f"memory:{note_day(os.path.basename(path))}:{digest(path)[:16]}" if path.lower().endswith(".md") else None


class Recollections:
    def __init__(self, life: LifeFolders | None, persona: PersonaStore, clock: Clock, cache: Path, name: str) -> None:
        self._life = life
        self._persona = persona
        self._clock = clock
        self._trees: dict[Path, FileTree] = {}
        self._pulse: object = None
        self.index = SearchIndex(cache, name, Watch(self), self._load)

    def problems(self) -> list[str]:
        """Those of files whose day has begun."""
        today = self._clock.today().isoformat()
        dated = ((key.split(":")[1], problem) for key, problem in self.index.problems)
        return [problem for day, problem in dated if day == "None" or day <= today]

    def survey(self) -> dict[str, Files]:
        notes = self._persona.notes_folder()
        if notes not in self._trees:
            self._trees = {notes: FileTree(notes, _memory_key, self._persona.boundary.allows)}
        found = self._trees[notes].scan() if self._persona.boundary.allows(notes) else {}
        memory = str(self._persona.memory_file())
        found[f"memory:None:{digest(memory)[:16]}"] = stamped([memory])
        if life := self._life:
            try:
                folders = life.all()
            except Refusal:  # The briefing and `doctor` report it.
                folders = []
            for folder in folders:
                usual = os.path.join(life.root, folder.name, EVENTS_NAME)
                found[f"{_LIFE}{folder.day}:{folder.name}"] = stamped([usual]) or stamped([str(life.file_of(folder))])
        return found

    def glance(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        """Every write of ours, and most of anyone else's, changes one of these few stamps."""
        today, notes = self._clock.today(), self._persona.notes_folder()
        watched = [self._persona.memory_file(), notes, notes / f"{today}.md"]
        if life := self._life:
            recent = (today, today - timedelta(days=1))
            watched += [life.root, *(life.root / f"{day:%y%m%d}" / EVENTS_NAME for day in recent)]
        pulse, self._pulse = self._pulse, [stamp_of(path) for path in watched]
        return {} if pulse == self._pulse else None

    def _load(self, key: str, files: Files) -> Loaded:
        path = Path(files[0][0])
        if self._life and key.startswith(_LIFE):
            events = sorted(self._life.load(path).events, key=lambda event: event.time)
            return Loaded([self._event_document(event) for event in events])
        if path.is_dir():
            return Loaded([])
        text, problem = self._persona.boundary.read_markdown(path)
        day = note_day(path.name)
        due = self._start_of(day) if day else None
        return Loaded([Document(day, "memory", passage, due=due) for passage in passages(text)], problem)

    def _start_of(self, day: date) -> float | None:
        return self._clock.local(datetime.combine(day, time.min)).timestamp() if 1971 < day.year < 3000 else None

    def _event_document(self, event: Event) -> Document:
        local = self._clock.local(event.time)
        reaction = (f"{name.capitalize()}: {event.react[name]}" for name in REACTION_FIELDS if name in event.react)
        text = " · ".join(filter(None, (event.title, event.description, event.impact, *reaction)))
        labels = ", ".join(filter(None, (*event.actors, event.location)))
        return Document(local.date(), "life", text, at=f"{local:%H:%M}", labels=labels, due=event.time.timestamp())
