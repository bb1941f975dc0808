"""Puts a checked backup in place: all of it, or nothing."""

import os
import shutil
import stat
import zipfile
from collections.abc import Iterator, Mapping
from hashlib import file_digest
from pathlib import Path
from typing import Any

from inner_life.server.backup.checking import Backup
from inner_life.server.character import Character
from inner_life.server.inventory import is_disposable, walk
from inner_life.server.language import speak, tr
from inner_life.server.settings import FILE_NAME, Settings, load_settings
from inner_life.storage.diary.layout import (
    GITIGNORE_NAME,
    INDEX_NAME,
    OWNER_NAME,
    SALT_NAME,
    SHARED_NAME,
    day_of_file,
    hide_from_git,
)
from inner_life.storage.files import durable
from inner_life.storage.files.workspace import Workspace, any_case, is_within
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Progress

Plan = dict[Path, zipfile.ZipInfo]
"""The member that goes to each path."""
_DERIVED = (GITIGNORE_NAME, INDEX_NAME)


def settle_destination(backup: Backup, flags: Mapping[str, Any]) -> Settings:
    """Return the settings that say where the parts go. The backup's own can't send one outside the workspace."""
    workspace = load_settings(flags, must_exist=False, file_text=b"").workspace
    settings = load_settings({**flags, "workspace": str(workspace)}, must_exist=False, file_text=backup.settings_file)
    speak(settings.language)
    for name, folder in (("dir", settings.dir), ("persona_subdir", settings.persona_folder)):
        if settings.sources[name] == FILE_NAME and not is_within(folder, workspace):
            flag = f"--{name.replace('_', '-')}"
            raise Refusal(
                tr(
                    "The backup's {name} is {folder}, outside the workspace. Pass {flag} to confirm or change it.",
                    name=name,
                    folder=folder,
                    flag=flag,
                ),
                kind="forbidden",
            )
    return settings


def unpack(backup: Backup, settings: Settings, progress: Progress) -> int:
    """Write the files that are missing, and return their number. Refuse if other data is in the way."""
    destination = Character(settings._replace(persona_subdir=Path()) if backup.persona_at_root else settings)
    roots = {owned.part: owned.root for owned in destination.owned_files()}
    plan: Plan = {}
    for info in backup.members:
        part, _, rest = info.filename.partition("/")
        plan[roots[part] / rest] = info
    if len(plan) != len(backup.members):
        raise Refusal(tr("Two parts of the backup would land on one file. Choose separate folders."))
    for name in (OWNER_NAME, SHARED_NAME):  # Whose diary it is, is for this machine to say.
        plan.pop(settings.dir / name, None)

    missing = {path: info for path, info in plan.items() if not os.path.lexists(path)}
    only_diary = all(info.filename.startswith("diary/") for info in missing.values())
    if other := _other_data(backup, plan, _character_files(destination, settings, only_diary)):
        if is_within(other, settings.dir):
            place = tr("The diary {folder}", folder=settings.dir)
        else:
            place = tr("The workspace {folder}", folder=settings.workspace)
        raise Refusal(
            tr(
                "{place} holds other data, such as {name}, so nothing was changed. "
                "Restore into empty folders, with --workspace and --dir.",
                place=place,
                name=other.name,
            ),
            kind="conflict",
        )
    _write(backup.archive, missing, settings, progress)
    return len(missing)


def _character_files(destination: Character, settings: Settings, only_diary: bool) -> Iterator[Path]:
    """Yield what is there of any character, and any link that could lead a file astray. A README is neither.

    `only_diary` says that nothing but diary files is to be written.
    """
    workspace = settings.workspace
    diaries = [settings.dir]
    others = [top for owned in destination.owned_files() if owned.part != "diary" for top in owned.tops]
    if not is_within(workspace, settings.persona_folder):
        others.append(settings.persona_folder)
    if only_diary:  # Then the files at the workspace's root are in nobody's way.
        others = [top for top in others if top.parent != workspace or top.is_dir()]
    else:  # A character with other settings would keep these.
        others.append(any_case(workspace, "SOUL.md"))
        diaries.append(workspace / ".diary")

    for top in (*diaries, *others):
        boundary = Workspace(workspace if top.is_relative_to(workspace) and not only_diary else top)
        oddities: list[Problem] = []
        for path in walk(top, boundary, oddities.append):
            if top in others or path.name == SALT_NAME or day_of_file(path.name):
                yield path
        if oddities:
            yield top / str(oddities[0].facts["file"])


def _other_data(backup: Backup, plan: Plan, present_files: Iterator[Path]) -> Path | None:
    """Return a file that the backup doesn't have, or has with other content, if there is one."""
    zip_path = Path(os.path.abspath(str(backup.archive.filename)))
    for path in present_files:
        if path not in plan and path != zip_path and path.name not in _DERIVED:
            return path
    for path, info in plan.items():
        matters = os.path.lexists(path) and path.name not in _DERIVED and not is_disposable(path.name)
        if matters and not _has_the_same_content(path, backup.archive, info):
            return path
    return None


def _has_the_same_content(path: Path, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as present, archive.open(info) as saved:
        return _digest(present) == _digest(saved)


def _digest(file: Any) -> bytes:
    return file_digest(file, "sha256").digest()


def _write(archive: zipfile.ZipFile, plan: Plan, settings: Settings, progress: Progress) -> None:
    """Write every file of the plan. On any failure, delete all that was made."""
    made: list[Path] = []
    try:
        made += _missing_on_the_way_to(settings.workspace)
        durable.make_folder(settings.workspace.parent)
        settings.workspace.mkdir(exist_ok=True)
        for done, (path, info) in enumerate(plan.items(), 1):
            if os.path.lexists(path):  # The disk ignores letter case, say.
                reason = tr(
                    "This disk takes {name} for another file in the backup. Nothing was changed.", name=path.name
                )
                raise Refusal(reason, kind="conflict")
            made += _missing_on_the_way_to(path)
            _extract(archive, info, path)
            progress(done, len(plan))
        if settings.dir in made:
            hide_from_git(settings.dir, settings.workspace)
    except BaseException:
        for path in reversed(made):
            _take_back(path)
        raise


def _missing_on_the_way_to(path: Path) -> list[Path]:
    """Return the path and those of its parents that don't exist, from the top down."""
    return [each for each in (*reversed(path.parents), path) if not os.path.lexists(each)]


def _extract(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: Path) -> None:
    # By name as well as by the saved mode, since a backup that was made on Windows has no modes.
    name = info.filename.lower()
    in_private_folder = name.startswith(("diary/", "persona/memory/"))
    was_private = not (info.external_attr >> 16) & (stat.S_IRWXG | stat.S_IRWXO)
    is_private = in_private_folder or was_private or name == "persona/memory.md"
    durable.make_folder(path.parent, durable.PRIVATE_FOLDER if in_private_folder else durable.ORDINARY_FOLDER)
    mode = durable.PRIVATE_FILE if is_private else durable.ORDINARY_FILE
    with archive.open(info) as saved, durable.replacing(path, mode) as file:
        shutil.copyfileobj(saved, file)


def _take_back(path: Path) -> None:
    try:
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        log_failure("Could not take back part of a failed restore", error)
