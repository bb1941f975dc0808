"""What the commands share in talking to a person."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.settings import FILE_NAME, Settings
from inner_life.storage.errors import Refusal
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.search.documents import Progress
from inner_life.storage.workspace import any_case, is_within


@contextmanager
def progress_bar(label: str, *, prints: bool = False) -> Iterator[Progress]:
    """On a terminal only, unless the work `prints` to it too. Gone when the work is done."""
    if not sys.stderr.isatty() or (prints and sys.stdout.isatty()):
        yield lambda done, total: None
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_data(text: str) -> None:
    """UTF-8 for a file or a program, whatever the console's code page."""
    if sys.stdout.isatty():
        sys.stdout.write(text)
    else:
        sys.stdout.buffer.write(text.encode())


def warn(message: str) -> None:
    print(f"inner-life: {message}", file=sys.stderr)


def require_diary(character: Character) -> None:
    character.vet_diary()
    if (settings := character.settings).shared:
        raise Refusal(f"The shared audience (from {settings.sources['audience']}) has no diary. Run this as its owner.")


def output_path(name: str, settings: Settings) -> Path:
    path = Path(os.path.abspath(os.path.expanduser(name)))
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise Refusal(f"{path} can't be written: name a regular file in a folder that exists.")
    names = (FILE_NAME, ".life", *(section.name for section in SECTIONS))
    for own in (settings.dir, settings.persona_folder, *(any_case(settings.workspace, name) for name in names)):
        if is_within(path, own) and not is_within(settings.workspace, own):
            raise Refusal(f"{path} is among the character's own files. Choose a place outside them.")
    return path
