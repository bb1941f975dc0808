"""Decides whether a zip is a whole and harmless backup, before anything is written."""

import json
import lzma
import stat
import sys
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from inner_life.server.backup.format import FORMAT, MANIFEST, MAX_BYTES, MAX_FILES, PARTS
from inner_life.server.language import tr
from inner_life.server.language.problems import explain
from inner_life.server.settings import FILE_NAME
from inner_life.storage.files.workspace import MIB
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line

# All the ways in which `zipfile` and `json` report bad bytes.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError, OSError)


class Backup(NamedTuple):
    archive: zipfile.ZipFile
    members: list[zipfile.ZipInfo]
    settings_file: bytes | None
    persona_at_root: bool
    """Whether the persona's files stood in the workspace itself."""


def open_backup(path: Path) -> Backup:
    """Open a backup and check it, or refuse. The caller closes the archive."""
    if not path.is_file():
        raise Refusal(tr("{file} is not a file. Check the name.", file=path), kind="not_found")
    archive = None
    try:
        archive = zipfile.ZipFile(path)
        return _checked(archive)
    except (Refusal, *_DAMAGE) as error:
        if archive:
            archive.close()
        cause = explain(error) if isinstance(error, Refusal) else tr("is damaged, or is not a zip")
        raise Refusal(tr("{file} {cause}. Nothing was changed.", file=path, cause=cause)) from None


def _checked(archive: zipfile.ZipFile) -> Backup:
    """Return the backup, or refuse with the end of a sentence that begins with the file's name."""
    files = [info for info in archive.infolist() if not info.filename.endswith("/")]
    size = sum(info.file_size for info in files)
    if len(files) > MAX_FILES + 2 or size > MAX_BYTES + MIB:  # The manifest and the salt come on top.
        raise Refusal(tr("unpacks past the limit of 2 GiB or {most:,} files", most=MAX_FILES))
    members = [info for info in files if info.filename != MANIFEST]
    if len(members) == len(files):
        raise Refusal(tr("is not a backup made by inner-life"))
    for info in members:
        if not _stays_inside(info):
            name = one_line(info.filename.encode("unicode_escape").decode(), 60)
            raise Refusal(tr('has a member that points outside its folder, "{name}"', name=name))
    manifest = json.loads(_read_small(archive, MANIFEST))
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise Refusal(tr("is in a format that this version doesn't know. Upgrade inner-life"))
    names = {info.filename for info in members}
    folders = {str(parent) for name in names for parent in PurePosixPath(name).parents}
    has_each_file_once = len(members) == len(names) == manifest.get("files")
    if not has_each_file_once or names & folders or archive.testzip():
        raise Refusal(tr("is damaged: a file in it is missing, doubled or altered"))
    settings = next((name for name in names if name.startswith("settings/")), None)
    settings_file = _read_small(archive, settings) if settings else None
    return Backup(archive, members, settings_file, manifest.get("personaAtRoot") is True)


def _stays_inside(info: zipfile.ZipInfo) -> bool:
    """Return whether the member is a plain file that lands within its part's folder, on any system."""
    part, _, rest = info.filename.partition("/")
    as_on_windows = PureWindowsPath(rest)
    return (
        part in PARTS
        and (part != "settings" or rest.lower() == FILE_NAME)
        and not as_on_windows.root
        and not (sys.platform == "win32" and ":" in rest)
        and not {"", ".", ".."} & {*rest.split("/"), *as_on_windows.parts}
        and not stat.S_ISLNK(info.external_attr >> 16)
    )


def _read_small(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MIB:
        raise Refusal(tr("holds a {name} over the limit of 1 MiB", name=name))
    with archive.open(name) as file:
        return file.read(MIB + 1)
