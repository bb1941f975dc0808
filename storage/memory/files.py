"""Where memory's files are, and what their names say.

A file's *name* here is its path within `memory/`, such as `people/noor.md`. The name of `MEMORY.md` is "".
Its *unit* is the short key that stands for it in a ref.
"""

import os
import re
import unicodedata
from datetime import date
from pathlib import Path

from inner_life.storage.clock import date_in_name, split_date
from inner_life.storage.files.conflicts import copies_in, is_copy_of, is_copy_of_folder, original_name
from inner_life.storage.files.stamps import stamp_of
from inner_life.storage.files.tree import Files, FileTree, stamped
from inner_life.storage.files.workspace import any_case, likely_case
from inner_life.storage.persona.persona import Persona
from inner_life.storage.persona.sections import DAILY, MEMORY
from inner_life.storage.text import digest

KEY_LENGTH = 8
"""Of the start of a note's id, which is the same for all notes in the same words."""
SOURCE = "memory"
"""What a note's ref starts with."""
LASTING_NAME = ""
LASTING_UNIT = "main"
"""The name and the unit of `MEMORY.md`."""

DAILY_FOLDER = "daily"
REFLECTIONS_FOLDER = "reflections"
REPLACED_FOLDER = "replaced-notes"
LEARNT_FOLDER = "learnt"
"""Notes that were taken from conversations, in a file for each subject."""
GISTS_FOLDER = "gists"
EARLIER_US_FOLDER = "earlier-us"
CHATS_FOLDER = "imported-chats"
CONVERSATIONS_FOLDER = "conversations"
DREAMING_FOLDER = "dreaming"
"""OpenClaw's reports on its own work with the notes."""
JOBS_FOLDER = ".jobs"
"""What the jobs have dealt with."""
US_FILE = "between-us.md"
WITHHELD_FILE = "withheld.txt"

OUR_FOLDERS = (
    DAILY_FOLDER,
    REFLECTIONS_FOLDER,
    REPLACED_FOLDER,
    LEARNT_FOLDER,
    GISTS_FOLDER,
    EARLIER_US_FOLDER,
    CHATS_FOLDER,
    CONVERSATIONS_FOLDER,
)

_DAY_OF_EVERY_YEAR = r"(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31"
USUAL_DAILY_NAME = re.compile(rf"20[0-9]{{2}}-(?:{_DAY_OF_EVERY_YEAR})\.md")
"""Surely a daily note. There are thousands, and the hook has time to look closely only at the other names."""
_DATE_WITHIN = r"(?<!\d)(\d{4})(?:([-_./])(\d\d?)\2(\d\d?)|(\d\d)(\d\d)|年(\d\d?)月(\d\d?))(?!\d)"
_RESERVED_ON_WINDOWS = r"con|prn|aux|nul|com\d|lpt\d"
_LONGEST_SUBJECT_IN_A_NAME = 40


def is_markdown(name: str) -> bool:
    return name.lower().endswith(".md")


def daily_day(file_name: str) -> date | None:
    """Return the day of a daily note, whose own name starts with its date."""
    found = split_date(file_name) if is_markdown(file_name) else None
    return found[0] if found else None


def file_day(name: str) -> date | None:
    """Return the date that stands anywhere in the name, as in `standup-2026-03-05.md` or `2026/03/05.md`."""
    if is_within_folder(name, LEARNT_FOLDER):  # There it is part of a subject.
        return None
    if day := daily_day(name.rpartition("/")[2]):
        return day
    for match in reversed(list(re.finditer(_DATE_WITHIN, name))):
        year, _, *others = match.groups()
        month, number = (int(group) for group in others if group)
        if year.startswith(("19", "20")) and (day := date_in_name(f"{year}-{month}-{number}")):
            return day
    return None


def hidden_until(name: str) -> date | None:
    """Return the day before which a daily note is hidden. `trip-2031-05-01.md` and `trips/2031-05-01.md` are plans."""
    is_filed_by_topic = bool(topic_of(name.rpartition("/")[0]))
    return file_day(name) if is_daily(name) and not is_filed_by_topic else None


def is_daily(name: str) -> bool:
    """Return whether the file holds one day's notes."""
    if not file_day(name):
        return False
    return bool(daily_day(name.rpartition("/")[2])) or not topic_of(name)


def topic_of(name: str) -> str:
    """Return the words of the name, without its date. A file of learnt notes has its subject as a heading instead."""
    if is_within_folder(name, LEARNT_FOLDER):
        return ""
    undated = re.sub(_DATE_WITHIN, " ", os.path.splitext(name)[0])
    words = re.split(r"[-_/.\s]+", undated)
    return " ".join(word for word in words if not word.isdecimal() and word.lower() not in ("", "日", DAILY_FOLDER))


def unit_of(name: str) -> str:
    """Return the file's key in a ref and in the cache. It starts with the file's date, and gives away no other word."""
    if not name:
        return LASTING_UNIT
    day = file_day(name)
    if not day:
        return digest(name)[:8]
    return str(day) if name == f"{day}.md" else f"{day}~{digest(name)[:6]}"


def is_within_folder(name: str, folder: str) -> bool:
    """Return whether the file lies in that folder of `memory/`, or in a copy of it."""
    top, slash, _ = name.partition("/")
    if not slash or not top.lower().startswith(folder):
        return False
    return top.lower() == folder or is_copy_of_folder(top, folder)


def is_ours_within(name: str, folder: str) -> bool:
    """Return whether we wrote this file or subfolder of that folder.

    An owner may have notes in a folder of the same name, such as `conversations/`. Ours start with a month.
    """
    if not is_within_folder(name, folder):
        return False
    _, _, rest = name.partition("/")
    return re.match(r"\d{4}-\d\d", rest) is not None


def holds_messages(name: str) -> bool:
    """Return whether the file or subfolder has imported chats or kept conversations."""
    return is_within_folder(name, CHATS_FOLDER) or is_ours_within(name, CONVERSATIONS_FOLDER)


def _may_hold_notes(name: str) -> bool:
    return not (holds_messages(name) or is_ours_within(name, EARLIER_US_FOLDER) or name.lower() == US_FILE)


def is_outdated(name: str) -> bool:
    """Return whether the file holds replaced notes. Their folder may have been copied, renamed or moved."""
    return REPLACED_FOLDER in name.rpartition("/")[0].lower()


def holds_current_notes(name: str) -> bool:
    """Return whether the file's notes are facts that still hold, and neither outdated nor a summary of others."""
    is_summary = (
        is_within_folder(name, REFLECTIONS_FOLDER)
        or is_within_folder(name, DREAMING_FOLDER)
        or is_ours_within(name, GISTS_FOLDER)
    )
    return not (is_summary or is_outdated(name))


def is_copy(path: str) -> bool:
    """Return whether a sync service made this file. It may hold notes that were since replaced or forgotten."""
    folder, name = os.path.split(path)
    original = original_name(name)
    if not original:
        return False
    neighbours = [original] if os.path.exists(os.path.join(folder, original)) else []
    return name in copies_in(Path(folder), [name, *neighbours])


class MemoryFiles:
    def __init__(self, persona: Persona) -> None:
        self.persona = persona
        self.boundary = persona.boundary
        self._trees: dict[Path, FileTree] = {}
        self._named_like_copies: set[str] = set()
        """Whether each is a copy depends on its content, so every scan asks again."""

    def lasting(self) -> Path:
        """Return the path of `MEMORY.md`."""
        return any_case(self.persona.folder(), MEMORY.name)

    def folder(self) -> Path:
        """Return the path of `memory/`."""
        return any_case(self.persona.folder(), DAILY.name)

    def subfolder(self, name: str) -> Path:
        return likely_case(self.folder(), name)

    def of_day(self, day: date) -> Path:
        """Return the path of a day's notes. They go in `memory/daily/` for an owner who has that folder."""
        folder = self.subfolder(DAILY_FOLDER)
        if not folder.is_dir():
            folder = self.folder()
        usual, in_capitals = folder / f"{day}.md", folder / f"{day}.MD"
        return in_capitals if os.path.lexists(in_capitals) and not os.path.lexists(usual) else usual

    def of_subject(self, subject: str) -> Path:
        """Return the path of the learnt notes on a subject. Any text gives a name that is safe on every system."""
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", subject).casefold())
        stem = "-".join(words)[:_LONGEST_SUBJECT_IN_A_NAME]
        if not stem or re.fullmatch(_RESERVED_ON_WINDOWS, stem) or original_name(f"{stem}.md"):
            stem = f"subject-{digest(subject.casefold())[:8]}"
        return self.subfolder(LEARNT_FOLDER) / f"{stem}.md"

    def replaced_folders(self) -> tuple[Path, Path]:
        """Return the folder of outdated notes, and that of outdated learnt ones, which must stay as private."""
        return self.subfolder(REPLACED_FOLDER), self.subfolder(LEARNT_FOLDER) / REPLACED_FOLDER

    def name_of(self, path: str | Path) -> str:
        return name_within(self.folder(), str(path))

    def unit_of(self, path: Path) -> str:
        return unit_of(self.name_of(path))

    def shown(self, path: Path) -> str:
        """Return the path within the persona's folder, as a receipt gives it."""
        return path.relative_to(self.persona.folder()).as_posix()

    def scan(self) -> dict[str, Files]:
        """Return every file of notes, with its stamp, by its unit."""
        folder = self.folder()
        if folder not in self._trees:
            self._trees = {folder: self._tree(folder)}
        found = self._trees[folder].current() if self.boundary.allows(folder) else {}
        for path in list(self._named_like_copies):
            if is_copy(path):
                found.pop(self.unit_of(Path(path)), None)
        return found | {LASTING_UNIT: stamped([str(self.lasting())])}

    def guard(self) -> None:
        """Make the next scans cheap for as long as nothing changes, where the system can. It is for a server."""
        for tree in self._trees.values():
            tree.guard()

    def copies(self) -> dict[Path, Path]:
        """Return each copy that a sync service made of a file of notes, with its original. `scan` leaves them out."""
        home, lasting = self.persona.folder(), self.lasting()
        found = {home / name: lasting for name in self.persona.reader.names(home, []) if is_copy_of(name, MEMORY.name)}
        if self.boundary.allows(self.folder()):
            for parent, folders, names in os.walk(self.folder()):
                folders[:] = [name for name in folders if self._enters(os.path.join(parent, name))]
                for name, original in copies_in(Path(parent), names).items():
                    if is_markdown(original):
                        found[Path(parent, name)] = Path(parent, original)
        return found

    def files_of(self, unit: str) -> Files:
        """Return the file of one unit, with its stamp, or nothing if it is gone."""
        if unit == LASTING_UNIT:
            return stamped([str(self.lasting())])
        day = date_in_name(unit) if "-" in unit else None  # Without a hyphen it is a digest, which can be all digits.
        usual = stamped([str(self.folder() / f"{day}.md")]) if day else ()
        return usual or self.scan().get(unit, ())

    def signal(self) -> object:
        """Return a value that changes when we write to any file but `MEMORY.md` and today's."""
        return [stamp_of(self.folder()), stamp_of(self.subfolder(DAILY_FOLDER))]

    def _tree(self, folder: Path) -> FileTree:
        top = str(folder)

        def key_of(path: str) -> str | None:
            name = name_within(top, path)
            if USUAL_DAILY_NAME.fullmatch(name):
                return name.removesuffix(".md")
            if not (is_markdown(name) and _may_hold_notes(name)):
                return None
            if original_name(os.path.basename(path)):
                self._named_like_copies.add(path)
            return unit_of(name)

        return FileTree(folder, key_of, self._enters)

    def _enters(self, subfolder: str) -> bool:
        return _may_hold_notes(f"{self.name_of(subfolder)}/") and self.boundary.allows(subfolder)


def name_within(folder: str | Path, path: str) -> str:
    """Return the path within `folder`, with forward slashes, or "" if it lies outside."""
    prefix = f"{folder}{os.sep}"
    return path.removeprefix(prefix).replace(os.sep, "/") if path.startswith(prefix) else ""
