"""What this machine knows about keeping a character's conversations: whether it may, and when that last failed."""

import os
from datetime import UTC, datetime
from pathlib import Path

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder
from inner_life.storage.log import log_failure
from inner_life.storage.text import digest


class KeepingRecord:
    """Both facts are empty files, which can usually be made even on a full disk."""

    def __init__(self, state_folder: Path, workspace: Path) -> None:
        name = digest(os.path.normcase(os.path.realpath(workspace)))[:32]
        self._owned = state_folder / "own-folders" / name
        self._failed = state_folder / "unkept" / name

    def is_trusted(self) -> bool:
        """Return whether the owner has named, made or connected the folder. Any other may be a stranger's checkout."""
        return os.path.exists(self._owned)

    def trust_folder(self) -> None:
        try:
            if not self.is_trusted():
                _touch(self._owned)
        except OSError as error:
            log_failure("Could not record a folder as the owner's", error)

    def note_failure(self, moment: datetime) -> None:
        try:
            _touch(self._failed)
            os.utime(self._failed, (moment.timestamp(), moment.timestamp()))
        except OSError as error:
            log_failure("Could not record that a message was not kept", error)

    def last_failure(self) -> datetime | None:
        try:
            return datetime.fromtimestamp(self._failed.stat().st_mtime, UTC)
        except OSError:
            return None

    def clear_failure(self) -> None:
        if self.last_failure():
            self._failed.unlink(missing_ok=True)


def _touch(path: Path) -> None:
    make_folder(path.parent, PRIVATE_FOLDER)
    path.touch(PRIVATE_FILE)
