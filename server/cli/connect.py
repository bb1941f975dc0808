"""`inner-life connect`."""

import difflib
from argparse import Namespace

from inner_life.server.hosts.config_file import Change, carry_out, plan
from inner_life.server.hosts.registry import HOSTS, files_of
from inner_life.server.settings import load_settings


def run(arguments: Namespace) -> None:
    host, remove = HOSTS[arguments.host], arguments.remove
    # Leaving must work even when the character's folder has gone, or its settings are broken.
    settings = load_settings(vars(arguments), must_exist=not remove, file_text=b"" if remove else None)
    changes = [plan(file, remove=remove) for file in files_of(host, settings)]
    for change in changes:
        if change.before == change.after:
            print(f"{change.file.path} needs no change.")
        elif arguments.print:
            _show(change)
        else:
            carry_out(change, remove=remove)
            kept = f" (backup: {change.file.backup.name})" if change.file.backup.exists() else ""
            print(f"{'Took inner-life out of' if remove else 'Added inner-life to'} {change.file.path}{kept}.")
    if arguments.print:
        print("Next: nothing was changed. Run this without --print to apply it.")
    elif remove:
        print("Next: restart the host. The character's files are untouched.")
    else:
        if host.has_no_folder and not settings.named:
            print(f"The character is the one in {settings.workspace}. For another, pass --workspace.")
        where = "" if settings.named else " in your character's folder"
        print("Next:", host.next_step.format(where=where, workspace=settings.workspace))


def _show(change: Change) -> None:
    """Only the lines that change: the others may hold the user's keys."""
    lines = list(difflib.ndiff((change.before or "").splitlines(), (change.after or "").splitlines()))
    print(f"In {change.file.path}:")
    print("\n".join(line for line in lines if line[0] in "+-") if change.before else change.after, end="\n\n")
