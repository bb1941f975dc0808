"""Gives the default diary to one character, hands it over, and tells the others where they stand.

`load_settings` only reads the records in `storage/diary/ownership.py` to choose a diary. This module changes them.
"""

import re
import shlex
import sys
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.settings import DEFAULT, Settings
from inner_life.storage.diary import transfer
from inner_life.storage.diary.diary import Diary
from inner_life.storage.diary.layout import SHARED_NAME
from inner_life.storage.diary.ownership import UNKNOWN_OWNER, owner_of
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, locked, make_folder, replace_file
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal
from inner_life.storage.search.erasing import discard_caches


def settle_diary(settings: Settings, *, is_connecting: bool = False) -> Settings:
    """Bring the records up to date for this folder, and return the settings with the diary that it then has.

    The first character that the user names or connects becomes the default diary's owner. A later one is recorded as
    the owner of its own diary, so that it keeps that if it is moved.
    """
    is_chosen = settings.named or is_connecting
    return _settle(settings, may_claim=is_chosen, may_record=is_chosen)


def record_own_diary(settings: Settings) -> None:
    """Record a diary that has just been written to. Until then, a character that nobody named gets no key file."""
    _settle(settings, may_claim=False, may_record=True)


def take_diary(settings: Settings, diary: Path) -> None:
    """Make this folder the owner of `diary`. If it has one already, the two are merged."""
    diaries = settings.diaries
    make_folder(diaries.default, PRIVATE_FOLDER)
    with locked(diaries.default):
        owned = diaries.owned_by(settings.workspace)
        earlier = diaries.unrecorded_place(settings.workspace)
        if not owned and earlier != diary and earlier.is_dir():
            diaries.record(earlier, settings.workspace)  # So that its move is taken up again if we are killed.
        if diary not in owned:
            if diary == diaries.default:
                _close_shared_period(settings)
            diaries.record(diary, settings.workspace)
        _tidy_records(settings)


def copy_shared_entries(settings: Settings) -> int:
    """Copy to this character what the default diary held when it last changed hands. Return how many were new."""
    diaries = settings.diaries
    source, target = _open(settings), Character(settings).diary
    belongs_to_another = owner_of(diaries.default) and diaries.default not in diaries.owned_by(settings.workspace)
    counts = diaries.shared_entries() if belongs_to_another else transfer.count_entries(source)
    copied = transfer.copy_entries(source, target, counts)
    if settings.sources["dir"] == DEFAULT and target.root.is_dir():
        replace_file(target.root / SHARED_NAME, _handover_id(settings), PRIVATE_FILE)  # This ends the notice.
    return copied


def notices_for_owner(settings: Settings) -> list[str]:
    """Return what the user should know about entries that may be this character's, and aren't in its diary."""
    if not _has_own_diary(settings):
        return []
    default = settings.diaries.default
    owner = owner_of(default)
    take = diary_command(settings, "take")
    if owner is None:
        notice = tr(
            "This character was found without --workspace, so it has a diary of its own, and not the default one in "
            "{diary}. If that one is this character's, run: {command}",
            diary=default,
            command=take,
        )
        return [notice]
    if owner == UNKNOWN_OWNER:
        notice = tr(
            "The record of who owns the diary in {diary} can't be read. If it is this character's, run: {command}",
            diary=default,
            command=take,
        )
        return [notice]

    notices = [
        tr(
            "A character that was in this folder earlier has its diary in {diary}. If this is the same one, run: "
            "{command}",
            diary=diary,
            command=diary_command(settings, "take", str(diary)),
        )
        for diary in _left_behind(settings)
    ]
    if _may_have_shared(settings) and not owner.is_at(settings.workspace):
        notices.append(
            tr(
                "The default diary, {diary}, belongs to the character in {folder}. If this character used to share it, "
                "its old entries are there. To copy them, run: {command}",
                diary=default,
                folder=owner.workspace,
                command=diary_command(settings, "copy"),
            )
        )
    return notices


def notice_for_model(settings: Settings, *, has_found_nothing: bool) -> str:
    """Return the same news for the character itself, with no path in it, or "".

    Once the default diary has an owner, most other characters never shared it. They hear only when they find nothing.
    """
    if not _has_own_diary(settings):
        return ""
    owner = owner_of(settings.diaries.default)
    if owner == UNKNOWN_OWNER or (owner is None and _open(settings).looks_written()):
        return tr(
            "You have a new diary, since the default one has not been given to you. If your old entries are there, "
            "the user can run `inner-life diary take` in your folder. Tell them, and don't run it yourself."
        )
    if has_found_nothing and _left_behind(settings):
        return tr(
            "You have a new diary. If you kept one before, the user can run `inner-life diary` in your folder to get "
            "it back. Tell them, and don't run it yourself."
        )
    if has_found_nothing and _may_have_shared(settings):
        return tr(
            "The default diary now belongs to another character. If you used to share it, the user can run "
            "`inner-life diary copy` in your folder for your old entries. Tell them, and don't run it yourself."
        )
    return ""


def diary_command(settings: Settings, *words: str) -> str:
    """Return an `inner-life diary` command for this folder, as the user would type it."""
    line = ["inner-life", "diary", *words, "--workspace", str(settings.workspace)]
    if sys.platform == "win32":
        return " ".join(word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"' for word in line)
    return shlex.join(line)


def _settle(settings: Settings, *, may_claim: bool, may_record: bool) -> Settings:
    # A running server's folder may have been moved from under it. It keeps the diary that it has.
    if settings.sources["dir"] != DEFAULT or not settings.workspace.is_dir():
        return settings
    diaries = settings.diaries
    if not _is_settled(settings, may_claim=may_claim, may_record=may_record):
        try:
            make_folder(diaries.default, PRIVATE_FOLDER)
            with locked(diaries.default):  # All is read again under it, so that of two first runs one wins.
                _update_records(settings, may_claim=may_claim, may_record=may_record)
        except (OSError, Refusal) as error:  # A read-only or full disk mustn't stop a reader.
            log_failure("Could not record whose diary this is", error)
    return settings.with_usual_diary()


def _is_settled(settings: Settings, *, may_claim: bool, may_record: bool) -> bool:
    """Return whether the records need no change, as on nearly every run."""
    diaries = settings.diaries
    if may_claim and not owner_of(diaries.default) and settings.holds_character:
        return False
    owned = diaries.owned_by(settings.workspace)
    if not owned:
        return not (may_record and settings.holds_character)
    owner = owner_of(owned[0])
    return len(owned) == 1 and owner is not None and owner.is_at(settings.workspace)


def _update_records(settings: Settings, *, may_claim: bool, may_record: bool) -> None:
    diaries = settings.diaries
    if may_claim and not owner_of(diaries.default) and settings.holds_character:
        take_diary(settings, diaries.default)
    elif diaries.owned_by(settings.workspace):
        _tidy_records(settings)
    elif may_record:
        diaries.record(diaries.unrecorded_place(settings.workspace), settings.workspace)


def _tidy_records(settings: Settings) -> None:
    """Record where the workspace now is, and merge its diaries if it has several."""
    diary, *extras = settings.diaries.owned_by(settings.workspace)
    settings.diaries.record(diary, settings.workspace)
    for extra in extras:
        transfer.move_days(_open(settings, extra), _open(settings, diary))


def _close_shared_period(settings: Settings) -> None:
    """Before the default diary changes hands, note which entries others may copy, and drop what they cached in it."""
    diary = _open(settings)
    settings.diaries.record_shared_entries(transfer.count_entries(diary))
    discard_caches(diary.cache_folder)  # They hold other characters' notes, which their `forget` would now miss.


def _has_own_diary(settings: Settings) -> bool:
    is_elsewhere = settings.sources["dir"] == DEFAULT and settings.dir != settings.diaries.default
    return is_elsewhere and "diary" in settings.toolsets and settings.holds_character


def _left_behind(settings: Settings) -> list[Path]:
    """Return the diaries that were recorded for this path, under a key that the folder no longer has."""
    owners = settings.diaries.owners()
    return [diary for diary, owner in owners.items() if diary != settings.dir and owner.is_at(settings.workspace)]


def _may_have_shared(settings: Settings) -> bool:
    """Return whether the default diary has entries from before its owner, which this character hasn't copied."""
    if not settings.diaries.shared_entries():
        return False
    copied = settings.dir / SHARED_NAME
    return not (copied.is_file() and copied.read_bytes() == _handover_id(settings))


def _handover_id(settings: Settings) -> bytes:
    """Return a value that is different each time the default diary changes hands."""
    return repr(settings.diaries.shared_entries()).encode()


def _open(settings: Settings, folder: Path | None = None) -> Diary:
    """Open the diary in `folder`, or the default one."""
    return Character(settings._replace(dir=folder or settings.diaries.default)).diary
