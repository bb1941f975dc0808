"""`inner-life connect`, for a chat app."""

import os
from argparse import Namespace
from pathlib import Path

from inner_life.server.chat_apps.app import ChatApp, Connection
from inner_life.server.chat_apps.installing import AppFolders, connection_in, install, present_folders, uninstall
from inner_life.server.chat_apps.known import APPS
from inner_life.server.cli.console import padded
from inner_life.server.default_diary import notices_for_owner, settle_diary
from inner_life.server.hosts.launch import own_command
from inner_life.server.keeping import trust_folder
from inner_life.server.language import speak, tr
from inner_life.server.settings import DEFAULT, Settings, load_settings
from inner_life.server.settings.keys import KEYS
from inner_life.storage.problems import Refusal


def list_apps(settings: Settings) -> None:
    for app in APPS.values():
        connections = [connection_in(app, path) for path in AppFolders(settings.state_folder, app).all()]
        for connection in filter(None, connections):
            connected = tr("connected to {folder}", folder=connection.folder)
            print(f"  {app.name:<16}{padded(tr('installed'), 11)} {connected}")
        if not any(connections):
            print(f"  {app.name:<16}{padded('-', 11)} {tr('not connected. It needs --path DIR')}")


def connect_app(app: ChatApp, arguments: Namespace) -> None:
    settings = load_settings(vars(arguments))
    if settings.sources["language"] != DEFAULT:
        speak(settings.language)
    _refuse_setting_flags(settings)
    path = _app_folder(app, arguments.path, settings)
    connection = Connection(path, own_command(settings.environment), _served_folder(app, path, arguments, settings))

    # A dry run comes first in any case, so that settings which can't be read leave everything alone.
    planned = list(app.configure(connection, True))
    if arguments.print:
        for folder in app.plugin_folders:
            print(tr("Would put inner-life's plugin in {folder}.", folder=path / folder))
        print(*planned, tr("Next: nothing was changed. Run this without --print to apply it."), sep="\n")
        return

    install(app, connection)
    AppFolders(settings.state_folder, app).record(path)
    for folder in app.plugin_folders:
        print(tr("Put inner-life's plugin in {folder}.", folder=path / folder))
    notes = list(app.configure(connection, False))
    if not app.makes_characters:
        trust_folder(settings)
        notes += notices_for_owner(settle_diary(settings, is_connecting=True))
    print(*notes, tr("Next: {step}", step=tr(app.next_step, folder=connection.folder)), sep="\n")


def disconnect_app(app: ChatApp, arguments: Namespace) -> None:
    # Leaving must work even when the character's folder has gone, or its settings are broken.
    settings = load_settings(vars(arguments), must_exist=False, file_text=b"")
    recorded = AppFolders(settings.state_folder, app)
    path = _named_or_recorded(app, arguments.path, settings)
    if path not in recorded.all():
        _require_app(app, path)
    connection = connection_in(app, path) or Connection(path, command="", folder=settings.workspace)

    folders = present_folders(app, path)
    if not folders:
        print(tr("{folder} has no plugin of ours.", folder=path))
    for folder in folders:
        if arguments.print:
            print(tr("Would delete {folder}.", folder=folder))
        else:
            uninstall(folder)
            print(tr("Deleted {folder}.", folder=folder))
    for note in app.unconfigure(connection, arguments.print):
        print(note)
    if arguments.print:
        print(tr("Next: nothing was changed. Run this without --print to apply it."))
    else:
        recorded.forget(path)
        print(tr("Next: restart the host. The character's files are untouched."))


def _refuse_setting_flags(settings: Settings) -> None:
    """A plugin starts us with no such flag, so it would be dropped without a word. `--language` is for our output."""
    for key in KEYS:
        if settings.sources[key.name] == key.flag and key.name not in ("workspace", "language"):
            reason = tr(
                "A chat app takes no {flag}. Its settings are in the character's inner-life.toml.", flag=key.flag
            )
            raise Refusal(reason)


def _app_folder(app: ChatApp, named: str | None, settings: Settings) -> Path:
    path = _named_or_recorded(app, named, settings)
    _require_app(app, path)
    return path


def _named_or_recorded(app: ChatApp, named: str | None, settings: Settings) -> Path:
    """Return the folder of `--path`, or else the only one that is connected."""
    if named:
        return _absolute(named)
    recorded = AppFolders(settings.state_folder, app).all()
    if len(recorded) != 1:
        reason = tr("Add --path DIR, with {app}'s folder: the one that holds {file}.", app=app.title, file=app.landmark)
        raise Refusal(reason)
    return recorded[0]


def _require_app(app: ChatApp, path: Path) -> None:
    if not app.is_at(path):
        reason = tr(
            "{folder} is not {app}'s folder. Give --path the one that holds {file}.",
            folder=path,
            app=app.title,
            file=app.landmark,
        )
        raise Refusal(reason, kind="not_found")


def _served_folder(app: ChatApp, path: Path, arguments: Namespace, settings: Settings) -> Path:
    """Return the folder that the plugin serves. Connecting again keeps the earlier one, unless another is named."""
    earlier = connection_in(app, path)
    if not app.makes_characters:
        if arguments.characters:
            raise Refusal(tr("{app} has one character. Name it with --workspace.", app=app.title))
        if earlier and not settings.named and earlier.folder != settings.workspace:
            raise Refusal(tr("{app} has one character. Name it with --workspace.", app=app.title))
        if not settings.holds_character:
            raise Refusal(tr("{folder} holds no character. Name one with --workspace.", folder=settings.workspace))
        return settings.workspace
    if arguments.workspace:
        reason = tr(
            "{app} makes a character from each card, so it takes no --workspace. "
            "To choose where they are kept, use --characters DIR.",
            app=app.title,
        )
        raise Refusal(reason)
    if not arguments.characters:
        return earlier.folder if earlier else Path.home() / f"inner-life-{app.name}"
    folder = _absolute(arguments.characters)
    if folder.exists() and not folder.is_dir():
        raise Refusal(tr("--characters: {folder} is not a folder.", folder=folder))
    return folder


def _absolute(name: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(name)))
