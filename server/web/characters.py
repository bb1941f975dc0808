"""The characters that one server holds: a single workspace, or each folder of a folder."""

import os
import threading
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from inner_life.server.default_diary import record_own_diary
from inner_life.server.keeping import trust_folder
from inner_life.server.language import tr
from inner_life.server.mcp.current import CurrentCharacter
from inner_life.server.settings import DEFAULT, FILE_NAME, Settings, load_settings
from inner_life.server.web.resting import Resting
from inner_life.storage.clock import Clock
from inner_life.storage.diary.ownership import owner_of
from inner_life.storage.files.stamps import stamp_of
from inner_life.storage.files.workspace import names_in
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line


class Characters(Protocol):
    is_many: bool
    """Whether each is under `/c/NAME/`. If not, there is one, at `/`, and its name is empty."""
    settings: Settings
    """The server's own. With many characters, their `workspace` is the folder that holds them."""

    def names(self) -> list[str]: ...

    def find(self, name: str) -> CurrentCharacter:
        """Return the character with that name, or refuse. This reads files."""


class OneCharacter:
    is_many = False

    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self._current = CurrentCharacter(settings, clock)

    def names(self) -> list[str]:
        return [""]

    def find(self, name: str) -> CurrentCharacter:
        if name:
            raise _no_such_character(name)
        return self._current


class ManyCharacters:
    """Each folder within `folder`. One is opened when it is first asked for, so a new one needs no restart."""

    is_many = True

    def __init__(
        self,
        folder: Path,
        flags: Mapping[str, Any],
        *,
        environment: Mapping[str, str] = os.environ,
        clock: Clock | None = None,
    ) -> None:
        self._clock = clock
        self._opened: dict[str, CurrentCharacter] = {}
        self._stamps: dict[str, object] = {}
        self._lock = threading.Lock()
        self._resting = Resting()
        if not folder.is_dir():
            raise Refusal(tr("--characters: {folder} is not a folder.", folder=folder), kind="not_found")
        if flags.get("workspace"):
            raise Refusal(tr("Give --workspace or --characters, and not both."))
        self.settings = load_settings({**flags, "workspace": str(folder)}, environment=environment, file_text=b"")
        if self.settings.sources["dir"] != DEFAULT:
            reason = tr(
                "{source} would give every character the same diary. Set dir in each one's inner-life.toml instead.",
                source=self.settings.sources["dir"],
            )
            raise Refusal(reason)

    def names(self) -> list[str]:
        folder = self.settings.workspace
        return sorted(name for name in names_in(folder) if not name.startswith(".") and (folder / name).is_dir())

    def find(self, name: str) -> CurrentCharacter:
        workspace = self._workspace_of(name)
        current = self._opened.get(workspace.name)
        if not current:
            # Not under the lock, so that a slow folder holds up no other.
            opened = self._open(workspace)
            with self._lock:
                current = self._opened.setdefault(workspace.name, opened)
        # New settings may be those of a new folder with an old one's name. Its diary is yet to be made, and not lost.
        stamp = stamp_of(workspace / FILE_NAME)
        if self._stamps.setdefault(workspace.name, stamp) != stamp:
            self._stamps[workspace.name] = stamp
            current.rest()
        self._resting.note_use(current)
        return current

    def _workspace_of(self, name: str) -> Path:
        """Return the folder with that name. Only a listed one counts, so no name can lead anywhere else."""
        folder = self.settings.workspace
        listed = names_in(folder)
        # macOS may store an accent apart from its letter.
        matching = [name] if name in listed else [each for each in listed if _composed(each) == _composed(name)]
        if not matching or name.startswith(".") or not (folder / matching[0]).is_dir():
            raise _no_such_character(name)
        return folder / matching[0]

    def _open(self, workspace: Path) -> CurrentCharacter:
        flags = {**self.settings.flags, "workspace": str(workspace)}
        try:
            settings = load_settings(flags, environment=self.settings.environment)
        except Refusal as refusal:  # The fault is in its file, and not in the request.
            raise Refusal(refusal.reason, kind="broken") from None
        trust_folder(settings)
        clock = self._clock.in_zone(settings.timezone) if self._clock else None
        return CurrentCharacter(_with_own_diary(settings), clock, settle=_with_own_diary)


def _with_own_diary(settings: Settings) -> Settings:
    """Return the settings with a diary that is this folder's alone.

    It never claims the default diary, which may hold another character's entries, just by being asked for first.
    """
    if settings.sources["dir"] != DEFAULT:
        return settings
    owner = owner_of(settings.dir)
    if owner and owner.is_at(settings.workspace) and owner.is_in_place():
        return settings
    record_own_diary(settings)
    owned = settings.diaries.owned_by(settings.workspace)
    return settings._replace(dir=owned[0] if owned else settings.diaries.unrecorded_place(settings.workspace))


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _no_such_character(name: str) -> Refusal:
    return Refusal(tr('There is no character named "{name}" here.', name=one_line(name, 60)), kind="not_found")
