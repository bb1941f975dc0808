"""What `connect` tells the user about a connection, beyond which files it changed."""

from collections.abc import Iterator

from inner_life.server.hosts.config_file import ConfigChange
from inner_life.server.hosts.entries import Permission
from inner_life.server.hosts.host import GUEST_FLAG, KEYS_THAT_CONNECT_SETS, Host
from inner_life.server.hosts.launch import Command, same_folder
from inner_life.server.hosts.setup import Setup
from inner_life.server.hosts.status import switched_off
from inner_life.server.language import listed, tr
from inner_life.server.settings.keys import KEYS


def connection_notes(host: Host, setup: Setup, changes: list[ConfigChange]) -> Iterator[str]:
    before = [command for change in changes for command in change.file.commands(change.before)]
    after = [command for change in changes for command in change.file.commands(change.after)]
    if before:
        yield from _replaced_character(before[0], after[0])
        if any(change.handmade and change.before != change.after for change in changes):
            yield tr("It had an entry that you made by hand. --remove puts that back.")
        yield from _dropped_flags(before, after)
    yield from _variables(before, after)
    if any(isinstance(entry, Permission) for change in changes for entry in change.file.entries):
        yield tr("This allows inner-life's tools to run without asking you, except those that can destroy something.")
    yield from _where_it_applies(host, setup)
    yield from host.notes(setup)
    yield from host.obstacles(setup)
    yield from switched_off(after)


def _replaced_character(old: Command, new: Command) -> Iterator[str]:
    if old.workspace and not (new.workspace and same_folder(old.workspace, new.workspace)):
        yield tr("This replaces the character in {folder}, whose files are untouched.", folder=old.workspace)
    elif new.workspace and not old.workspace:
        yield tr("Until now, each conversation got the character in its own folder. This one replaces them all.")


def _dropped_flags(before: list[Command], after: list[Command]) -> Iterator[str]:
    flags = [key.flag for key in KEYS if key.name not in KEYS_THAT_CONNECT_SETS]
    host_budgets = {command.value_of("--host-budget") for command in after}
    dropped = []
    for flag in flags:
        old_values = {command.value_of(flag) for command in before} - {None}
        if flag == "--budget":  # One that is the host's own limit still holds.
            old_values -= host_budgets
        if old_values and all(command.value_of(flag) is None for command in after):
            dropped.append(flag)
    if dropped:
        yield tr("The earlier registration passed {flags}. To keep a flag, give it again.", flags=listed(dropped))


def _variables(before: list[Command], after: list[Command]) -> Iterator[str]:
    kept = [name for command in after for name in command.setting_variables]
    earlier = {name: value for command in before for name, value in command.setting_variables.items()}
    if dropped := [f"{name}={value}" for name, value in earlier.items() if name not in kept]:
        yield tr("The variables of that character are left out: {names}.", names=listed(dropped))
    if kept and any(command.is_hook for command in after):
        yield tr("The entry keeps {names}. Only the server gets those, and not the hook.", names=listed(kept))


def _where_it_applies(host: Host, setup: Setup) -> Iterator[str]:
    settings = setup.settings
    if "--workspace" not in setup.flags:
        yield tr("Each conversation gets the character in the folder where it starts. To fix one, pass --workspace.")
        return
    if not settings.named:
        yield tr("The character is the one in {folder}. For another, pass --workspace.", folder=settings.workspace)
    if GUEST_FLAG in setup.flags:
        yield tr(
            "A conversation that starts in a git repository that doesn't hold the character is a guest: it gets no "
            "memory and no diary. To have them there too, add --everywhere."
        )
    elif host.opens_projects and settings.audience == "main":
        yield tr("The memory and the diary follow you everywhere, into every git repository too.")
