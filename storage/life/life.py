"""The one way into a life."""

import os
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.files.workspace import OwnedFiles, Workspace, any_case
from inner_life.storage.life.events import Event, LifeDay
from inner_life.storage.life.finding import find_past
from inner_life.storage.life.folders import EVENTS_NAME, LifeFolders
from inner_life.storage.life.milestones import Milestones, most_important
from inner_life.storage.life.source import LifeSource
from inner_life.storage.life.window import LOOK_BACK, Window, empty_window, past_events, read_window
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import encodable


class LifeReport(NamedTuple):
    days: int
    events: int
    undated_folders: list[str]
    problems: list[Problem]


class Life:
    def __init__(self, workspace: Workspace, clock: Clock, *, memo: Path) -> None:
        self._workspace = workspace
        self._clock = clock
        self.folders = LifeFolders(workspace, clock)
        """What the functions of `changes`, `narration` and `history` work on."""
        self._milestones = Milestones(self.folders, memo)
        self.root = self.folders.root

    def exists(self) -> bool:
        return self.folders.exists()

    def horizon(self) -> datetime:
        return self.folders.horizon()

    def window(self, hours: float) -> Window:
        return read_window(self.folders, hours) if self.exists() else empty_window()

    def days(self) -> Iterator[LifeDay]:
        """Yield every day that is written, oldest first, the future included."""
        return self.folders.read(self.folders.all())

    def days_between(self, first: date, last: date) -> Iterator[LifeDay]:
        """Like `days`, for a range."""
        return self.folders.read(self.folders.between(first, last))

    def setting(self) -> tuple[str, Problem | None]:
        """Return `WORLD.md`, and what is wrong with it, if anything."""
        path = any_case(self.root, "WORLD.md")
        try:
            return self._workspace.read_markdown(path) if path.exists() else ("", None)
        except Refusal as refusal:
            return "", refusal.problem

    def milestones(self, window: Window, most: int) -> list[Event]:
        """Return life-changing events of any age, then as many recent important ones as fit. Oldest first."""
        try:
            life_changing = self._milestones.life_changing(most) if self.exists() else []
        except Refusal:  # The window reports a `.life/` that can't be listed.
            return []
        return most_important(life_changing + window.important, most)

    def written_months(self) -> set[tuple[int, int]]:
        """Return each year and month that has a day's folder."""
        try:
            return self.folders.months()
        except Refusal:  # The window reports it.
            return set()

    def has_events(self, first: date, last: date) -> bool:
        """Return whether any of these days has an event, even one that is still to come."""
        return any(day.events for day in self.folders.read(self.folders.between(first, last)))

    def events_between(self, first: date, last: date) -> list[Event]:
        """Return the events of these days that have happened, oldest first."""
        folders = self.folders.between(first - LOOK_BACK, last + timedelta(days=1))
        past = past_events(self.folders.read(folders), self.horizon())
        return [event for event in past if first <= self._clock.local(event.time).date() <= last]

    def find(self, event_id: str) -> Event | None:
        """Return the newest past event or plan with that id."""
        found = find_past(self.folders, event_id)
        return found.event if found else None

    def source(self, reaction_labels: Mapping[str, str]) -> LifeSource:
        return LifeSource(self.folders, reaction_labels)

    def owned_files(self) -> OwnedFiles:
        return OwnedFiles(part="life", root=self.root, tops=[self.root], boundary=self._workspace)

    def check(self) -> LifeReport:
        """Read every day, for `doctor`."""
        folders = self.folders.all()
        events = 0
        problems: list[Problem] = []
        for day in self.folders.read(folders):
            events += len(day.events)
            problems += [flaw.problem for flaw in day.flaws]
            problems += self._misfiled(day)
        problems += self.folders.copies(folders)
        _, setting_problem = self.setting()
        if setting_problem:
            problems.append(setting_problem)
        names = (name for name in sorted(os.listdir(self.root)) if not date_in_name(name))
        undated = [encodable(name) for name in names if any_case(self.root / name, EVENTS_NAME).exists()]
        return LifeReport(days=len(folders), events=events, undated_folders=undated, problems=problems)

    def _misfiled(self, day: LifeDay) -> Iterator[Problem]:
        """Report the events that lie too far from their folder's day for the window to find them."""
        for event in day.events:
            actual = self._clock.local(event.time).date()
            if not timedelta(days=-1) <= actual - day.day <= LOOK_BACK:
                number, folder = event.position + 1, f"{actual:%y%m%d}"
                id = event.id if event.time <= self.horizon() else "…"  # An id may give a future event away.
                yield Problem("event_misfiled", file=day.name, number=number, id=id, folder=folder)
