"""`inner-life backup`."""

from argparse import Namespace

from inner_life.server.archive.inventory import PARTS
from inner_life.server.archive.packing import pack
from inner_life.server.character import Character
from inner_life.server.cli.console import output_path, progress_bar, require_diary, warn
from inner_life.server.settings import load_settings
from inner_life.storage.text import counted


def run(arguments: Namespace) -> None:
    settings = load_settings(vars(arguments))
    require_diary(character := Character(settings))
    target, skipped = output_path(arguments.file, settings), list[str]()
    with progress_bar("Backing up") as progress:
        saved = pack(character, target, skipped, progress)
    for note in skipped:
        warn(note)
    print(
        f"Saved {counted(saved.total(), 'file')} to {target}: {', '.join(f'{part} {saved[part]}' for part in PARTS)}."
    )
    print("It is not encrypted, so keep it as private as the diary.")
