"""What the commands share in talking to a person."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from inner_life.server.settings import Settings
from inner_life.storage.errors import Refusal
from inner_life.storage.search.documents import Progress


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """On a terminal only, and gone when the work is done."""
    if not sys.stderr.isatty():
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


def require_main_audience(settings: Settings) -> None:
    if settings.audience == "shared":
        raise Refusal(f"The shared audience (from {settings.sources['audience']}) has no diary. Run this as its owner.")
