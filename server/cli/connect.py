"""`inner-life connect`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.chat_apps.known import APPS
from inner_life.server.cli.connect_app import connect_app, disconnect_app, list_apps
from inner_life.server.cli.console import padded
from inner_life.server.default_diary import notices_for_owner, settle_diary
from inner_life.server.hosts.config_file import ConfigChange, ConfigFile, carry_out, plan, with_us
from inner_life.server.hosts.host import Host
from inner_life.server.hosts.known import HOSTS, NAMES
from inner_life.server.hosts.notes import connection_notes
from inner_life.server.hosts.setup import OfferedTool, Setup
from inner_life.server.hosts.status import is_installed, registered_commands
from inner_life.server.keeping import trust_folder
from inner_life.server.language import listed, run_on, speak, tr
from inner_life.server.settings import Settings, load_settings
from inner_life.server.settings.keys import TOOLSETS
from inner_life.storage.problems import Refusal
from inner_life.storage.state.connections import Connections, HookRuns

_NAMES = (*NAMES, *APPS)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "host",
        nargs="?",
        type=str.lower,
        choices=_NAMES,
        metavar="HOST",
        help=tr("{hosts}. With none, shows which are installed and connected", hosts=", ".join(_NAMES)),
    )
    parser.add_argument("--print", action="store_true", help=tr("show the change, and make none"))
    parser.add_argument("--remove", action="store_true", help=tr("undo"))
    parser.add_argument(
        "--everywhere", action="store_true", help=tr("give the memory and the diary in other git repositories too")
    )
    parser.add_argument("--path", metavar="DIR", help=tr("a chat app's own folder"))
    parser.add_argument("--characters", metavar="DIR", help=tr("where to keep the characters that SillyTavern makes"))


def run(arguments: Namespace) -> None:
    _require_fitting_flags(arguments)
    if arguments.host in APPS and arguments.remove:
        disconnect_app(APPS[arguments.host], arguments)
    elif arguments.host in APPS:
        connect_app(APPS[arguments.host], arguments)
    elif arguments.remove:
        if not arguments.host:
            raise Refusal(tr("Name the host to leave: {hosts}.", hosts=listed(_NAMES)))
        # Leaving must work even when the character's folder has gone, or its settings are broken.
        settings = load_settings(vars(arguments), must_exist=False, file_text=b"")
        _disconnect(HOSTS[arguments.host], settings, dry_run=arguments.print)
    elif arguments.host:
        settings = load_settings(vars(arguments))
        speak(settings.language)
        _connect(HOSTS[arguments.host], settings, everywhere=arguments.everywhere, dry_run=arguments.print)
    else:
        _list_hosts(load_settings(vars(arguments)))


def _require_fitting_flags(arguments: Namespace) -> None:
    if arguments.host in APPS and arguments.everywhere:
        raise Refusal(tr("--everywhere is not for a chat app."))
    if arguments.host not in APPS and (arguments.path or arguments.characters):
        raise Refusal(tr("--path and --characters are only for a chat app: {apps}.", apps=listed(APPS)))


def _list_tools() -> list[OfferedTool]:
    from inner_life.server.mcp.tools import offered  # Slow to load, and few hosts ask.

    return [OfferedTool(name, tool.destructive) for name, tool in offered(TOOLSETS, "main").items()]


def _list_hosts(settings: Settings) -> None:
    for host in HOSTS.values():
        try:
            setup = host.setup(settings)
            installed = tr("installed") if is_installed(host, setup) else tr("not found")
            connection = _describe_connection(host.files(setup))
        except Refusal:
            installed = tr("installed")
            connection = tr("its config cannot be read")
        print(f"  {host.name:<16}{padded(installed, 11)} {connection}")
    list_apps(settings)
    print(tr("Next: inner-life connect HOST --workspace DIR"))


def _describe_connection(files: list[ConfigFile]) -> str:
    if not files:
        return tr("see its own list of servers")
    commands = registered_commands(files)
    if not commands:
        return tr("not connected")
    if commands[0].workspace:
        return tr("connected to {folder}", folder=commands[0].workspace)
    return tr("connected to the folder where each conversation starts")


def _plan(host: Host, setup: Setup, *, remove: bool) -> list[ConfigChange]:
    """Plan every file before writing any, so that one which can't be edited leaves them all alone."""
    connections = Connections(setup.settings.state_folder)
    return [plan(file, connections.replaced_in(file.path), remove=remove) for file in host.files(setup)]


def _connect(host: Host, settings: Settings, *, everywhere: bool, dry_run: bool) -> None:
    setup = host.with_flags(host.setup(settings, _list_tools), everywhere=everywhere)
    changes = _plan(host, setup, remove=False)
    if dry_run:
        for change in changes:  # Our part alone: the rest may hold the user's keys.
            print(tr("For {file}:", file=change.file.path), with_us(change.file, None), sep="\n")
    else:
        _write_connection(setup, changes)
        if Character(settings).exists():  # An empty folder may later hold a stranger's checkout.
            trust_folder(settings)
        settings = settle_diary(settings, is_connecting=True)
    for note in (*connection_notes(host, setup, changes), *notices_for_owner(settings)):
        print(note)
    if dry_run and changes:
        print(tr("Next: nothing was changed. Run this without --print to apply it."))
    else:
        print(tr("Next: {step}", step=tr(host.next_step, workspace=settings.workspace)))


def _write_connection(setup: Setup, changes: list[ConfigChange]) -> None:
    for change in changes:
        path = change.file.path
        if change.before == change.after:
            print(tr("{file} needs no change.", file=path))
        else:
            carry_out(change, remove=False)
            print(run_on(tr("Added inner-life to {file}.", file=path), _backup_note(change)))
        Connections(setup.settings.state_folder).record(path, change.handmade)
    if any(change.file.commands(change.before) != change.file.commands(change.after) for change in changes):
        _forget_hook_runs(setup, changes)


def _disconnect(host: Host, settings: Settings, *, dry_run: bool) -> None:
    setup = host.setup(settings, _list_tools)
    changes = _plan(host, setup, remove=True)
    if not changes:
        print(tr("Next: delete inner-life in the settings of {host}, which we can't reach.", host=host.title))
        return
    for change in changes:
        path = change.file.path
        if change.before == change.after and change.handmade:
            print(tr("{file} has only an entry that you made by hand, so it stays.", file=path))
        elif change.before == change.after:
            print(tr("{file} has no entry of ours.", file=path))
        elif dry_run:
            print(tr("Would take inner-life out of {file}.", file=path))
        else:
            _take_out(setup, change)
    if dry_run:
        print(tr("Next: nothing was changed. Run this without --print to apply it."))
        return
    for change in changes:
        Connections(settings.state_folder).forget(change.file.path)
    _forget_hook_runs(setup, changes)
    print(tr("Next: restart the host. The character's files are untouched."))


def _take_out(setup: Setup, change: ConfigChange) -> None:
    carry_out(change, remove=True)
    print(run_on(tr("Took inner-life out of {file}.", file=change.file.path), _backup_note(change)))
    if change.handmade:
        print(tr("Put back what you had there by hand."))
    if change.after is None:
        _remove_empty_folders(change.file.path, within=setup.folder)


def _remove_empty_folders(file: Path, within: Path) -> None:
    """Remove the folders that held only this file, or the host would still seem to be installed."""
    for folder in file.parents:
        if not folder.is_relative_to(within):
            return
        try:
            folder.rmdir()
        except OSError:  # It holds something else.
            return


def _forget_hook_runs(setup: Setup, changes: list[ConfigChange]) -> None:
    """Forget that the hook ran, since that says nothing of a new command."""
    is_per_workspace = not any(change.file.path.is_relative_to(setup.folder) for change in changes)
    runs = HookRuns(setup.settings.state_folder, setup.name)
    runs.forget(setup.settings.workspace if is_per_workspace else None)


def _backup_note(change: ConfigChange) -> str:
    backup = change.file.backup
    return tr("Its backup is {name}.", name=backup.name) if backup.exists() else ""
