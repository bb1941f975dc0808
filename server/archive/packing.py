"""Writes a backup."""

import json
import os
import shutil
import zipfile
from contextlib import ExitStack, suppress
from pathlib import Path

from inner_life.server.archive.inventory import FORMAT, MANIFEST, MAX_BYTES, MAX_FILES, Member, take_inventory
from inner_life.server.character import Character
from inner_life.server.settings import FILE_NAME
from inner_life.storage.diary.layout import SALT_NAME
from inner_life.storage.durable import LOCK_NAME, PRIVATE_FILE, locked, replacing
from inner_life.storage.errors import Refusal
from inner_life.storage.search.documents import Progress
from inner_life.storage.text import encodable


def pack(character: Character, target: Path, skipped: list[str], progress: Progress) -> int:
    """Returns the number of files saved."""
    if target.exists() and target.stat().st_size and not _is_backup(target):
        raise Refusal(f"{target} exists, and is not a backup that may be replaced. Choose another name.")
    members = [member for member in take_inventory(character, skipped) if member.path != target.absolute()]
    if not members:
        raise Refusal(f"There is no character in {character.settings.workspace} to back up. Pass --workspace.")
    if len(members) > MAX_FILES or sum(member.path.stat().st_size for member in members) > MAX_BYTES:
        raise Refusal(f"The character is over a backup's limit of 2 GiB or {MAX_FILES:,} files. Copy its folders.")
    settings, salt_member = character.settings, f"diary/{SALT_NAME}"
    with replacing(target, PRIVATE_FILE, keep_mode=False) as file, zipfile.ZipFile(file, "w") as archive:
        for done, member in enumerate(members, 1):
            _add(archive, member)
            progress(done, len(members))
        # A salt from the environment wouldn't otherwise reach the new home.
        if settings.salt and settings.sources["salt"] != FILE_NAME and salt_member not in archive.namelist():
            archive.writestr(salt_member, f"{settings.salt}\n")
        saved = len(archive.infolist())
        at_root = character.persona.folder() == settings.workspace
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "files": saved, "personaAtRoot": at_root}))
    return saved


def _is_backup(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def _add(archive: zipfile.ZipFile, member: Member) -> None:
    """Under the writers' lock, so that no entry is half there. One file at a time, so that they needn't wait long."""
    with ExitStack() as stack:
        if os.path.exists(member.lock_folder / LOCK_NAME):
            with suppress(OSError):  # A read-only disk has no writers, and needs its backup most.
                stack.enter_context(locked(member.lock_folder))
        source = stack.enter_context(member.path.open("rb"))
        info = zipfile.ZipInfo.from_file(member.path, encodable(member.name), strict_timestamps=False)
        info.compress_type = zipfile.ZIP_DEFLATED
        shutil.copyfileobj(source, stack.enter_context(archive.open(info, "w")))
