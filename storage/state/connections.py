"""What we know of each host: the entries that `connect` replaced, and when a hook last ran.

Neither a turn nor `connect` needs any of it to work, so a failure to write it is only logged.
"""

import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.log import log_failure
from inner_life.storage.text import digest


class Connections:
    """A record for each config file that `connect` has put our entries in."""

    def __init__(self, state_folder: Path) -> None:
        self._folder = state_folder / "connections"

    def replaced_in(self, config: Path) -> dict[str, Any] | None:
        """Return the user's own entries that ours replaced in this file, or None if it isn't connected."""
        try:
            record = json.loads(self._path(config).read_bytes())
            return dict(record["replaced"]) if record["is_connected"] else None
        except FileNotFoundError:
            return None
        except (OSError, ValueError, TypeError, KeyError) as error:
            log_failure("Could not read the record of a connection", error)
            return None

    def record(self, config: Path, replaced: dict[str, Any]) -> None:
        data = json.dumps({"is_connected": True, "replaced": replaced}, default=str).encode()
        try:
            make_folder(self._folder, PRIVATE_FOLDER)
            replace_file(self._path(config), data, PRIVATE_FILE)
        except OSError as error:
            log_failure("Could not record a connection", error)

    def forget(self, config: Path) -> None:
        _delete(self._path(config))

    def _path(self, config: Path) -> Path:
        return self._folder / f"{name_for(config)}.json"


class HookRuns:
    """When one host's hook last ran for each character, as the times of empty files."""

    def __init__(self, state_folder: Path, host: str | None) -> None:
        self._folder = state_folder / "hooks" / (host or "unnamed")

    def note(self, workspace: Path | None) -> None:
        """Note a run. With no workspace, it was in a folder that holds no character."""
        name = name_for(workspace) if workspace else "elsewhere"
        try:
            make_folder(self._folder, PRIVATE_FOLDER)
            (self._folder / name).touch(PRIVATE_FILE)
        except OSError as error:
            log_failure("Could not note that the hook ran", error)

    def last(self, workspace: Path) -> datetime | None:
        try:
            return datetime.fromtimestamp((self._folder / name_for(workspace)).stat().st_mtime, UTC)
        except OSError:
            return None

    def any_at_all(self) -> bool:
        return any(self._folder.glob("*"))

    def forget(self, workspace: Path | None) -> None:
        """Forget the runs for one workspace, or with None for all."""
        files = [self._folder / name_for(workspace)] if workspace else self._folder.glob("*")
        for file in files:
            _delete(file)


def name_for(path: Path) -> str:
    """Return a file name that stands for this path, however it is spelled."""
    return digest(os.path.normcase(os.path.realpath(path)))[:32]


def _delete(file: Path) -> None:
    try:
        file.unlink(missing_ok=True)
    except OSError as error:
        log_failure("Could not delete a record of a host", error)
