"""Records whose each diary is, for the folders that set no `dir`.

One character owns the *default diary*, and every other folder has a diary of its own beside it. A diary's folder holds
a record of its workspace: the path, and a random *key* that the workspace holds too. The key travels with a workspace
that is moved. A copy has the key as well, and is told from a move by the original's still being in its place.
"""

import json
import os
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.diary.layout import GITIGNORE_NAME, OWNER_NAME, SHARED_NAME
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.files.workspace import MIB, Workspace, names_in
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal
from inner_life.storage.text import decode, digest

KEY_FILE = Path(".inner-life", "diary-key")
OTHER_DIARIES = "inner-life-diaries"


class Owner(NamedTuple):
    """The workspace that a diary belongs to."""

    workspace: str
    """Its real path, when it was last seen."""
    key: str
    """Empty if the workspace couldn't be written to. Then only the path counts."""

    def is_at(self, workspace: Path) -> bool:
        """Return whether the recorded path leads to this folder."""
        try:
            return os.path.samefile(self.workspace, workspace)
        except OSError:
            return self.workspace == os.path.realpath(workspace)

    def is_in_place(self) -> bool:
        """Return whether the workspace is still where it was last seen."""
        return os.path.isdir(self.workspace) and self.key in ("", key_of(Path(self.workspace)))

    def matches(self, workspace: Path, key: str) -> bool:
        """Return whether this is the folder that holds `key`, either in its place or moved."""
        if not self.key:
            return self.is_at(workspace)
        return key == self.key and (self.is_at(workspace) or not self.is_in_place())


UNKNOWN_OWNER = Owner(workspace="", key="")
"""Stands for a record that can't be read. It matches no folder, so damage opens the diary to nobody."""


def owner_of(diary: Path) -> Owner | None:
    """Return the diary's owner, or None if it has none yet."""
    path = diary / OWNER_NAME
    if not os.path.lexists(path):
        return None
    try:
        record = json.loads(path.read_bytes())
        return Owner(workspace=str(record["workspace"]), key=str(record["key"]))
    except (OSError, ValueError, KeyError, TypeError):
        return UNKNOWN_OWNER


def key_of(workspace: Path) -> str:
    """Return the workspace's key, or "". One that is reached by a link out of the workspace doesn't count."""
    try:
        text, _ = decode(Workspace(workspace).read_bytes(workspace / KEY_FILE, MIB))
    except Refusal:
        return ""
    return text.strip()


class Diaries:
    """The default diary, and the diaries of the folders that don't own it."""

    def __init__(self, default: Path) -> None:
        self.default = default
        self.others = default.with_name(OTHER_DIARIES)

    def owners(self) -> dict[Path, Owner]:
        """Return each diary that has an owner, the default one first."""
        try:
            others = [self.others / name for name in sorted(names_in(self.others))]
        except OSError as error:
            log_failure("Could not list the diaries", error)
            others = []
        return {diary: owner for diary in (self.default, *others) if (owner := owner_of(diary))}

    def owned_by(self, workspace: Path) -> list[Path]:
        """Return the workspace's diary, if it has one on record, and then any that is still to be merged into it."""
        key = key_of(workspace)
        return [diary for diary, owner in self.owners().items() if owner.matches(workspace, key)]

    def unrecorded_place(self, workspace: Path) -> Path:
        """Return the diary of a folder that has none on record. Its name follows from the folder's path."""
        name = digest(os.path.normcase(os.path.realpath(workspace)))[:16]
        place = self.others / name
        number = 1
        while owner_of(place):  # It belongs to a character that used to be in this folder.
            number += 1
            place = self.others / f"{name}-{number}"
        return place

    def record(self, diary: Path, workspace: Path) -> None:
        """Record the workspace as the diary's owner. The caller holds the default diary's lock."""
        owner = Owner(os.path.realpath(workspace), self._own_key(workspace))
        make_folder(diary, PRIVATE_FOLDER)
        replace_file(diary / OWNER_NAME, json.dumps(owner._asdict()).encode(), PRIVATE_FILE)

    def shared_entries(self) -> dict[date, int]:
        """Return how many entries each day of the default diary had when it last changed hands."""
        try:
            counts = json.loads((self.default / SHARED_NAME).read_bytes())
            return {date.fromisoformat(day): int(count) for day, count in counts.items()}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError, AttributeError) as error:
            log_failure("Could not read which entries were shared", error)
            return {}

    def record_shared_entries(self, counts: dict[date, int]) -> None:
        """Record those numbers. Entries after them are the new owner's alone."""
        data = json.dumps({day.isoformat(): count for day, count in counts.items()})
        replace_file(self.default / SHARED_NAME, data.encode(), PRIVATE_FILE)

    def _own_key(self, workspace: Path) -> str:
        """Return the workspace's key. It gets a new one if it has none, or is a copy and has its original's."""
        key = key_of(workspace)
        is_a_copy = any(owner.key == key and not owner.matches(workspace, key) for owner in self.owners().values())
        return key if key and not is_a_copy else _make_key(workspace)


def _make_key(workspace: Path) -> str:
    """Give the workspace a new key, out of git's sight, and return it. Return "" if it can't be written."""
    key = os.urandom(16).hex()
    key_file = workspace / KEY_FILE
    ignore_file = key_file.with_name(GITIGNORE_NAME)
    if any(os.path.islink(path) for path in (key_file.parent, key_file, ignore_file)):
        return ""  # A stranger's link could have us overwrite any file.
    try:
        make_folder(key_file.parent, PRIVATE_FOLDER)
        replace_file(ignore_file, b"*\n", PRIVATE_FILE)
        replace_file(key_file, f"{key}\n".encode(), PRIVATE_FILE)
    except OSError as error:
        log_failure("Could not give the workspace a diary key", error)
        return ""
    return key
