"""What the commands share in talking to a person."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.cells import cell_len

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.default_diary import notices_for_owner, settle_diary
from inner_life.server.keeping import trust_folder
from inner_life.server.language import speak, tr
from inner_life.server.roles import may
from inner_life.server.settings import Settings, load_settings
from inner_life.server.settings.repositories import as_started_in
from inner_life.storage.files.workspace import any_case, is_within
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.problems import Refusal
from inner_life.storage.search.documents import Progress


def command_settings(arguments: Namespace, *, must_exist: bool = True) -> Settings:
    """Load the settings for a command, record what running it says of the folder, and speak their language."""
    settings = load_settings(vars(arguments), must_exist=must_exist)
    speak(settings.language)
    if must_exist and not getattr(arguments, "dry_run", False):
        settings = settle_diary(settings)
        if settings.named:
            trust_folder(settings)
    return as_started_in(settings, Path.cwd()) if settings.guest_in_repositories else settings


def command_caller(arguments: Namespace) -> Caller:
    """Open the character for a command. Whoever runs one is the owner, unless the settings name a narrower audience."""
    settings = command_settings(arguments)
    return Caller(Character(settings), "owner" if settings.audience == "main" else settings.audience)


def padded(text: str, width: int) -> str:
    """Pad `text` to `width` columns. On a terminal, a Chinese character takes two."""
    return text + " " * (width - cell_len(text))


@contextmanager
def progress_bar(label: str, *, prints: bool = False) -> Iterator[Progress]:
    """Show a bar while the block runs, if there is a terminal and the work doesn't itself print to it (`prints`)."""
    if not sys.stderr.isatty() or (prints and sys.stdout.isatty()):
        yield lambda done, total: None
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_data(text: str) -> None:
    """Print text as it is. A file or a program gets UTF-8, whatever the console's code page."""
    if sys.stdout.isatty():
        sys.stdout.write(text)
    else:
        sys.stdout.buffer.write(text.encode())


def warn(message: str) -> None:
    print(f"inner-life: {message}", file=sys.stderr)


def require_diary_access(character: Character) -> None:
    """Refuse unless the command may use the diary's folder."""
    character.diary.vet()
    settings = character.settings
    if not may(settings.audience, "see diary"):
        reason = tr(
            "The {audience} audience (from {source}) has no diary. Run this as its owner.",
            audience=settings.audience,
            source=settings.sources["audience"],
        )
        raise Refusal(reason, kind="forbidden")


def require_diary(character: Character) -> None:
    """Like `require_diary_access`, and warn of entries elsewhere, which the command won't reach."""
    require_diary_access(character)
    for notice in notices_for_owner(character.settings):
        warn(notice)


def output_path(name: str, character: Character) -> Path:
    """Return the path of a file that the user wants written. Refuse one among the character's own files."""
    path = Path(os.path.abspath(os.path.expanduser(name)))
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise Refusal(tr("{file} can't be written: name a regular file in a folder that exists.", file=path))
    root = character.workspace.root
    own_places = [any_case(root, section.name) for section in SECTIONS]  # These would become the persona.
    for owned in character.owned_files():
        own_places += owned.tops
    if any(is_within(path, own) and not is_within(root, own) for own in own_places):
        raise Refusal(tr("{file} is among the character's own files. Choose a place outside them.", file=path))
    return path
