"""Checks each chat app that has our plugin: its files, the app's settings, and the command that it runs."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from inner_life.server.chat_apps.app import ChatApp, Connection
from inner_life.server.chat_apps.installing import AppFolders, connection_in, is_up_to_date
from inner_life.server.chat_apps.known import APPS
from inner_life.server.doctor.finding import Finding
from inner_life.server.hosts.launch import Command, same_folder, shell_line
from inner_life.server.language import labelled, tr
from inner_life.server.language.problems import explain
from inner_life.server.settings import Settings
from inner_life.storage.problems import Refusal

TryServer = Callable[[Command, Settings], Finding]


def check_chat_apps(settings: Settings, try_server: TryServer) -> Iterator[Finding]:
    for app in APPS.values():
        for path in AppFolders(settings.state_folder, app).all():
            for finding in _check(app, path, settings, try_server):
                yield finding._replace(text=labelled(app.name, finding.text))


def _check(app: ChatApp, path: Path, settings: Settings, try_server: TryServer) -> Iterator[Finding]:
    if not path.is_dir():
        line = shell_line(["inner-life", "connect", app.name, "--remove", "--path", str(path)])
        yield Finding(tr("its folder, {folder}, is gone. To stop checking it, run `{line}`", folder=path, line=line))
        return
    connection = connection_in(app, path)
    if not connection:
        yield _connect_again(app, path, tr("our plugin is gone from {folder}.", folder=path))
        return
    if not app.makes_characters and not connection.folder.is_dir():
        yield _connect_again(app, path, tr("its character's folder, {folder}, is gone.", folder=connection.folder))
        return
    if not app.makes_characters and not same_folder(connection.folder, settings.workspace):
        yield Finding(tr("connected to another character, in {folder}", folder=connection.folder))
        return
    try:
        causes = list(_causes(app, connection))
    except Refusal as refusal:
        yield Finding(explain(refusal), is_problem=True)
        return
    for cause in causes:
        yield _connect_again(app, path, cause)
    if app.makes_characters:
        yield Finding(tr("its characters are under {folder}", folder=connection.folder))
    if not causes:
        yield try_server(Command([connection.command, "serve", "--workspace", str(settings.workspace)]), settings)


def _causes(app: ChatApp, connection: Connection) -> Iterator[str]:
    """Yield each fault that connecting again would mend."""
    if not shutil.which(connection.command):
        yield tr("{config} runs {file}, which is gone.", config=app.title, file=connection.command)
    if not is_up_to_date(app, connection.path):
        yield tr("our plugin there is incomplete, or from another version.")
    yield from app.obstacles(connection)


def _connect_again(app: ChatApp, path: Path, cause: str) -> Finding:
    words = shell_line([app.name, "--path", str(path)])
    return Finding(tr("{cause} Run `inner-life connect {host}` again.", cause=cause, host=words), is_problem=True)
