"""Events with their reactions, as documents for the search engine. A unit is a day's folder."""

from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path

from inner_life.storage.files.stamps import stamp_of
from inner_life.storage.files.tree import Files
from inner_life.storage.life.events import REACTION_FIELDS, Event
from inner_life.storage.life.folders import Folder, LifeFolders
from inner_life.storage.problems import Refusal
from inner_life.storage.search.documents import Document, Loaded
from inner_life.storage.text import digest


def _key_of(folder: Folder) -> str:
    """Return a folder's key. A day may have several folders, each spelling its date in another way."""
    is_usual = len(folder.name) == len("261006")
    return folder.day.isoformat() if is_usual else f"{folder.day}~{digest(folder.name)[:4]}"


class LifeSource:
    name = "life"

    def __init__(self, folders: LifeFolders, reaction_labels: Mapping[str, str]) -> None:
        self._folders = folders
        self._reaction_labels = reaction_labels
        self._recent_stamps: object = None

    def scan_all(self) -> dict[str, Files]:
        return self._units_between(date.min, date.max)

    def scan_recent(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        # Every write of ours, and most of anyone else's, changes one of these few stamps.
        before = self._recent_stamps
        self._recent_stamps = (self.signal(), self.recent_units())
        return {} if before == self._recent_stamps else None

    def signal(self) -> object:
        return self._folders.clock.today(), stamp_of(self._folders.root)

    def recent_units(self) -> dict[str, Files]:
        today = self._folders.clock.today()
        return self._units_between(today - timedelta(days=1), today)

    def files_of(self, key: str) -> Files:
        day = date.fromisoformat(key.partition("~")[0])
        return self._units_between(day, day).get(key, ())

    def _units_between(self, first: date, last: date) -> dict[str, Files]:
        try:
            folders = self._folders.between(first, last)
            return {_key_of(folder): self._folders.stamped_file_of(folder) for folder in folders}
        except Refusal:  # The briefing and `doctor` report it.
            return {}

    def load(self, key: str, files: Files) -> Loaded:
        events = sorted(self._folders.load(Path(files[0][0])).events, key=lambda event: event.time)
        return Loaded([self._as_document(event) for event in events])

    def _as_document(self, event: Event) -> Document:
        local = self._folders.clock.local(event.time)
        labels = dict(self._reaction_labels)
        if event.is_done:
            labels["action"] = labels["done"]
        reaction = (labels[name] + event.react[name] for name in REACTION_FIELDS if name in event.react)
        return Document(
            id=event.key(),
            text=" · ".join(filter(None, (event.title, event.description, event.impact, *reaction))),
            day=local.date(),
            at=f"{local:%H:%M}",
            labels=", ".join(filter(None, (*event.actors, event.location))),
            hidden_until=event.time.timestamp(),
        )
