"""Reads the reflections: a file for each month or year, in `memory/reflections/`."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.memory.blocks import body_start
from inner_life.storage.memory.files import REFLECTIONS_FOLDER, MemoryFiles, is_markdown
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.withheld import Withheld
from inner_life.storage.problems import Problem


class Reflection(NamedTuple):
    period: str
    text: str


class Reflections:
    """The reflections on the periods that have ended. One that holds something forgotten is left out."""

    def __init__(self, files: MemoryFiles, today: date, problems: list[Problem]) -> None:
        self._reader = files.persona.reader
        self._problems = problems
        self._withheld = Withheld.read(files)
        self._paths: dict[Period, Path] = {}
        folder = files.subfolder(REFLECTIONS_FOLDER)
        for name in self._reader.names(folder, problems) if folder.is_dir() else []:
            period = Period.parse(Path(name).stem) if is_markdown(name) else None
            if period and period.last < today:
                self._paths[period] = folder / name

    def periods(self) -> list[Period]:
        """Return the periods that have a file, oldest first, and a year after its months."""
        return sorted(self._paths, key=Period.order)

    def of(self, periods: list[Period]) -> list[Reflection]:
        """Return the reflections on those of the periods that have one."""
        return [Reflection(str(period), text) for period in periods if (text := self.text_of(period))]

    def text_of(self, period: Period) -> str:
        """Return a reflection without its title, or "" if there is none or it is withheld."""
        if period not in self._paths:
            return ""
        markdown = self._reader.text(self._paths[period], self._problems)
        if self._withheld.holds_any_note_of(markdown):
            return ""
        body = markdown[body_start(markdown) :].strip()
        title, _, rest = body.partition("\n")
        is_titled = title.startswith("#") and Period.parse(title.lstrip("#")) == period
        return rest.strip() if is_titled else body
