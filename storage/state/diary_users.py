"""Which workspaces have used a diary. It serves only a warning, so a folder that can't be written is passed over."""

import os
from contextlib import suppress
from pathlib import Path

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.state.connections import name_for
from inner_life.storage.state.folder import state_folder


def add_user(diary: Path, workspace: Path) -> None:
    record = _folder(diary) / name_for(workspace)
    with suppress(OSError):
        if not record.exists():
            make_folder(record.parent, PRIVATE_FOLDER)
            replace_file(record, os.fsencode(workspace), PRIVATE_FILE)


def remove_user(diary: Path, workspace: Path) -> None:
    with suppress(OSError):
        (_folder(diary) / name_for(workspace)).unlink()


def other_users(diary: Path, workspace: Path) -> list[Path]:
    users = []
    with suppress(OSError):
        for record in _folder(diary).iterdir():
            with suppress(OSError, ValueError):
                user = Path(os.fsdecode(record.read_bytes()))
                # A damaged record, or a folder that is now a link to another, no longer matches its name.
                if name_for(user) == record.name != name_for(workspace):
                    users.append(user)
    return sorted(users)


def _folder(diary: Path) -> Path:
    return state_folder() / "diaries" / name_for(diary)
