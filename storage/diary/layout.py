"""Where each day's file belongs in a diary's folder.

The *plain* place is `2026-10/2026-10-14.md`. The *hashed* one is `e935/13b2ec/2026-10-14.md`, and depends on the salt.
"""

import os
from datetime import date
from pathlib import Path

from inner_life.storage.clock import date_in_name, split_date
from inner_life.storage.diary.plugin_index import latest_dates
from inner_life.storage.files.anchors import anchor, anchor_afresh, require_in_place
from inner_life.storage.files.conflicts import is_copy_of, original_name
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.files.workspace import is_within, names_in
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import decode, digest

SALT_NAME = ".salt"
INDEX_NAME = ".index.jsonl"
CACHE_NAME = ".cache"
GITIGNORE_NAME = ".gitignore"
OWNER_NAME = ".owner.json"
SHARED_NAME = ".shared.json"
_TOP_DIGITS = 4
_ALL_DIGITS = 10
_DAYS_TO_TEST_THE_SALT = 30


def day_of_file(path: str) -> date | None:
    """Return the day that a file of this name holds, if any. A sync service's copy of a day is that day too."""
    name = os.path.basename(path)
    if ".md" not in name.lower():
        return None
    stem, extension = os.path.splitext(name)
    if extension.lower() == ".md" and (day := date_in_name(stem)):
        return day
    if found := split_date(name):
        day, after_the_date = found
        if is_copy_of(name, name.removesuffix(after_the_date) + ".md"):
            return day
    original = original_name(name)
    return day_of_file(original) if original else None


def hide_from_git(new_diary: Path, workspace: Path) -> None:
    """Have git ignore a diary that lies inside its workspace."""
    if is_within(new_diary, workspace) and not (new_diary / GITIGNORE_NAME).exists():
        replace_file(new_diary / GITIGNORE_NAME, b"*\n", PRIVATE_FILE)


class Layout:
    """The places in one diary's folder. `hidden` chooses hashed places for new days."""

    def __init__(self, root: Path, *, hidden: bool, salt: str | None, workspace: Path) -> None:
        self.root = root
        self.index = root / INDEX_NAME
        self.cache = root / CACHE_NAME
        self._salt_file = root / SALT_NAME
        self._hidden = hidden
        self._given_salt = salt
        self._workspace = workspace
        self._next_salt = os.urandom(16).hex()
        anchor_afresh(root)

    def create(self) -> None:
        """Make the diary's folder, if it isn't there yet."""
        if not os.path.isdir(self.root):
            self._require_usable_root()
            make_folder(self.root, PRIVATE_FOLDER)
            hide_from_git(self.root, self._workspace)
        anchor(self.root)

    def salt(self) -> str:
        """Return the salt, or "". It is read each time, so that all servers agree after it is lost or restored."""
        if self._given_salt:
            return self._given_salt
        try:
            text, _ = decode(self._salt_file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return ""
        return text.strip()

    def place(self, day: date) -> Path:
        """Return where `day` would be written. This changes nothing."""
        return Path(self._hashed(day, self.salt() or self._next_salt) if self._hidden else self._plain(day))

    def settle(self, day: date) -> Path:
        """Return where to write `day`, saving a salt first if one is needed. The caller holds the diary's lock."""
        if not self._hidden:
            return Path(self._plain(day))
        salt = self.salt()
        if not salt:
            salt = self._next_salt
            replace_file(self._salt_file, f"{salt}\n".encode(), PRIVATE_FILE)
        return Path(self._hashed(day, salt))

    def expected(self, day: date) -> list[str]:
        """Return the day's plain place, and its hashed one if there is a salt."""
        salt = self._salt_if_readable()
        return [self._plain(day), self._hashed(day, salt)] if salt else [self._plain(day)]

    def has_page(self, day: date) -> bool:
        """Return whether `day` has a file. The hook asks on every turn, so this seldom looks through every folder."""
        self._require_usable_root()
        if any(_holds(os.path.dirname(path), day) for path in self.expected(day)):
            return True
        return self._may_be_under_another_salt(day) and any(_holds(folder, day) for folder in self._hashed_folders())

    def _may_be_under_another_salt(self, day: date) -> bool:
        if indexed := latest_dates(self.index):
            return day.isoformat() in indexed
        salt = self._salt_if_readable()
        if not salt:
            return True
        # If this salt leads to a recent day, it is the one in use.
        recent = range(max(day.toordinal() - _DAYS_TO_TEST_THE_SALT, 1), day.toordinal())
        return not any(os.path.exists(self._hashed(date.fromordinal(each), salt)) for each in recent)

    def _hashed_folders(self) -> list[str]:
        tops = [os.path.join(self.root, name) for name in names_in(self.root) if len(name) == _TOP_DIGITS]
        return [os.path.join(top, name) for top in tops for name in names_in(top)]

    def _salt_if_readable(self) -> str:
        try:
            return self.salt()
        except OSError:  # Days are found without it too, and `doctor` reports it.
            return ""

    def _require_usable_root(self) -> None:
        """Refuse if the diary's folder has gone, or something else stands in its place."""
        if os.path.lexists(self.root) and not os.path.isdir(self.root):
            raise Refusal(Problem("diary_not_a_folder"), kind="broken")
        require_in_place(self.root)

    def _plain(self, day: date) -> str:
        return os.path.join(self.root, f"{day.year:04}-{day.month:02}", f"{day}.md")

    def _hashed(self, day: date, salt: str) -> str:
        digits = digest(f"{salt}|{day}")
        return os.path.join(self.root, digits[:_TOP_DIGITS], digits[_TOP_DIGITS:_ALL_DIGITS], f"{day}.md")


def _holds(folder: str, day: date) -> bool:
    return any(day_of_file(name) == day for name in names_in(folder))
