"""Files in `memory/` that are as private as the conversations: only their owner can read them, and git ignores them."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, append_text, locked, make_folder
from inner_life.storage.files.rewriting import remove_if_unchanged, replace_if_unchanged, retry_if_changed
from inner_life.storage.files.workspace import MIB, any_case, names_in, pick_name
from inner_life.storage.memory.files import is_markdown, is_ours_within
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import decode

_LARGEST_FILE = 64 * MIB


class PrivateFiles:
    """A file is named by its place within `memory/`, such as `gists/2026-10.md`."""

    def __init__(self, persona: Persona) -> None:
        self._persona = persona
        self._boundary = persona.boundary

    def path(self, name: str) -> Path:
        path = any_case(self._persona.folder(), DAILY.name)
        for step in name.split("/"):
            if not os.path.lexists(path / step):  # `memory/` may hold thousands of names, and the reader lists it once.
                step = pick_name(self._persona.reader.names(path, []), step) or step
            path = path / step
        return path

    def markdown_in(self, folder: str) -> list[str]:
        """Return the names of our Markdown files in a folder, in order."""
        path = self.path(folder)
        self._boundary.require(path)
        names = (f"{folder}/{name}" for name in names_in(path))
        return sorted(name for name in names if is_markdown(name) and is_ours_within(name, folder))

    def read(self, name: str) -> str:
        """Return a file's text, or "" if there is no such file."""
        return decode(self._bytes(self.path(name)) or b"")[0]

    def rewrite(self, name: str, change: Callable[[str], str]) -> None:
        """Replace a file's text with what `change` makes of it. A file that is left with no text is deleted."""

        def attempt() -> None:
            before = self._bytes(path)
            old, is_intact = decode(before or b"")
            new = change(old)
            shown = self._boundary.name_of(path)
            if new == old:
                return
            if not is_intact:
                raise Refusal(Problem("not_utf8", file=shown), kind="broken")
            if new:
                self._prepare(name)
                replace_if_unchanged(path, before, new.encode(), name=shown, mode=PRIVATE_FILE)
            elif before is not None:
                remove_if_unchanged(path, before, name=shown)

        with self.locked():
            path = self.path(name)
            retry_if_changed(attempt)

    def write(self, name: str, text: str) -> None:
        self.rewrite(name, lambda _: text)

    def append(self, name: str, text: str) -> None:
        with self.locked():
            self._prepare(name)
            append_text(self.path(name), text.encode(), mode=PRIVATE_FILE)

    def keep_from_git(self, name: str) -> None:
        """Have git ignore one file that another store is about to write, and none of its neighbours."""
        with self.locked():
            path = self.path(name)
            self._add_rule(path, f"/{path.name}")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude the other writers of memory."""
        if self._persona.is_overlooked():
            raise Refusal(Problem("would_hide_persona"), kind="broken")
        self._boundary.require(self._persona.folder())
        with locked(self._persona.folder()):
            yield

    def _bytes(self, path: Path) -> bytes | None:
        return self._boundary.read_bytes(path, _LARGEST_FILE) if os.path.lexists(path) else None

    def _prepare(self, name: str) -> None:
        """Make the file's folder, and have git ignore the file before it holds anything."""
        path = self.path(name)
        self._add_rule(path, "*" if "/" in name else f"/{path.name}")

    def _add_rule(self, path: Path, rule: str) -> None:
        self._boundary.require(path)
        make_folder(path.parent, PRIVATE_FOLDER)
        rules = path.with_name(".gitignore")
        self._boundary.require(rules)
        old = decode(self._bytes(rules) or b"")[0]
        if rule not in old.split("\n"):
            gap = "\n" if old and not old.endswith("\n") else ""
            append_text(rules, f"{gap}{rule}\n".encode(), mode=PRIVATE_FILE)
