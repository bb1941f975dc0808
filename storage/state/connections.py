"""What we know of each host: the entries that `connect` replaced, and when a hook last ran.

None of it is needed for a turn or a `connect` to work, so a folder that can't be written is passed over.
"""

import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.state.folder import state_folder
from inner_life.storage.text import digest

_UNNAMED_HOST = "unnamed"


class Record(NamedTuple):
    """Of one config file."""

    is_connected: bool
    replaced: dict[str, Any]


def record_of(config: Path) -> Record | None:
    with suppress(OSError, ValueError, TypeError):
        return Record(**json.loads(_record(config).read_bytes()))
    return None


def keep_record(config: Path, record: Record | None) -> None:
    path = _record(config)
    with suppress(OSError):
        if record:
            make_folder(path.parent, PRIVATE_FOLDER)
            replace_file(path, json.dumps(record._asdict(), default=str).encode(), PRIVATE_FILE)
        else:
            path.unlink()


def note_hook_run(host: str | None, workspace: Path | None) -> None:
    """With no workspace, it ran in a folder that holds no character."""
    stamp = _stamp(host, workspace)
    with suppress(OSError):
        make_folder(stamp.parent, PRIVATE_FOLDER)
        stamp.touch(PRIVATE_FILE)


def last_hook_run(host: str | None, workspace: Path) -> datetime | None:
    with suppress(OSError):
        return datetime.fromtimestamp(_stamp(host, workspace).stat().st_mtime, UTC)
    return None


def has_hook_run_anywhere(host: str | None) -> bool:
    return any(_stamp(host, None).parent.glob("*"))


def forget_hook_runs(host: str, workspace: Path | None) -> None:
    """For one workspace, or with None for all."""
    for stamp in [_stamp(host, workspace)] if workspace else _stamp(host, None).parent.glob("*"):
        with suppress(OSError):
            stamp.unlink()


def _record(config: Path) -> Path:
    return state_folder() / "connections" / f"{name_for(config)}.json"


def _stamp(host: str | None, workspace: Path | None) -> Path:
    return state_folder() / "hooks" / (host or _UNNAMED_HOST) / (name_for(workspace) if workspace else "elsewhere")


def name_for(path: Path) -> str:
    return digest(os.path.normcase(os.path.realpath(path)))[:32]
