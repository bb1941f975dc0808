"""`inner-life import`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from inner_life.server.character import Character
from inner_life.server.cli import new_character
from inner_life.server.cli.console import progress_bar
from inner_life.server.cli.first_language import language_of, system_language
from inner_life.server.importing.card import Card
from inner_life.server.importing.card_plan import plan_book, plan_card
from inner_life.server.importing.chat import Chat
from inner_life.server.importing.chat_import import import_chats
from inner_life.server.importing.detection import ChatFile, recognise
from inner_life.server.importing.lorebook import Book
from inner_life.server.importing.plan import NewFile, Plan, add_files
from inner_life.server.language import speaking, tr, tr_count
from inner_life.server.language.problems import sentence
from inner_life.server.roles import may
from inner_life.server.settings import DEFAULT, Settings, load_settings
from inner_life.storage.files.durable import locked
from inner_life.storage.files.workspace import any_case
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line, tidy

_SAMPLE_CHARACTERS = 2000
_SAMPLE_ENTRIES = 200
_AMPLE_DESCRIPTION = 200
_LONGEST_NAME = 80
_QUICK_TO_INDEX = 1000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=tr("a character card, a lorebook, or chats"))
    parser.add_argument("--user", metavar="NAME", help=tr("your name, for where the file speaks of the user"))


def run(arguments: Namespace) -> None:
    given = load_settings(vars(arguments), must_exist=False)
    new_character.settle_language(given, system_language())
    path = Path(arguments.file).expanduser()
    user = one_line(tidy(arguments.user or ""))[:_LONGEST_NAME].strip()
    if not path.is_file():
        raise Refusal(tr("{file} is not a file. Check the path.", file=path), kind="not_found")
    was_unsettled = _language_is_unsettled(given)
    message_count = 0
    with path.open("rb") as file, _naming(path):
        found = recognise(path, file)
        likely = system_language() if isinstance(found, ChatFile) else language_of(_sample(found))
        character = Character(new_character.settle_language(given, likely))
        if character.persona.is_overlooked():
            raise Refusal(Problem("would_hide_persona"), kind="broken")
        if isinstance(found, ChatFile):
            message_count = _import_chats(character, found, file, user)
        elif isinstance(found, Card):
            _carry_out(character, lambda: _whole_character(character, found, user), is_card=True)
        else:
            _carry_out(character, lambda: plan_book(character, found, user), is_card=False)

    if was_unsettled and likely == "en" and system_language() == "zh":
        _offer_chinese()
    if isinstance(found, Card):
        new_character.print_what_to_know(character.settings)
        print("\n" + tr("Next: read SOUL.md, since the model will follow it. Then, for dsh or another host:"))
        print(new_character.connect_line(character.settings))
    elif os.path.isdir(given.workspace) and "memory" not in load_settings(vars(arguments)).toolsets:
        print("\n" + tr("For recall to find this, add `memory` to `toolsets` in inner-life.toml."))
    elif message_count > _QUICK_TO_INDEX:
        _index(Character(load_settings(vars(arguments))))


def _language_is_unsettled(settings: Settings) -> bool:
    return settings.sources["language"] == DEFAULT and not os.path.lexists(new_character.settings_path(settings))


def _offer_chinese() -> None:
    with speaking("zh"):
        hint = tr(
            "The file is not in Chinese, so the character speaks English. For Chinese, import it into a new folder "
            'with --language zh, or set language = "zh" in inner-life.toml.'
        )
    print("\n" + hint)


def _index(character: Character) -> None:
    """Index the chats now, with a person watching, rather than in a turn that the host would time out."""
    if not may(character.settings.audience, "see memory"):
        return
    print("\n" + tr("Indexing them for recall. If you stop this, the first recall finishes it."), flush=True)
    character.diary.make_folder_for_caches()
    with progress_bar(tr("Indexing")) as progress:
        character.recall_index.catch_up(progress)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except Refusal as refusal:
        cause = sentence(refusal.reason)
        raise Refusal(tr("{file} was not imported. {cause}", file=path.name, cause=cause), kind=refusal.kind) from None


def _sample(found: Card | Book) -> str:
    """Return some of the file's text, by which to tell its language."""
    texts: list[str] = []
    book: Book | None
    if isinstance(found, Card):
        texts = [found.name, found.other_fields["first_mes"], *found.texts.values()]
        # A lorebook may be another author's, and outweigh a character who is described in another language.
        book = found.book if len(found.texts["description"]) < _AMPLE_DESCRIPTION else None
    else:
        book = found
    if book:
        texts += [each.entry.text for each in book.entries[:_SAMPLE_ENTRIES] if each.entry.enabled]
    return " ".join(text[:_SAMPLE_CHARACTERS] for text in texts)


def _whole_character(character: Character, card: Card, user: str) -> Plan:
    plan = plan_card(character, card, user)
    about_user = new_character.starter("USER.md", "")
    if user:
        about_user = tr("They are called {name}.", name=user) + "\n\n" + about_user
    plan.files[any_case(character.persona.folder(), "USER.md")] = about_user.encode()
    return plan


def _add_settings(character: Character, *, is_card: bool) -> list[Path]:
    """Write `inner-life.toml` for a new character. One that has done without it gets none: it would move its diary.

    So this must come before any other file, or a character whose import was killed would pass for an old one.
    """
    if character.exists() and not is_card:
        return []
    path = new_character.settings_path(character.settings)
    character.workspace.require(path)
    text = new_character.settings_text(character, keep_conversations=is_card)
    return add_files([NewFile(path, text.encode())])


def _carry_out(character: Character, make_plan: Callable[[], Plan], *, is_card: bool) -> None:
    plan, folder = make_plan(), character.persona.folder()
    paths = plan.paths_to_change()
    for path in paths:
        boundary = character.persona.boundary if path.is_relative_to(folder) else character.workspace
        boundary.require(path)
    made = _add_settings(character, is_card=is_card) if plan.files else []
    if paths:
        with locked(folder):
            plan = make_plan()  # Another import may have come first.
            made += plan.carry_out()
    changes = [tr("Made {file}", file=path) for path in made]
    changes += [tr("Updated {file}", file=rewrite.path) for rewrite in plan.rewrites]
    _report(plan, changes)


def _import_chats(character: Character, chats: ChatFile, file: BinaryIO, user: str) -> int:
    """Return the number of messages in the file."""
    size = os.fstat(file.fileno()).st_size
    changes: list[str] = []

    def add_settings_if_new() -> None:
        changes.extend(tr("Made {file}", file=path) for path in _add_settings(character, is_card=False))

    with progress_bar(tr("Importing")) as progress:

        def read_chats() -> Iterator[Chat]:
            for chat in chats.read():
                yield chat
                progress(file.tell(), size)

        done = import_chats(character, read_chats(), user=user, before_writing=add_settings_if_new, progress=progress)
    if done.file_count:
        folder = character.chats.folder()
        changes.append(
            tr_count("Made {count} file in {folder}", "Made {count} files in {folder}", done.file_count, folder=folder)
        )
    _report(done.report, changes)
    return done.message_count


def _report(plan: Plan, changes: list[str]) -> None:
    for heading, lines in ((tr("Took:"), plan.taken), (tr("Left out:"), plan.left_out)):
        if lines:
            print(heading, *(f"  {line}" for line in lines), sep="\n", end="\n\n")
    print("\n".join(changes) or tr("There is nothing new in it, so nothing was changed."))
