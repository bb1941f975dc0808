"""A text file that a person edits in a form. Its BOM and line ends stay as they are."""

import codecs
import os
from collections.abc import Callable
from pathlib import Path

from inner_life.storage.files.durable import locked, make_folder
from inner_life.storage.files.rewriting import replace_if_unchanged, retry_if_changed
from inner_life.storage.files.workspace import MAX_TEXT_FILE, MIB, Workspace
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import decode


def read_text(boundary: Workspace, path: Path) -> str:
    """Return the file's text, or "" if there is no such file. Refuses one that saving would garble."""
    return _decoded(boundary, path, _bytes_of(boundary, path) or b"")


def rewrite_text(boundary: Workspace, path: Path, change: Callable[[str], str], *, lock_folder: Path) -> None:
    """Replace the file's text with what `change` makes of it."""
    name = boundary.name_of(path)

    def attempt() -> None:
        before = _bytes_of(boundary, path)
        old = before or b""
        text = change(_decoded(boundary, path, old))
        if b"\r\n" in old:
            text = text.replace("\n", "\r\n")
        after = text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8")
        if len(after) > MAX_TEXT_FILE:
            raise Refusal(Problem("would_be_too_large", file=name, mib=MAX_TEXT_FILE // MIB))
        if after != old:
            make_folder(path.parent)
            replace_if_unchanged(path, before, after, name=name)

    boundary.require(path)
    with locked(lock_folder):
        retry_if_changed(attempt)


def _bytes_of(boundary: Workspace, path: Path) -> bytes | None:
    return boundary.read_bytes(path, MAX_TEXT_FILE) if os.path.lexists(path) else None


def _decoded(boundary: Workspace, path: Path, data: bytes) -> str:
    text, is_intact = decode(data)
    if not is_intact or "\0" in text:  # UTF-16 with no BOM would decode.
        raise Refusal(Problem("cannot_add_to_encoding", file=boundary.name_of(path)), kind="broken")
    return text
