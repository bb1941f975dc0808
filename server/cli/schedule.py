"""`inner-life schedule`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, print_data, warn
from inner_life.server.cli.live_flags import (
    SHARED_FLAGS,
    add_shared_flags,
    as_flag,
    model_choice,
    open_character,
    open_notifier,
)
from inner_life.server.hosts.launch import own_command
from inner_life.server.jobs.limits import record_folder
from inner_life.server.jobs.models.headless import HOSTS
from inner_life.server.language import listed, tr
from inner_life.server.scheduling import system_scheduler
from inner_life.server.scheduling.entry import ScheduleEntry
from inner_life.server.scheduling.saved import LOG_FILE, SAVED_FILE, SavedRun, save_run, variables_to_save
from inner_life.server.settings.keys import KEYS
from inner_life.storage.state.runs import runs_folder

# A flag that looks like this may hold a secret, and so stays out of the entry.
_MAY_HOLD_A_SECRET = re.compile(r"key|token|secret|passw|bearer|\bsk-|[=?@\n]|[A-Za-z0-9]{20}", re.IGNORECASE)


def add_arguments(parser: ArgumentParser) -> None:
    add_shared_flags(parser)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--print", action="store_true", dest="dry_run", help=tr("show the entry, and change nothing"))
    instead.add_argument("--remove", action="store_true", help=tr("take this character's entry out"))


def run(arguments: Namespace) -> None:
    if arguments.remove:
        _remove(arguments)
        return
    character = open_character(arguments)
    settings, folder = character.settings, record_folder(character)
    # A fault in the flags must show now, and not each hour in a log.
    model_choice(arguments).open(settings.environment, folder)
    open_notifier(arguments, settings)

    scheduler = system_scheduler()
    saved = _what_to_save(arguments, character)
    command = [*_launcher(), "live", *_public_flags(arguments, character, saved), "--saved", str(folder / SAVED_FILE)]
    # The folder's name is a digest, which spreads several characters over the hour.
    entry = ScheduleEntry(_entry_name(folder.name), command, minute=int(folder.name, 16) % 60, log=folder / LOG_FILE)
    text = scheduler.render(entry)
    names = listed([*sorted(saved.variables), *map(as_flag, saved.flags)])
    if arguments.dry_run:
        print_data(text)
        warn(tr("Without --print, {file} would hold: {names}.", file=folder / SAVED_FILE, names=names))
        return

    save_run(folder / SAVED_FILE, saved)
    scheduler.install(entry)
    print(
        tr("{scheduler} now runs it at minute {minute} of each hour.", scheduler=scheduler.title, minute=entry.minute)
    )
    print(tr("Saved for it, in the private file {file}: {names}.", file=folder / SAVED_FILE, names=names))
    print(tr("Next: after its first run, `inner-life doctor` says how that went."))


def _remove(arguments: Namespace) -> None:
    settings = command_settings(arguments, must_exist=False)  # The character may have been deleted.
    folder = runs_folder(settings.state_folder, settings.workspace)
    scheduler = system_scheduler()
    was_there = scheduler.remove(_entry_name(folder.name))
    (folder / SAVED_FILE).unlink(missing_ok=True)
    if was_there:
        print(tr("{scheduler} no longer runs this character.", scheduler=scheduler.title))
    else:
        print(tr("{scheduler} has no entry for {folder}.", scheduler=scheduler.title, folder=settings.workspace))


def _launcher() -> list[str]:
    """Return the words that start us. On Windows, `inner-life.exe` would open a console window every hour."""
    if sys.platform == "win32":
        return [str(Path(sys.executable).with_name("pythonw.exe")), "-P", "-m", "inner_life.server.cli.windowless"]
    return [own_command()]


def _entry_name(digest: str) -> str:
    return f"inner-life-{digest}"


def _what_to_save(arguments: Namespace, character: Character) -> SavedRun:
    host = None if arguments.model_url else HOSTS.get((arguments.model or "").strip().lower())
    variables = variables_to_save(character.settings.environment, host.login_variables if host else ())
    flags = {"notify": arguments.notify} if arguments.notify else {}
    for name in ("model_url", "model_command"):
        value = getattr(arguments, name)
        if value and _MAY_HOLD_A_SECRET.search(value):
            flags[name] = value
    return SavedRun(os.getcwd(), variables, flags)


def _public_flags(arguments: Namespace, character: Character, saved: SavedRun) -> list[str]:
    """Return the flags that were given and hold no secret, with paths made absolute."""
    given = {name: getattr(arguments, name, None) for name in (*(key.name for key in KEYS), *SHARED_FLAGS)}
    given["workspace"] = character.settings.workspace
    if arguments.dir:
        given["dir"] = character.settings.dir
    if arguments.model_key_file:
        given["model_key_file"] = os.path.abspath(os.path.expanduser(arguments.model_key_file))
    words = []
    for name, value in given.items():
        if value is not None and name not in saved.flags:
            words += [as_flag(name), str(value)]
    return [*words, "--imported"] if arguments.imported else words
