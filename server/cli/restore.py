"""`inner-life restore`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from inner_life.server.backup.checking import open_backup
from inner_life.server.backup.unpacking import settle_destination, unpack
from inner_life.server.cli.console import progress_bar
from inner_life.server.default_diary import notices_for_owner, settle_diary
from inner_life.server.hosts.launch import shell_line
from inner_life.server.keeping import trust_folder
from inner_life.server.language import tr, tr_count
from inner_life.server.settings import load_settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")


def run(arguments: Namespace) -> None:
    backup = open_backup(Path(arguments.file).expanduser())
    with backup.archive, progress_bar(tr("Restoring")) as progress:
        settings = settle_destination(backup, vars(arguments))
        written = unpack(backup, settings, progress)
    if written:
        print(tr_count("Restored {count} file.", "Restored {count} files.", written))
    else:
        print(tr("Everything in the backup is already there."))
    trust_folder(settings)
    for notice in notices_for_owner(settle_diary(settings)):
        print(notice)
    without_flags = load_settings({"workspace": str(settings.workspace)}, environment=settings.environment)
    for name in ("dir", "persona_subdir"):
        if getattr(without_flags, name) != getattr(settings, name):
            print(
                tr(
                    "The settings name another folder: set `{name}` in inner-life.toml, or keep passing its flag.",
                    name=name,
                )
            )
    print(tr("Next: inner-life doctor --workspace {folder}", folder=shell_line([str(settings.workspace)])))
