"""How an imported character's story opens: its card's scenario and greeting, and the day on which they were so."""

import json
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.files.durable import replace_file
from inner_life.storage.files.workspace import MAX_TEXT_FILE, any_case, names_in
from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.log import log_failure
from inner_life.storage.persona.persona import Persona
from inner_life.storage.problems import Problem, Refusal

CARD_DATA, CARD_RECORD, OPENING = "card-data", "card.json", "opening.json"
# How an import words `WORLD.md`. It is part of the file's format, so both languages are always known.
WORLD_TITLE = {"en": "# {name}'s world", "zh": "# {name}的世界"}
NO_SCENARIO = {
    "en": "No setting is written here yet. Take the places, the people and the age from the persona and the lore.",
    "zh": "这里还没有写下设定。地点、人物和时代，请依照人设和世界书。",
}
_FIRST_DAY = "first-conversation.txt"
_MOST_NARRATED_BACK = timedelta(days=7)
_ANY_WORLD_TITLE = lazy_pattern("|".join(title.format(name=".+") for title in WORLD_TITLE.values()))


class Opening(NamedTuple):
    day: date
    """That of the first conversation, or of the import until there has been one."""
    has_begun: bool
    scenario: str
    greeting: str


def opening_as_bytes(imported_on: date, *, scenario: str, greeting: str) -> bytes:
    fields = {"imported": imported_on.isoformat(), "scenario": scenario, "greeting": greeting}
    return json.dumps(fields, ensure_ascii=False, indent=2).encode() + b"\n"


def scenario_in(world: str) -> str:
    """Return what follows the title of a `WORLD.md` that an import wrote. Nothing if the file is its owner's own."""
    title, _, rest = world.partition("\n")
    scenario = rest.strip()
    if not _ANY_WORLD_TITLE.fullmatch(title.strip()) or scenario.startswith(tuple(NO_SCENARIO.values())):
        return ""
    return scenario


class Openings:
    """The opening of one character, under `card-data/`."""

    def __init__(self, persona: Persona, life_folder: Path, clock: Clock) -> None:
        self._persona = persona
        self._life_folder = life_folder
        self._clock = clock

    def is_imported(self) -> bool:
        return self._path(CARD_RECORD).exists()

    def read(self, world: str) -> Opening | None:
        """Return the opening, or None for a character that came from no card. `world` is the text of `WORLD.md`."""
        if not self.is_imported():
            return None
        first_day = self._first_day()
        path = self._path(OPENING)
        if not path.exists():  # Earlier releases kept none.
            day = first_day or self._likely_day_of_import()
            return Opening(day, has_begun=True, scenario=scenario_in(world), greeting="")
        try:
            fields = json.loads(self._persona.boundary.read_bytes(path, 4 * MAX_TEXT_FILE))
            day = first_day or date.fromisoformat(fields["imported"])
            return Opening(day, bool(first_day), str(fields.get("scenario", "")), str(fields.get("greeting", "")))
        except (ValueError, TypeError, KeyError, RecursionError):
            problem = Problem("unreadable", file=self._persona.boundary.name_of(path), cause="JSON")
            raise Refusal(problem, kind="broken") from None

    def note_conversation(self, day: date) -> None:
        """Record that the character was in a conversation on `day`, unless an earlier day is known."""
        path = self._path(_FIRST_DAY)
        if not self.is_imported() or not self._persona.boundary.allows(path):
            return
        first_day = self._first_day()
        if first_day and first_day <= day:
            return
        try:
            replace_file(path, f"{day}\n".encode())
        except OSError as error:
            log_failure("Could not record the day of the first conversation", error)

    def _likely_day_of_import(self) -> date:
        """Return the day on which the card's record was written, unless a much older life shows that it was copied."""
        written = datetime.fromtimestamp(self._path(CARD_RECORD).stat().st_mtime, UTC)
        day = self._clock.local(written).date()
        lived = [lived_day for lived_day in map(date_in_name, names_in(self._life_folder)) if lived_day]
        first_lived = min(lived, default=day)
        return first_lived if day - first_lived > _MOST_NARRATED_BACK else day

    def _first_day(self) -> date | None:
        path = self._path(_FIRST_DAY)
        return date_in_name(self._persona.reader.text(path, [])) if path.exists() else None

    def _path(self, name: str) -> Path:
        return any_case(self._persona.folder(), CARD_DATA) / name
