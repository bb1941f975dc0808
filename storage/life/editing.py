"""Opening and saving an `events.json` that is to be changed. The caller holds the life's lock."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from inner_life.storage.files.durable import make_folder, replace_file
from inner_life.storage.files.workspace import MIB
from inner_life.storage.life.events import MAX_FILE_BYTES, key_in, parse_document
from inner_life.storage.life.folders import LifeFolders
from inner_life.storage.problems import Problem, Refusal


def open_document(life: LifeFolders, path: Path) -> tuple[str, dict[str, Any] | list[Any]]:
    try:
        return parse_document(life.workspace.read_bytes(path, MAX_FILE_BYTES), life.workspace.name_of(path))
    except Refusal as refusal:
        raise Refusal(Problem("left_unchanged", because=refusal.problem), kind="broken") from None


def events_route(document: dict[str, Any] | list[Any]) -> list[str | int]:
    return [] if isinstance(document, list) else [key_in(document, "events")]


def as_object(bare_list: str) -> str:
    """A file that is only a list of events has no place for anything else."""
    return f'{{"events": {bare_list.removeprefix(chr(0xFEFF)).strip()}}}\n'


def save(life: LifeFolders, path: Path, text: str) -> None:
    data = text.encode()
    if len(data) > MAX_FILE_BYTES:
        raise Refusal(Problem("would_be_too_large", file=life.workspace.name_of(path), mib=MAX_FILE_BYTES // MIB))
    life.workspace.require(path)
    make_folder(path.parent)
    replace_file(path, data)
    with suppress(OSError):
        os.utime(life.root)  # Tells every server's `recall` to look for the change.
