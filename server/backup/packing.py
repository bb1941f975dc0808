"""Writes a backup."""

import errno
import json
import os
import shutil
import zipfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from inner_life.server.backup.format import FORMAT, MANIFEST, MAX_BYTES, MAX_FILES
from inner_life.server.character import Character
from inner_life.server.inventory import Member, take_inventory
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.server.settings import FILE_NAME
from inner_life.storage.diary.layout import SALT_NAME
from inner_life.storage.files.anchors import require_in_place
from inner_life.storage.files.durable import PRIVATE_FILE, locked, replacing
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Progress


def pack(character: Character, target: Path, skipped: list[Problem | str], progress: Progress) -> Counter[str]:
    """Save the character to `target`, and return the number of files from each part. Adds to `skipped`."""
    members = [member for member in take_inventory(character, skipped) if member.path != target.absolute()]
    if not members:
        raise Refusal(
            tr("There is no character in {folder} to back up. Pass --workspace.", folder=character.settings.workspace)
        )
    older_parts = _parts_of(target) if os.path.exists(target) and target.stat().st_size else set()
    _require_parts(target, older_parts, [member.name for member in members])
    if len(members) > MAX_FILES or sum(_size_of(member.path) for member in members) > MAX_BYTES:
        raise Refusal(
            tr("The character is over a backup's limit of 2 GiB or {most:,} files. Copy its folders.", most=MAX_FILES)
        )
    try:
        with replacing(target, PRIVATE_FILE, keep_mode=False) as file, zipfile.ZipFile(file, "w") as archive:
            for done, member in enumerate(members, 1):
                _add(archive, member)
                progress(done, len(members))
            saved = archive.namelist()
            _require_parts(target, older_parts, saved)  # Again, since files may have gone meanwhile.
            _finish(archive, character)
    except OSError as error:
        raise Refusal(
            tr("{file} can't be written ({cause}). Choose another place.", file=target, cause=cause_of(error))
        ) from None
    return Counter(map(_part_of, saved))


def _part_of(name: str) -> str:
    return name.partition("/")[0]


def _require_parts(target: Path, older_parts: set[str], names: list[str]) -> None:
    """Refuse to replace a backup by one that lacks a whole part of it."""
    if lost := older_parts - set(map(_part_of, names)):
        raise Refusal(
            tr(
                "{file} holds a {part} part, and this backup wouldn't. Check --workspace and --dir.",
                file=target,
                part=min(lost),
            ),
            kind="conflict",
        )


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _finish(archive: zipfile.ZipFile, character: Character) -> None:
    """Add the manifest, and the salt if no file holds it."""
    settings = character.settings
    salt_member = f"diary/{SALT_NAME}"
    # A salt from the environment wouldn't otherwise reach the new home.
    if settings.salt and settings.sources["salt"] != FILE_NAME and salt_member not in archive.namelist():
        archive.writestr(salt_member, f"{settings.salt}\n")
    at_root = character.persona.folder() == settings.workspace
    manifest = {"format": FORMAT, "files": len(archive.infolist()), "personaAtRoot": at_root}
    archive.writestr(MANIFEST, json.dumps(manifest))


def _parts_of(path: Path) -> set[str]:
    """Return the parts of an earlier backup. Refuse if the file is anything else."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, OSError):
        names = []
    if MANIFEST not in names:
        reason = tr("{file} exists, and is not a backup that may be replaced. Choose another name.", file=path)
        raise Refusal(reason, kind="conflict")
    return set(map(_part_of, names)) - {MANIFEST}


def _add(archive: zipfile.ZipFile, member: Member) -> None:
    """Add one file, under its writers' lock so that no entry is half there."""
    with ExitStack() as stack:
        # No tool writes the settings, and a lock would make a deleted folder again.
        if not member.name.startswith("settings/") and os.path.isdir(member.lock_folder):
            _lock_if_possible(stack, member.lock_folder)
        try:
            source = stack.enter_context(member.path.open("rb"))
            info = zipfile.ZipInfo.from_file(member.path, _storable(member.name), strict_timestamps=False)
        except (FileNotFoundError, NotADirectoryError):
            require_in_place(member.path)  # One file may go, but not the whole character.
            return
        except OSError as error:
            raise Refusal(Problem("unreadable", file=member.path.name, cause=cause_of(error)), kind="broken") from None
        info.compress_type = zipfile.ZIP_DEFLATED
        shutil.copyfileobj(source, stack.enter_context(archive.open(info, "w")))


def _lock_if_possible(stack: ExitStack, folder: Path) -> None:
    """A read-only disk has no writers, and needs its backup most."""
    try:
        stack.enter_context(locked(folder))
    except OSError as error:
        if error.errno not in (errno.EROFS, errno.EACCES):
            log_failure("Could not lock a folder for a backup", error)


def _storable(name: str) -> str:
    """Return the name with `%ff` for each byte that isn't UTF-8, which a zip can't hold."""
    return name.encode(errors="backslashreplace").decode().replace("\\udc", "%")
