"""The one way into a life."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.files.workspace import OwnedFiles, Workspace, any_case
from inner_life.storage.lazy import made_once
from inner_life.storage.life.events import Event, LifeDay
from inner_life.storage.life.folders import EVENTS_NAME, LifeFolders
from inner_life.storage.life.window import LOOK_BACK, Window, empty_window, past_events, read_window
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import encodable

if TYPE_CHECKING:  # The hook needs only the window, so the rest loads on first use.
    from inner_life.storage.life.history import History
    from inner_life.storage.life.milestones import Milestones
    from inner_life.storage.search.documents import Source


class LifeReport(NamedTuple):
    days: int
    events: int
    undated_folders: list[str]
    problems: list[Problem]


class Life:
    def __init__(self, workspace: Workspace, clock: Clock, *, memo: Path) -> None:
        self._memo = memo
        self._workspace = workspace
        self._clock = clock
        self._folders = LifeFolders(workspace, clock)
        self.root = self._folders.root

    def exists(self) -> bool:
        return self._folders.exists()

    def horizon(self) -> datetime:
        return self._folders.horizon()

    def window(self, hours: float) -> Window:
        return read_window(self._folders, hours) if self.exists() else empty_window()

    def days(self) -> Iterator[LifeDay]:
        """All that are written, oldest first, the future included."""
        return self._folders.read(self._folders.all())

    def setting(self) -> tuple[str, Problem | None]:
        """`WORLD.md`, and what is wrong with it, if anything."""
        path = any_case(self.root, "WORLD.md")
        try:
            return self._workspace.read_markdown(path) if path.exists() else ("", None)
        except Refusal as refusal:
            return "", refusal.problem

    def history(self) -> "History":
        from inner_life.storage.life.history import read_history

        return read_history(self._folders)

    def milestones(self, window: Window, most: int) -> list[Event]:
        """The latest, oldest first: life-changing events of any age, and important ones of the last 30 days."""
        with suppress(Refusal):  # The window reports a `.life/` that can't be listed.
            lasting = self._milestones.life_changing(most) if self.exists() else []
            return sorted(lasting + window.important, key=lambda event: event.time)[-most:]
        return []

    def written_months(self) -> set[tuple[int, int]]:
        """Each year and month that has a day's folder."""
        with suppress(Refusal):
            return self._folders.months()
        return set()

    def has_events(self, first: date, last: date) -> bool:
        return any(day.events for day in self._folders.read(self._folders.between(first, last)))

    def events_between(self, first: date, last: date) -> list[Event]:
        """Those that have happened, oldest first."""
        folders = self._folders.between(first - LOOK_BACK, last + timedelta(days=1))
        past = past_events(self._folders.read(folders), self.horizon())
        return [event for event in past if first <= self._clock.local(event.time).date() <= last]

    def react(self, event_id: str, fields: Mapping[str, str], day: date | None, *, done: bool | None) -> Event:
        from inner_life.storage.life.changes import react

        return react(self._folders, event_id, fields, day, done)

    def remove_event(self, event_id: str, day: date | None) -> Event:
        from inner_life.storage.life.changes import remove

        return remove(self._folders, event_id, day)

    def write_day(self, day: date, drafts: Sequence[Mapping[str, Any]], summary: str) -> list[str]:
        from inner_life.storage.life.narration import write_day

        return write_day(self._folders, day, drafts, summary)

    def source(self, reaction_labels: Mapping[str, str]) -> "Source":
        from inner_life.storage.life.source import LifeSource

        return LifeSource(self._folders, reaction_labels)

    def owned_files(self) -> OwnedFiles:
        return OwnedFiles(part="life", root=self.root, tops=[self.root], boundary=self._workspace)

    def check(self) -> LifeReport:
        folders, events, problems = self._folders.all(), 0, []
        for day in self._folders.read(folders):
            events += len(day.events)
            problems += [flaw.problem for flaw in day.flaws]
            problems += self._misfiled(day)
        problems += self._folders.copies(folders)
        if problem := self.setting()[1]:
            problems.append(problem)
        names = (name for name in sorted(os.listdir(self.root)) if not date_in_name(name))
        undated = [encodable(name) for name in names if any_case(self.root / name, EVENTS_NAME).exists()]
        return LifeReport(days=len(folders), events=events, undated_folders=undated, problems=problems)

    @made_once
    def _milestones(self) -> "Milestones":
        from inner_life.storage.life.milestones import Milestones

        return Milestones(self._folders, self._memo)

    def _misfiled(self, day: LifeDay) -> Iterator[Problem]:
        for event in day.events:
            actual = self._clock.local(event.time).date()
            if not timedelta(days=-1) <= actual - day.day <= LOOK_BACK:
                number, folder = event.position + 1, f"{actual:%y%m%d}"
                yield Problem("event_misfiled", file=day.name, number=number, id=event.id, folder=folder)
