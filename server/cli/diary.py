"""`inner-life diary`: shows whose each diary is, takes one over, or copies old entries from the default one."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.cli.console import require_diary_access
from inner_life.server.default_diary import (
    copy_shared_entries,
    diary_command,
    notices_for_owner,
    settle_diary,
    take_diary,
)
from inner_life.server.language import speak, tr, tr_count
from inner_life.server.settings import DEFAULT, Settings, load_settings
from inner_life.storage.diary.ownership import UNKNOWN_OWNER, owner_of
from inner_life.storage.problems import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        type=str.lower,
        choices=("take", "copy"),
        help=tr("take: give this character the default diary; copy: copy the entries that it shared to its own"),
    )
    parser.add_argument("diary", nargs="?", metavar="DIARY", help=tr("with take: another diary to give it"))


def run(arguments: Namespace) -> None:
    # Not `command_settings`: only looking mustn't make this character the owner.
    settings = load_settings(vars(arguments))
    speak(settings.language)
    require_diary_access(Character(settings))
    if arguments.action == "take":
        _take(settings, arguments.diary)
    elif arguments.diary:
        raise Refusal(tr("Only `take` is followed by a diary. Name the character with --workspace."))
    elif arguments.action == "copy":
        _copy(settings)
    else:
        _show(settings)


def _show(settings: Settings) -> None:
    diaries = settings.diaries
    print(tr("The diary of {folder} is in {diary}.", folder=settings.workspace, diary=settings.dir))
    if not owner_of(diaries.default):
        print(tr("The default diary, {diary}, has no owner yet.", diary=diaries.default))
    for diary, owner in diaries.owners().items():
        if owner == UNKNOWN_OWNER:
            print(tr("{diary} has an owner whose record can't be read.", diary=diary))
        elif owner.is_in_place():
            print(tr("{diary} belongs to {folder}.", diary=diary, folder=owner.workspace))
        else:
            print(tr("{diary} belongs to a character last seen in {folder}.", diary=diary, folder=owner.workspace))
    for notice in notices_for_owner(settings):
        print(notice)


def _take(settings: Settings, name: str | None) -> None:
    diaries = settings.diaries
    diary = Path(os.path.abspath(os.path.expanduser(name))) if name else diaries.default
    if diary != diaries.default and not (diary.parent == diaries.others and diary.is_dir()):
        raise Refusal(
            tr("{diary} is not a diary that `inner-life diary` lists. To use it, set `dir`.", diary=diary),
            kind="not_found",
        )
    if settings.sources["dir"] != DEFAULT:
        raise Refusal(
            tr("This character's diary is set by {source}. Remove `dir` there first.", source=settings.sources["dir"])
        )
    if not (settings.named or settings.holds_character):
        raise Refusal(tr("There is no character in {folder}. Pass --workspace.", folder=settings.workspace))

    earlier = owner_of(diary)
    rival = earlier if earlier and earlier.is_in_place() and not earlier.is_at(settings.workspace) else None
    if rival and diary != diaries.default:
        raise Refusal(tr("{diary} belongs to {folder}.", diary=diary, folder=rival.workspace), kind="conflict")
    take_diary(settings, diary)
    print(tr("The diary of {folder} is in {diary}.", folder=settings.workspace, diary=settings.with_usual_diary().dir))
    if rival:
        print(
            tr(
                "The character in {folder} now has an empty diary. To give it a copy of the entries so far, run: "
                "{command}",
                folder=rival.workspace,
                command=diary_command(settings._replace(workspace=Path(rival.workspace)), "copy"),
            )
        )


def _copy(settings: Settings) -> None:
    default = settings.diaries.default
    if settings.sources["dir"] == DEFAULT and not owner_of(default):
        command = diary_command(settings, "take")
        raise Refusal(tr("The default diary has no owner yet. To make it this one's, run: {command}", command=command))
    settings = settle_diary(settings, is_connecting=True)
    if settings.dir == default:
        raise Refusal(tr("This character has the default diary itself, so there is nothing to copy."))
    copied = copy_shared_entries(settings)
    print(
        tr_count("Copied {count} entry to {diary}.", "Copied {count} entries to {diary}.", copied, diary=settings.dir)
    )
    if copied:
        print(tr("An entry doesn't say who wrote it, so the copy has those of every character that shared the diary."))
