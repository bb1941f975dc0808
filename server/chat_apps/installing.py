"""Puts a plugin's files in an app's folder, takes them out, and records which folders have them."""

import json
import os
import shutil
from pathlib import Path

from inner_life.server.chat_apps.app import ChatApp, Connection
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal
from inner_life.storage.state.connections import name_for

CONNECTION_FILE = "connection.json"


def connection_in(app: ChatApp, path: Path) -> Connection | None:
    """Return what the plugin in this folder runs, or None if it isn't there or can't be read."""
    try:
        fields = json.loads((path / app.plugin_folders[0] / CONNECTION_FILE).read_bytes())
        return Connection(path, str(fields["command"]), Path(fields["folder"]))
    except (OSError, ValueError, TypeError, KeyError):
        return None


def present_folders(app: ChatApp, path: Path) -> list[Path]:
    return [path / name for name in app.plugin_folders if os.path.lexists(path / name)]


def is_up_to_date(app: ChatApp, path: Path) -> bool:
    """Say whether the app has this version's plugin, whole."""
    return all(_holds(path / name, data) for name, data in app.files().items())


def install(app: ChatApp, connection: Connection) -> None:
    """Write the plugin's files. `connection.json` is first, so that `doctor` notices if the rest is cut short."""
    fields = {"command": connection.command, "folder": str(connection.folder)}
    files = {f"{app.plugin_folders[0]}/{CONNECTION_FILE}": json.dumps(fields, indent=2).encode(), **app.files()}
    for name, data in files.items():
        file = connection.path / name
        try:
            if not _holds(file, data):
                make_folder(file.parent)
                replace_file(file, data)
        except OSError as error:
            raise cannot_write(file, error) from None


def uninstall(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise cannot_write(folder, error) from None


def cannot_write(path: Path, error: OSError) -> Refusal:
    reason = tr("{file} can't be written: {cause}. Check its permissions.", file=path, cause=cause_of(error))
    return Refusal(reason, kind="broken")


def _holds(file: Path, data: bytes) -> bool:
    return file.is_file() and file.read_bytes() == data


class AppFolders:
    """The folders in which `connect` has installed one app's plugin. Only `doctor` and `connect` need them."""

    def __init__(self, state_folder: Path, app: ChatApp) -> None:
        self._folder = state_folder / "chat-apps" / app.name

    def all(self) -> list[Path]:
        return sorted(Path(os.fsdecode(record.read_bytes())) for record in self._folder.glob("*.path"))

    def record(self, path: Path) -> None:
        try:
            make_folder(self._folder, PRIVATE_FOLDER)
            replace_file(self._record_of(path), os.fsencode(path), PRIVATE_FILE)
        except OSError as error:
            log_failure("Could not record a chat app's folder", error)

    def forget(self, path: Path) -> None:
        self._record_of(path).unlink(missing_ok=True)

    def _record_of(self, path: Path) -> Path:
        return self._folder / f"{name_for(path)}.path"
