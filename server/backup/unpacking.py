"""Puts a checked backup in place: all of it, or nothing."""

import os
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import Any

from inner_life.server.backup.checking import Backup
from inner_life.server.character import Character
from inner_life.server.inventory import is_disposable, walk
from inner_life.server.language import speak, tr
from inner_life.server.settings import FILE_NAME, Settings, load_settings
from inner_life.storage.diary.layout import GITIGNORE_NAME, INDEX_NAME, SALT_NAME, day_of_file, hide_from_git
from inner_life.storage.files import durable
from inner_life.storage.files.workspace import Workspace, any_case, is_within
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Progress

Plan = dict[Path, zipfile.ZipInfo]
_DERIVED = (GITIGNORE_NAME, INDEX_NAME)


def settle_destination(backup: Backup, flags: Mapping[str, Any]) -> Settings:
    """The backup's own settings say where its parts go, but they can't send one outside the workspace."""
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
                )
            )
    return settings


def unpack(backup: Backup, settings: Settings, progress: Progress) -> int:
    """Returns the number of files written: none if they were all there."""
    destination = Character(settings._replace(persona_subdir=Path()) if backup.persona_at_root else settings)
    roots = {owned.part: owned.root for owned in destination.owned_files()}
    plan: Plan = {}
    for info in backup.members:
        part, _, rest = info.filename.partition("/")
        plan[roots[part] / rest] = info
    missing = {path: info for path, info in plan.items() if not os.path.lexists(path)}
    only_diary = all(info.filename.startswith("diary/") for info in missing.values())
    if len(plan) != len(backup.members):
        raise Refusal(tr("Two parts of the backup would land on one file. Choose separate folders."))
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
            )
        )
    _write(backup.archive, missing, settings, progress)
    return len(missing)


def _character_files(destination: Character, settings: Settings, only_diary: bool) -> Iterator[Path]:
    """What is there of any character, and any link that could lead a file astray. A README is neither."""
    workspace, oddities = settings.workspace, list[Problem]()
    tops = [top for owned in destination.owned_files() if owned.part != "diary" for top in owned.tops]
    tops += [] if is_within(workspace, settings.persona_folder) else [settings.persona_folder]
    diaries = [settings.dir]
    if only_diary:  # Then the files at the workspace's root are in nobody's way.
        tops = [top for top in tops if top.parent != workspace or top.is_dir()]
    else:  # A character with other settings would keep these.
        tops.append(any_case(workspace, "SOUL.md"))
        diaries.append(workspace / ".diary")
    for top in (*diaries, *tops):
        boundary = Workspace(workspace if top.is_relative_to(workspace) and not only_diary else top)
        for path in walk(top, boundary, oddities.append):
            if top in tops or path.name == SALT_NAME or day_of_file(path.name):
                yield path
        if oddities:
            yield top / str(oddities[0].facts["file"])


def _other_data(backup: Backup, plan: Plan, present_files: Iterator[Path]) -> Path | None:
    ours = {*plan, Path(os.path.abspath(str(backup.archive.filename)))}
    for path in present_files:
        if path not in ours and path.name not in _DERIVED:
            return path
    for path, info in plan.items():
        if os.path.lexists(path) and path.name not in _DERIVED and not is_disposable(path.name):
            if not path.is_file():
                return path
            with path.open("rb") as present, backup.archive.open(info) as saved:
                if _digest(present) != _digest(saved):
                    return path
    return None


def _digest(file: Any) -> bytes:
    return file_digest(file, "sha256").digest()


def _write(archive: zipfile.ZipFile, plan: Plan, settings: Settings, progress: Progress) -> None:
    made: list[Path] = []

    def make_room(path: Path, mode: int) -> None:
        made.extend(reversed([each for each in (path, *path.parents) if not os.path.lexists(each)]))
        durable.make_folder(path.parent, mode)

    try:
        make_room(settings.workspace, durable.ORDINARY_FOLDER)
        settings.workspace.mkdir(exist_ok=True)
        for done, (path, info) in enumerate(plan.items(), 1):
            if os.path.lexists(path):
                raise Refusal(
                    tr("This disk takes {name} for another file in the backup. Nothing was changed.", name=path.name)
                )
            in_diary, was_private = info.filename.startswith("diary/"), not info.external_attr >> 16 & 0o077
            make_room(path, durable.PRIVATE_FOLDER if in_diary else durable.ORDINARY_FOLDER)
            mode = durable.PRIVATE_FILE if in_diary or was_private else durable.ORDINARY_FILE
            with archive.open(info) as saved, durable.replacing(path, mode) as file:
                shutil.copyfileobj(saved, file)
            progress(done, len(plan))
        if settings.dir in made:
            hide_from_git(settings.dir, settings.workspace)
    except BaseException:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        raise
