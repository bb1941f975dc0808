"""Reads the Markdown files of one folder again and again, at the cost of a `stat` each."""

from pathlib import Path

from inner_life.storage.files.stamps import StampedCache
from inner_life.storage.files.workspace import Workspace
from inner_life.storage.problems import Problem, Refusal


class MarkdownReader:
    """A file or folder that can't be read is empty, and adds to the caller's `problems`."""

    def __init__(self, boundary: Workspace) -> None:
        self._boundary = boundary
        self._names = StampedCache(boundary.list_names, most=8)
        self._files = StampedCache(boundary.read_markdown, most=128)

    def names(self, folder: Path, problems: list[Problem]) -> list[str]:
        """Return the folder's names, sorted."""
        try:
            return self.names_or_refuse(folder)
        except Refusal as refusal:
            problems.append(refusal.problem)
            return []

    def names_or_refuse(self, folder: Path) -> list[str]:
        return self._names.get(folder) or []

    def text(self, path: Path, problems: list[Problem]) -> str:
        """Return the file's text, trimmed, or "" if there is no such file."""
        try:
            text, problem = self._files.get(path) or ("", None)
        except Refusal as refusal:
            text, problem = "", refusal.problem
        if problem:
            problems.append(problem)
        return text

    def text_once(self, path: str) -> str:
        """Like `text`, for one of many files that won't be asked for again. Nothing is kept, and no problem is told."""
        try:
            text, _ = self._boundary.read_markdown(path)
        except Refusal:
            return ""
        return text
