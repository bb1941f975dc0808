"""Recognises the second copy of a file that a sync service or a file manager makes.

A copy has a mark in its name. A *conflict mark*, such as `(conflicted copy 2026-10-15)`, can mean nothing else.
An *ambiguous mark*, such as ` 13`, may be part of a real name, so the file's content has to bear it out.
"""

import os
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from inner_life.storage.files.workspace import MAX_TEXT_FILE, Workspace
from inner_life.storage.problems import Refusal
from inner_life.storage.text import decode

# In these patterns, `<name>` stands for any word of that list in conflict_words.toml.
_SAFE_BACKUP = r"-safeBackup-\d{4}"  # OneDrive's client for Linux. The computer's name comes before it.
_RCLONE = r"\.conflict\d+"
_CONFLICT_MARKS = (
    _SAFE_BACKUP,
    _RCLONE,
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w+)?",  # Syncthing
    r"_conflict-(?:.+-)?\d{8}-\d{6}",  # ownCloud
    r"-(?:NSConflict-.+|(?:冲突|衝突)-.+|conflict-.+[-_]win(?:dows)?[\d.]+)",  # Nutstore
    r"_冲突文件_.+",  # Baidu
    r"_[^_]+_[a-z]{3}-\d\d-\d{6}-\d{4}_\w*Conflict(?:_\d+)?",  # Synology
    r"-(?-i:(?:DESKTOP|LAPTOP|WIN)-[A-Z0-9]{3,11})(?:-\d+)?",  # OneDrive, with a name that Windows made up
    r"-[^-(（]+(?:['’]s |的|の)(?-i:MacBook|iMac|Mac )[^.]*",  # OneDrive, with a name that macOS made up
    # Dropbox, Nextcloud and Seafile. A computer's name may bring brackets of its own.
    r" ?[(（](?=.*<conflict>)(?=.*(?:<copy>|\d{4}-\d\d-\d\d)).*[)）]",
    r" ?\(case clash from [^)]*\)",  # Nextcloud
    r" ?[(\[](?:(?:case|selective sync) )?conflict(?:ed)?(?: \d+)?[)\]]",  # Dropbox, Google Drive and pCloud
)
_AMBIGUOUS_MARKS = (
    r" ?[(（][1-9]\d?[)）]",  # Google Drive
    r" (?:[2-9]|[1-9]\d)",  # iCloud
    r"(?: [-–—] | ?[的の]| )<copy> ?(?:[1-9]\d?)?",  # Explorer and Finder
    r" ?[(（](?:another |[1-9]\d?\w\w )?<copy>(?: [1-9]\d?)?[)）]",  # GNOME
    # OneDrive, after a date, with a name that the owner gave. In lower case it is likelier a note's subject.
    r"(?<=\d)(?-i:(?:-[A-Z]\w*){0,2}?-<computer_models>(?:-(?:Pro|Air|[A-Z]?\d+))*)",
)
_ALL_MARKS = _CONFLICT_MARKS + _AMBIGUOUS_MARKS
_NO_EXTENSION = ".folder"  # Added to a folder's name, since a mark comes before an extension.
_FRONT_MATTER = r"(?s)\A---\n.*?\n---\n"


def original_name(name: str) -> str | None:
    """Return the name of the file that this may be a copy of, going by its name alone."""
    return _without_marks(name, _ALL_MARKS)


def is_copy_of(name: str, original: str) -> bool:
    """Return whether `name` is a copy of a file that we expect, such as `SOUL.md`, in any letter case.

    After such a name any computer's name counts as a mark, as in OneDrive's `SOUL-STUDY.md`.
    """
    stem, extension = os.path.splitext(original.lower())
    if name.lower() == original.lower() or not name.lower().startswith(stem):
        return False
    unmarked = original_name(name) or name
    if unmarked.lower() == original.lower():
        return True
    if not unmarked.lower().startswith(f"{stem}-") or not unmarked.lower().endswith(extension):
        return False
    added = unmarked[len(stem) + 1 : len(unmarked) - len(extension)]
    return _may_be_a_computer(added) or bool(re.search(_SAFE_BACKUP, name, re.IGNORECASE))


def original_folder(name: str) -> str | None:
    """Return the name of the folder that this may be a copy of."""
    original = original_name(name + _NO_EXTENSION)
    return original.removesuffix(_NO_EXTENSION) if original else None


def is_copy_of_folder(name: str, original: str) -> bool:
    """Return whether `name` is a copy of a folder that we expect."""
    return is_copy_of(name + _NO_EXTENSION, original + _NO_EXTENSION)


def copies_in(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Return each copy among a folder's `names`, with its original's name.

    `Apollo 13.md` is a copy only if `Apollo.md` is among them too, and says much the same.
    """
    names = list(names)
    spellings = {name.lower(): name for name in names}
    copies = {}
    for name in names:
        original = original_name(name)
        if not original:
            continue
        present = spellings.get(original.lower())
        if _without_marks(name, _CONFLICT_MARKS):
            copied = [each for each in names if is_copy_of(name, each)]
            copies[name] = present or max(copied, key=len, default=original)
        elif present and _say_much_the_same(folder / name, folder / present):
            copies[name] = present
    return copies


def _say_much_the_same(one: Path, other: Path) -> bool:
    """Return whether at least half of the shorter file's lines stand in the longer one."""
    try:
        shorter, longer = sorted((_lines_of(one), _lines_of(other)), key=len)
    except Refusal:  # Whoever goes on to read it reports that.
        return False
    if not shorter:
        return not longer
    return len(shorter & longer) >= len(shorter) / 2


def _lines_of(path: Path) -> set[str]:
    """Return the lines that say something. Headings and front matter don't count: notes from a template share them."""
    text, _ = decode(Workspace(path.parent, follow_links=True).read_bytes(path, MAX_TEXT_FILE))
    lines = (line.strip() for line in re.sub(_FRONT_MATTER, "", text).splitlines())
    return {line for line in lines if re.search(r"\w", line) and not line.startswith("#")}


def _may_be_a_computer(text: str) -> bool:
    if _pattern("<own_endings>").fullmatch(text):
        return False
    return text != text.lower() or bool(_pattern("<computer_signs>").search(text))


def _without_marks(name: str, marks: tuple[str, ...]) -> str | None:
    """Return the name without any of these marks, or None if it has none."""
    if re.fullmatch(r"[a-z0-9.-]*|[A-Z]*(\.md)?", name) and not re.search("conflict|safebackup", name):
        return None  # Most names, of which a folder may hold thousands.
    stem, extension = os.path.splitext(re.sub(f"(?i)(?:{_RCLONE})+$", "", name))  # rclone's follows the extension.
    marked_stem = _pattern(f"(.+?)(?:{'|'.join(marks)})")
    while match := marked_stem.fullmatch(stem):  # A copy can be copied in turn.
        stem = match[1]
    return stem + extension if extension and stem + extension != name else None


@cache
def _pattern(template: str) -> re.Pattern[str]:
    """Compile a pattern that ignores letter case, with its word lists filled in."""
    word_lists = tomllib.loads(Path(__file__).with_name("conflict_words.toml").read_text(encoding="utf-8"))
    for list_name, words in word_lists.items():
        template = template.replace(f"<{list_name}>", f"(?:{'|'.join(words)})")
    return re.compile(template, re.IGNORECASE)
