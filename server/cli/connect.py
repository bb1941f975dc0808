"""`inner-life connect`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress

from inner_life.server.cli.console import padded
from inner_life.server.hosts.config_file import Change, carry_out, commands_in, plan, with_us
from inner_life.server.hosts.default_diary import forget_use, note_use, sharing_warnings
from inner_life.server.hosts.entries import Permission
from inner_life.server.hosts.handmade import handmade_in
from inner_life.server.hosts.known import NAMES
from inner_life.server.hosts.launch import Command, same_folder
from inner_life.server.hosts.setup import Setup
from inner_life.server.hosts.status import is_installed, registered_commands, switched_off
from inner_life.server.language import listed, run_on, speak, tr
from inner_life.server.settings import Settings, load_settings
from inner_life.server.settings.keys import KEYS, TOOLSETS
from inner_life.storage.problems import Refusal
from inner_life.storage.state import connections


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "host",
        nargs="?",
        type=str.lower,
        choices=NAMES,
        metavar="HOST",
        help=tr("{hosts}. With none, shows which are installed and connected", hosts=", ".join(NAMES)),
    )
    parser.add_argument("--print", action="store_true", help=tr("show the change, and make none"))
    parser.add_argument("--remove", action="store_true", help=tr("undo"))


def run(arguments: Namespace) -> None:
    if arguments.remove and not arguments.host:
        raise Refusal(tr("Name the host to leave: {hosts}.", hosts=listed(NAMES)))
    # Leaving must work even when the character's folder has gone, or its settings are broken.
    settings = load_settings(
        vars(arguments), must_exist=not arguments.remove, file_text=b"" if arguments.remove else None
    )
    if arguments.host and not arguments.remove:
        speak(settings.language)
    if not arguments.host:
        _list_hosts(settings)
        return
    setup = Setup(arguments.host, settings, harmless_tools=_harmless_tools)
    if not arguments.remove:
        setup.pass_on_settings()
    files = setup.host.files(setup)
    handmade = handmade_in(files)
    changes = [plan(file, handmade[file.path], remove=arguments.remove) for file in files]
    if arguments.remove:
        _disconnect(setup, changes, dry_run=arguments.print)
    else:
        _connect(setup, changes, dry_run=arguments.print)


def _harmless_tools() -> list[str]:
    from inner_life.server.mcp.tools import offered  # Slow to load, and few hosts ask.

    return [name for name, tool in offered(TOOLSETS, "main").items() if not tool.destructive]


def _list_hosts(settings: Settings) -> None:
    for name in NAMES:
        setup = Setup(name, settings)
        try:
            installed = tr("installed") if is_installed(setup) else tr("not found")
            print(f"  {name:<16}{padded(installed, 11)} {_connection(setup)}")
        except Refusal:
            print(f"  {name:<16}{padded(tr('installed'), 11)} {tr('its config cannot be read')}")
    print(tr("Next: inner-life connect HOST --workspace DIR"))


def _connection(setup: Setup) -> str:
    if not setup.host.files(setup):
        return tr("see its own list of servers")
    if not (commands := [command for found in registered_commands(setup).values() for command in found]):
        return tr("not connected")
    if commands[0].workspace:
        return tr("connected to {folder}", folder=commands[0].workspace)
    return tr("connected to the folder where each conversation starts")


def _connect(setup: Setup, changes: list[Change], *, dry_run: bool) -> None:
    for change in changes:
        path = change.file.path
        if dry_run:  # Our part alone: the rest may hold the user's keys.
            print(tr("For {file}:", file=path), with_us(change.file, None), sep="\n")
            continue
        if change.before == change.after:
            print(tr("{file} needs no change.", file=path))
        else:
            carry_out(change, remove=False)
            print(run_on(tr("Added inner-life to {file}.", file=path), _backup_note(change)))
        connections.keep_record(path, connections.Record(is_connected=True, replaced=change.handmade))
    before = [command for change in changes for command in commands_in(change.file, change.before)]
    after = [command for change in changes for command in commands_in(change.file, change.after)]
    if not dry_run:
        note_use(setup.settings)
        if before != after:
            _forget_hook_runs(setup)
    for note in (
        *_what_is_replaced(changes, before, after),
        *_variables(before, after),
        *_notes(setup, changes),
        *switched_off(after),
    ):
        print(note)
    if dry_run and changes:
        print(tr("Next: nothing was changed. Run this without --print to apply it."))
    else:
        print(tr("Next: {step}", step=tr(setup.host.next_step, workspace=setup.settings.workspace)))


def _what_is_replaced(changes: list[Change], before: list[Command], after: list[Command]) -> Iterator[str]:
    if not before:
        return
    old, new = before[0].workspace, after[0].workspace
    if old and not (new and same_folder(old, new)):
        yield tr("This replaces the character in {folder}, whose files are untouched.", folder=old)
    elif new and not old:
        yield tr("Until now, each conversation got the character in its own folder. This one replaces them all.")
    if any(change.handmade and change.before != change.after for change in changes):
        yield tr("It had an entry that you made by hand. --remove puts that back.")

    def passes(commands: list[Command], flag: str) -> set[bool]:
        return {command.is_hook for command in commands if command.value_of(flag) is not None}

    if dropped := [key.flag for key in KEYS if passes(before, key.flag) - passes(after, key.flag)]:
        yield tr("The earlier registration passed {flags}. To keep a flag, give it again.", flags=listed(dropped))


def _variables(before: list[Command], after: list[Command]) -> Iterator[str]:
    kept = [name for command in after for name in command.setting_variables]
    earlier = (variable for command in before for variable in command.setting_variables.items())
    if dropped := [f"{name}={value}" for name, value in earlier if name not in kept]:
        yield tr("The variables of that character are left out: {names}.", names=listed(dropped))
    if kept and any(command.is_hook for command in after):
        yield tr("The entry keeps {names}. Only the server gets those, and not the hook.", names=listed(kept))


def _notes(setup: Setup, changes: list[Change]) -> Iterator[str]:
    host, settings = setup.host, setup.settings
    if any(isinstance(entry, Permission) for change in changes for entry in change.file.entries):
        yield tr("This allows inner-life's tools to run without asking you, except those that can destroy something.")
    if not settings.named and host.pins_folder:
        yield tr("The character is the one in {folder}. For another, pass --workspace.", folder=settings.workspace)
    elif not settings.named:
        yield tr("Each conversation gets the character in the folder where it starts. To fix one, pass --workspace.")
    yield from sharing_warnings(settings)
    yield from host.notes(setup)
    yield from host.obstacles(setup)


def _disconnect(setup: Setup, changes: list[Change], *, dry_run: bool) -> None:
    if not dry_run:
        forget_use(setup.settings)
    if not changes:
        print(tr("Next: delete inner-life in the settings of {host}, which we can't reach.", host=setup.host.title))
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
            carry_out(change, remove=True)
            print(run_on(tr("Took inner-life out of {file}.", file=path), _backup_note(change)))
            if change.handmade:
                print(tr("Put back what you had there by hand."))
    if dry_run:
        print(tr("Next: nothing was changed. Run this without --print to apply it."))
        return
    for change in changes:
        # A backup that stays would otherwise be taken for a sign that we are still connected.
        record = connections.Record(is_connected=False, replaced={}) if change.file.backup.exists() else None
        connections.keep_record(change.file.path, record)
        if change.before is not None and change.after is None:
            _remove_empty_folders(setup, change)
    _forget_hook_runs(setup)
    print(tr("Next: restart the host. The character's files are untouched."))


def _remove_empty_folders(setup: Setup, change: Change) -> None:
    """Or the host would still seem to be installed."""
    for folder in change.file.path.parents:
        if folder.is_relative_to(setup.folder):
            with suppress(OSError):
                folder.rmdir()


def _forget_hook_runs(setup: Setup) -> None:
    """That an earlier command ran says nothing of this one."""
    is_per_workspace = not any(file.path.is_relative_to(setup.folder) for file in setup.host.files(setup))
    connections.forget_hook_runs(setup.name, setup.settings.workspace if is_per_workspace else None)


def _backup_note(change: Change) -> str:
    backup = change.file.backup
    return tr("Its backup is {name}.", name=backup.name) if backup.exists() else ""
