"""Where a day's file belongs."""

import os
from contextlib import suppress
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
_DAYS_THAT_VOUCH_FOR_A_SALT = 30


def day_of_file(path: str) -> date | None:
    """A sync service's copy of a day is that day too."""
    name = os.path.basename(path)
    if name[-3:].lower() != ".md":
        return None
    if day := date_in_name(name[:-3]):
        return day
    if original := original_name(name):
        return day_of_file(original)
    found = split_date(name)
    return found[0] if found and is_copy_of(name, f"{name.removesuffix(found[1])}.md") else None


def hide_from_git(new_diary: Path, workspace: Path) -> None:
    if is_within(new_diary, workspace) and not (new_diary / GITIGNORE_NAME).exists():
        replace_file(new_diary / GITIGNORE_NAME, b"*\n", PRIVATE_FILE)


class Layout:
    def __init__(self, root: Path, *, hidden: bool, salt: str | None, workspace: Path) -> None:
        self.root = root
        self.index = root / INDEX_NAME
        self.cache = root / CACHE_NAME
        self._hidden = hidden
        self._given_salt = salt
        self._workspace = workspace
        self._next_salt = os.urandom(16).hex()
        anchor_afresh(root)

    def create(self) -> None:
        if not os.path.isdir(self.root):
            self._require_room()
            make_folder(self.root, PRIVATE_FOLDER)
            hide_from_git(self.root, self._workspace)
        anchor(self.root)

    def salt(self) -> str:
        """Read each time, so that all servers agree again after it is lost or restored."""
        if self._given_salt:
            return self._given_salt
        try:
            with open(os.path.join(self.root, SALT_NAME), "rb", buffering=0) as file:
                return decode(file.read())[0].strip()
        except (FileNotFoundError, NotADirectoryError):
            return ""

    def place(self, day: date) -> Path:
        """Where `day` is written. While there is no salt, that is under the one that `settle` would make."""
        return Path(self._hashed(day, self.salt() or self._next_salt) if self._hidden else self._plain(day))

    def settle(self, day: date) -> Path:
        """Like `place`, but makes the salt. The caller holds the diary's lock."""
        if not self._hidden:
            return Path(self._plain(day))
        if not (salt := self.salt()):
            salt = self._next_salt
            replace_file(self.root / SALT_NAME, f"{salt}\n".encode(), PRIVATE_FILE)
        return Path(self._hashed(day, salt))

    def expected(self, day: date) -> list[str]:
        """The day's place in each layout."""
        with suppress(OSError):  # Days are found without the salt, too.
            if salt := self.salt():
                return [self._plain(day), self._hashed(day, salt)]
        return [self._plain(day)]

    def has_page(self, day: date) -> bool:
        """For the hook, so it looks through every folder only on a sign that the page may be under another salt."""
        self._require_room()
        if any(_holds(os.path.dirname(path), day) for path in self.expected(day)):
            return True
        indexed = latest_dates(self.index)
        may_be_elsewhere = day.isoformat() in indexed if indexed else not self._finds_days_before(day)
        return may_be_elsewhere and any(
            _holds(os.path.join(self.root, top, below), day)
            for top in names_in(self.root)
            if len(top) == 4
            for below in names_in(os.path.join(self.root, top))
        )

    def _require_room(self) -> None:
        """Refuses if the diary's folder has gone, or something else stands in its place."""
        if os.path.lexists(self.root) and not os.path.isdir(self.root):
            raise Refusal(Problem("diary_not_a_folder"), kind="broken")
        require_in_place(self.root)

    def _finds_days_before(self, day: date) -> bool:
        """Whether the present salt leads to any of them."""
        earlier = range(max(day.toordinal() - _DAYS_THAT_VOUCH_FOR_A_SALT, 1), day.toordinal())
        return any(os.path.exists(path) for each in earlier for path in self.expected(date.fromordinal(each))[1:])

    def _plain(self, day: date) -> str:
        return os.path.join(self.root, day.isoformat()[:7], f"{day}.md")

    def _hashed(self, day: date, salt: str) -> str:
        digits = digest(f"{salt}|{day}")
        return os.path.join(self.root, digits[:4], digits[4:10], f"{day}.md")


def _holds(folder: str, day: date) -> bool:
    return any(day_of_file(name) == day for name in names_in(folder))
