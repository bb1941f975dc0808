"""`inner-life restore`."""

from argparse import Namespace
from pathlib import Path

from inner_life.server.archive.checking import open_backup
from inner_life.server.archive.unpacking import settle_destination, unpack
from inner_life.server.cli.console import progress_bar
from inner_life.server.hosts.launch import shell_line
from inner_life.server.settings import load_settings
from inner_life.storage.text import counted


def run(arguments: Namespace) -> None:
    backup = open_backup(Path(arguments.file).expanduser())
    with backup.archive, progress_bar("Restoring") as progress:
        settings = settle_destination(backup, vars(arguments))
        written = unpack(backup, settings, progress)
    print(f"Restored {counted(written, 'file')}." if written else "Everything in the backup is already there.")
    without_flags = load_settings({"workspace": str(settings.workspace)})
    for name in ("dir", "persona_subdir"):
        if getattr(without_flags, name) != getattr(settings, name):
            print(f"The settings name another folder: set `{name}` in inner-life.toml, or keep passing its flag.")
    print(f"Next: inner-life doctor --workspace {shell_line([str(settings.workspace)])}")
