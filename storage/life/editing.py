"""Changes a day's `events.json` in place, so that every other byte stays as its author wrote it."""

import json
import os
from collections.abc import Sequence
from typing import Any

from inner_life.storage.files import jsontext
from inner_life.storage.files.durable import make_folder
from inner_life.storage.files.rewriting import replace_if_unchanged
from inner_life.storage.files.workspace import MIB
from inner_life.storage.life.day_file import MAX_FILE_BYTES, PLANS, DayJson, key_in, parse_document
from inner_life.storage.life.events import Event, LifeDay, read_day
from inner_life.storage.life.folders import Folder, LifeFolders
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Problem, Refusal


class DayEdit:
    """One day's file, from its reading until `save`. The caller holds the life's lock throughout."""

    def __init__(self, life: LifeFolders, folder: Folder) -> None:
        self._life = life
        self._day = folder.day
        self._path = life.file_of(folder)
        self._name = life.workspace.name_of(self._path)
        self._before: bytes | None = None
        if not self._path.exists():
            self.text = self._empty_day()
            return
        try:
            self._before = life.workspace.read_bytes(self._path, MAX_FILE_BYTES)
            parse_document(self._before, self._name)
        except Refusal as refusal:
            raise Refusal(Problem("left_unchanged", because=refusal.problem), kind="broken") from None
        self.text = self._before.decode()

    def read(self) -> LifeDay:
        """Return the day as it now stands."""
        return read_day(self._document(), self._day, self._name, self._life.clock)

    def route_to(self, event: Event) -> list[str | int]:
        """Return the keys and positions that lead to an event or a plan."""
        document = self._document()
        if isinstance(document, list):
            return [event.position]
        return [key_in(document, PLANS if event.is_plan else "events"), event.position]

    def put(self, route: Sequence[str | int], value: Any) -> None:
        self.text = jsontext.put(self.text, route, value)

    def remove(self, event: Event) -> None:
        self.text = jsontext.remove(self.text, self.route_to(event))

    def set_field(self, name: str, value: Any) -> None:
        """Set a field of the day itself, such as its summary."""
        self.put([key_in(self._as_object(), name)], value)

    def add_to_list(self, name: str, values: Sequence[Any]) -> None:
        """Add to one of the day's lists, such as `events`, and make that list if it is missing."""
        if name == "events" and isinstance(self._document(), list):
            self.text = jsontext.extend(self.text, [], values)
            return
        document = self._as_object()
        key = key_in(document, name)
        old = document.get(key)
        if isinstance(old, list):
            self.text = jsontext.extend(self.text, [key], values)
        else:
            self.put([key], list(values) if old is None else [old, *values])

    def save(self) -> None:
        """Write the file, or refuse if someone has edited it since it was read."""
        data = self.text.encode()
        if len(data) > MAX_FILE_BYTES:
            raise Refusal(Problem("would_be_too_large", file=self._name, mib=MAX_FILE_BYTES // MIB))
        self._life.workspace.require(self._path)
        make_folder(self._path.parent)
        replace_if_unchanged(self._path, self._before, data, name=self._name)
        try:
            os.utime(self._life.root)  # Tells every other process to look for the change.
        except OSError as error:
            log_failure("Could not signal a change to the life", error)

    def _document(self) -> DayJson:
        return parse_document(self.text.encode(), self._name)

    def _as_object(self) -> dict[str, Any]:
        """Return the day's object. A bare list of events has room for nothing else, so it is first put in one."""
        document = self._document()
        if isinstance(document, dict):
            return document
        bare_list = self.text.removeprefix("\ufeff").strip()
        self.text = f'{{"events": {bare_list}}}\n'
        return {"events": document}

    def _empty_day(self) -> str:
        document: dict[str, Any] = {"date": f"{self._day:%y%m%d}"}
        if zone := self._life.clock.zone_name():
            document["timezone"] = zone
        document |= {"world_summary": "", "events": []}
        return json.dumps(document, indent=2) + "\n"
