"""`inner-life backup`."""

from argparse import ArgumentParser, Namespace

from inner_life.server.backup.format import PARTS
from inner_life.server.backup.packing import pack
from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, output_path, progress_bar, require_diary, warn
from inner_life.server.language import listed, phrase, tr, tr_count
from inner_life.server.language.problems import sentences
from inner_life.storage.problems import Problem

_PART_NAMES = {
    "diary": phrase("diary"),
    "life": phrase("life"),
    "persona": phrase("persona"),
    "settings": phrase("settings"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")


def run(arguments: Namespace) -> None:
    character = Character(command_settings(arguments))
    require_diary(character)
    target = output_path(arguments.file, character)
    skipped: list[Problem | str] = []
    with progress_bar(tr("Backing up")) as progress:
        saved = pack(character, target, skipped, progress)
    for note in sentences(skipped):
        warn(note)
    parts = listed(f"{tr(_PART_NAMES[part])} {saved[part]}" for part in PARTS)
    print(
        tr_count(
            "Saved {count} file to {file}: {parts}.",
            "Saved {count} files to {file}: {parts}.",
            saved.total(),
            file=target,
            parts=parts,
        )
    )
    print(tr("It is not encrypted, so keep it as private as the diary."))
