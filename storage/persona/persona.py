"""The one way into a persona: where its folder is, and the files that say who the character is."""

import os
from pathlib import Path

from inner_life.storage.files.conflicts import is_copy_of
from inner_life.storage.files.markdown import MarkdownReader
from inner_life.storage.files.workspace import OwnedFiles, Workspace, any_case, is_within, pick_name
from inner_life.storage.persona.heartbeat import is_idle
from inner_life.storage.persona.sections import SECTIONS, Section
from inner_life.storage.problems import Problem

_OWN_SECTIONS = [section for section in SECTIONS if not section.private]


class Persona:
    def __init__(self, workspace: Workspace, folder: Path, *, root_may_serve: bool) -> None:
        # A folder that the owner set outside the workspace is a boundary of its own.
        is_inside = folder.is_relative_to(workspace.root)
        self.boundary = workspace if is_inside else Workspace(folder, workspace.follow_links)
        self.reader = MarkdownReader(self.boundary)
        self._workspace_root = workspace.root
        self._folder = folder
        self._root_may_serve = root_may_serve

    def folder(self) -> Path:
        """Return the persona's folder. The workspace's root stands in for a missing one, if it may and has SOUL.md."""
        return self._workspace_root if self._root_may_serve and self._is_at_root() else self._folder

    def is_overlooked(self) -> bool:
        """Return whether there is a persona at the workspace's root that we may not load."""
        return not self._root_may_serve and self._is_at_root()

    def find(self, name: str, problems: list[Problem]) -> Path | None:
        """Return the file or folder of that name, in any letter case."""
        folder = self.folder()
        found = pick_name(self.reader.names(folder, problems), name)
        return folder / found if found else None

    def read(self, section: Section, problems: list[Problem]) -> str:
        """Return the text of a section that is one file, or "" if it has nothing to say."""
        path, folder = self.find(section.name, problems), self.folder()
        for name in self.reader.names(folder, []):
            if is_copy_of(name, section.name):
                problems.append(
                    Problem("conflict_copy", file=self.boundary.name_of(folder / name), original=section.name)
                )
        text = self.reader.text(path, problems) if path else ""
        if text and section.key == "heartbeat":
            return "" if is_idle(text) else text
        return text

    def owned_files(self) -> OwnedFiles:
        if is_within(self._workspace_root, self.folder()):  # Then the folder holds much that is no persona.
            return self.owned_files_in(*(section.name for section in _OWN_SECTIONS))
        return OwnedFiles(part="persona", root=self.folder(), tops=[self.folder()], boundary=self.boundary)

    def owned_files_in(self, *names: str) -> OwnedFiles:
        """Describe the files of a store that keeps them in the persona's folder, under these names."""
        folder = self.folder()
        return OwnedFiles(
            part="persona", root=folder, tops=[any_case(folder, name) for name in names], boundary=self.boundary
        )

    def check(self) -> list[Problem]:
        problems: list[Problem] = []
        for section in _OWN_SECTIONS:
            self.read(section, problems)
        return problems

    def _is_at_root(self) -> bool:
        return not os.path.exists(self._folder) and os.path.exists(any_case(self._workspace_root, "SOUL.md"))
