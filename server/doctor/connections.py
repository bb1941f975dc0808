"""Checks each host that is connected to this character: its command, its server and its hook."""

import os
import shutil
import tempfile
from collections.abc import Iterator

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from inner_life.server.character import Character
from inner_life.server.doctor.chat_apps import check_chat_apps
from inner_life.server.doctor.finding import Finding
from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.host import Host
from inner_life.server.hosts.known import HOSTS
from inner_life.server.hosts.launch import Command, same_folder
from inner_life.server.hosts.setup import Setup
from inner_life.server.hosts.status import count_expected_hooks, registered_commands, switched_off
from inner_life.server.language import labelled, tr
from inner_life.server.language.dates import time_since
from inner_life.server.language.problems import explain
from inner_life.server.settings import Settings
from inner_life.storage.problems import Refusal
from inner_life.storage.state.connections import Connections, HookRuns
from inner_life.storage.text import one_line

_ANSWER_SECONDS = 15


def check_connections(character: Character) -> Iterator[Finding]:
    findings = []
    for host in HOSTS.values():
        for finding in _check_host(host, character):
            findings.append(finding._replace(text=labelled(host.name, finding.text)))
    findings += check_chat_apps(character.settings, _try_command)
    yield from findings or [Finding(tr("none is connected"))]


def _check_host(host: Host, character: Character) -> Iterator[Finding]:
    files: list[ConfigFile] = []
    try:
        setup = host.setup(character.settings)
        files = host.files(setup)
        commands = registered_commands(files)
    except Refusal as refusal:  # Unless we were connected, a broken config has nothing to do with us.
        yield Finding(explain(refusal), is_problem=_was_connected(files, character.settings))
        return
    if not commands:
        return
    folder = commands[0].workspace
    if folder and not os.path.isdir(os.path.expanduser(folder)):
        yield _connect_again(host, tr("its character's folder, {folder}, is gone.", folder=folder))
    elif gone := _describe_missing_file(files):
        yield _connect_again(host, gone)
    elif folder and not same_folder(folder, character.settings.workspace):
        yield Finding(tr("connected to another character, in {folder}", folder=folder))
    else:
        for obstacle in (*switched_off(commands), *host.obstacles(setup)):
            # A host that follows the folder may never be used with this character.
            yield Finding(obstacle, is_problem=bool(folder))
        yield _check_server(host, setup, files)
        if count_expected_hooks(files):
            yield _check_hooks(host, files, character)


def _was_connected(files: list[ConfigFile], settings: Settings) -> bool:
    """Say whether `connect` wrote our entries, and not the user."""
    connections = Connections(settings.state_folder)
    return any(connections.replaced_in(file.path) is not None for file in files)


def _connect_again(host: Host, cause: str) -> Finding:
    return Finding(tr("{cause} Run `inner-life connect {host}` again.", cause=cause, host=host.name), is_problem=True)


def _describe_missing_file(files: list[ConfigFile]) -> str | None:
    for file in files:
        for command in registered_commands([file]):
            if not shutil.which(command.words[0]):
                return tr("{config} runs {file}, which is gone.", config=file.path, file=command.words[0])
            if command.plugin and not os.path.exists(command.plugin):
                return tr("{config} runs {file}, which is gone.", config=file.path, file=command.plugin)
    return None


def _check_server(host: Host, setup: Setup, files: list[ConfigFile]) -> Finding:
    for file in files:
        for command in registered_commands([file]):
            if not command.is_hook:
                return _try_server(command, file, setup)
    return _connect_again(host, tr("it has our hook, but not our server."))


def _try_server(command: Command, file: ConfigFile, setup: Setup) -> Finding:
    # A file in a workspace that the user didn't name may be part of a stranger's checkout.
    is_users_own = setup.settings.named or file.path.is_relative_to(setup.folder)
    if not is_users_own and not _is_plainly_ours(command, setup):
        return Finding(tr("its server was not tried. To run what {file} says, pass --workspace", file=file.path.name))
    return _try_command(command, setup.settings)


def _try_command(command: Command, settings: Settings) -> Finding:
    if complaint := anyio.run(_complaint_of, command, settings):
        return Finding(tr("its server doesn't answer: {cause}", cause=complaint), is_problem=True)
    return Finding(tr("its server answers"))


def _is_plainly_ours(command: Command, setup: Setup) -> bool:
    has_only_our_variables = command.environment.items() <= setup.variables.items()
    is_our_server = command.words[:2] == [setup.command, "serve"]
    return is_our_server and has_only_our_variables and not command.value_of("--transport")


async def _complaint_of(command: Command, settings: Settings) -> str | None:
    """Start the server as its host would. Return what is wrong, or None if it lists our tools."""
    # Settings in this shell's variables would hide what the host's own start lacks.
    inherited = {name: value for name, value in settings.environment.items() if not name.startswith("INNER_LIFE_")}
    server = StdioServerParameters(
        command=command.words[0],
        args=command.words[1:],
        env={**inherited, **command.environment},
        cwd=settings.workspace,
    )
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            with anyio.fail_after(_ANSWER_SECONDS):
                async with Client(stdio_client(server, errlog=log), mode="legacy") as client:
                    names = [tool.name for tool in (await client.list_tools()).tools]
            return None if "wake_up" in names else tr("It is some other program.")
        except TimeoutError:
            return tr("It was silent for {seconds} seconds.", seconds=_ANSWER_SECONDS)
        except Exception:  # However the client failed, the server's last line says more.
            log.seek(0)
            last_line = log.read().strip().rpartition("\n")[2]
            return one_line(last_line, 300) or tr("It stopped without a word.")


def _check_hooks(host: Host, files: list[ConfigFile], character: Character) -> Finding:
    settings = character.settings
    hooks = [command for command in registered_commands(files) if command.is_hook]
    if not hooks:
        return _connect_again(host, tr("it has our server, but not our hook, so the character waits for wake_up."))
    if len(hooks) < count_expected_hooks(files) and _was_connected(files, settings):
        return _connect_again(host, tr("it lacks some of our hooks, which keep replies and guard private tools."))
    runs = HookRuns(settings.state_folder, host.name if hooks[0].plugin else hooks[0].value_of("--host"))
    if last := runs.last(settings.workspace):
        return Finding(tr("its hook last ran {when}", when=time_since(last, character.clock)))
    if not hooks[0].workspace and runs.any_at_all():
        return Finding(tr("its hook has run, but never in this character's folder"))
    return Finding(tr("its hook has never run. {advice}", advice=tr(host.hook_advice)), is_problem=True)
