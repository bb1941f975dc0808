"""Whether a host is installed, and what its config says to run."""

import os
from collections.abc import Iterator

from inner_life.server.hosts.config_file import ConfigFile, read, refusing_if_unreadable, with_us
from inner_life.server.hosts.host import Host
from inner_life.server.hosts.launch import NAME, Command, program_in
from inner_life.server.hosts.setup import Setup
from inner_life.server.language import tr


def is_installed(host: Host, setup: Setup) -> bool:
    """Say whether its program is on the PATH, or it has a folder that `connect` didn't make."""
    if host.program and program_in(os.get_exec_path(setup.settings.environment), host.program):
        return True
    if not setup.folder.is_dir():
        return False
    files = host.files(setup)
    names = set(os.listdir(setup.folder))
    if names == {NAME}:  # In DSH's folder, that is the default diary.
        return False
    if names - _names_of_ours(files, setup):
        return True
    return not registered_commands(files)


def _names_of_ours(files: list[ConfigFile], setup: Setup) -> set[str]:
    """Return the names in the host's folder that we may have made."""
    names = {NAME}
    for file in files:
        for path in (file.path, file.backup):
            if path.is_relative_to(setup.folder):
                names.add(path.relative_to(setup.folder).parts[0])
    return names


def registered_commands(files: list[ConfigFile]) -> list[Command]:
    """Return the commands that stand in the place of our entries. Refuse if a file can't be read."""
    commands = []
    for file in files:
        with refusing_if_unreadable(file, to_edit=False):
            commands += file.commands(read(file.path))
    return commands


def count_expected_hooks(files: list[ConfigFile]) -> int:
    """Return how many hooks `connect` would register."""
    return sum(command.is_hook for file in files for command in file.commands(with_us(file, None)))


def switched_off(commands: list[Command]) -> Iterator[str]:
    if any(command.is_switched_off for command in commands):
        yield tr("The server inner-life is switched off in the host's settings. Switch it on there.")
