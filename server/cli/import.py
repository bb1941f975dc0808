"""`inner-life import`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from inner_life.server.character import Character
from inner_life.server.cli import new_character
from inner_life.server.cli.console import progress_bar
from inner_life.server.cli.first_language import language_of, system_language
from inner_life.server.importing.card import Card
from inner_life.server.importing.card_plan import character_name, plan_book, plan_card, user_name
from inner_life.server.importing.chat_staging import ChatStaging
from inner_life.server.importing.detection import ChatFile, recognise
from inner_life.server.importing.lorebook import Book
from inner_life.server.importing.plan import Plan, add_files
from inner_life.server.language import tr, tr_count
from inner_life.server.language.problems import sentence
from inner_life.server.settings import load_settings
from inner_life.storage.files.durable import PRIVATE_FILE, locked, make_folder
from inner_life.storage.files.workspace import any_case
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import one_line, tidy

_SAMPLE_CHARACTERS = 2000
_TELLING_DESCRIPTION = 200
_LONGEST_NAME = 80
_QUICK_TO_INDEX = 1000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=tr("a character card, a lorebook, or chats"))
    parser.add_argument("--user", metavar="NAME", help=tr("your name, for where the file speaks of the user"))


def run(arguments: Namespace) -> None:
    given = load_settings(vars(arguments), must_exist=False)
    new_character.settle_language(given, system_language())
    path, user = Path(arguments.file).expanduser(), one_line(tidy(arguments.user or ""))[:_LONGEST_NAME].strip()
    if not path.is_file():
        raise Refusal(tr("{file} is not a file. Check the path.", file=path))
    with path.open("rb") as file, _naming(path):
        found = recognise(path, file)
        likely = system_language() if isinstance(found, ChatFile) else language_of(_sample(found))
        character = Character(new_character.settle_language(given, likely))
        if character.persona.is_overlooked():
            raise Refusal(Problem("would_hide_persona"), kind="broken")
        messages = 0
        if isinstance(found, ChatFile):
            messages = _import_chats(character, found, file, user)
        elif isinstance(found, Card):
            _carry_out(character, lambda: _whole_character(character, found, user))
        else:
            _carry_out(character, lambda: _lore_alone(character, found, user))

    if isinstance(found, Card):
        new_character.print_what_to_know(character.settings)
        print("\n" + tr("Next: read SOUL.md, since the model will follow it. Then, for dsh or another host:"))
        print(new_character.connect_line(character.settings))
    elif os.path.isdir(given.workspace) and "memory" not in load_settings(vars(arguments)).toolsets:
        print("\n" + tr("For recall to find this, add `memory` to `toolsets` in inner-life.toml."))
    elif messages > _QUICK_TO_INDEX:
        _index(Character(load_settings(vars(arguments))))


def _index(character: Character) -> None:
    """Now, with a person watching, rather than in a turn that the host would time out."""
    if character.settings.shared:
        return
    print("\n" + tr("Indexing them for recall. If you stop this, the first recall finishes it."), flush=True)
    character.diary.make_room_for_caches()
    with progress_bar(tr("Indexing")) as progress:
        character.recall_index.ask(lambda _: None, progress)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        cause = sentence(refusal.reason)
        raise Refusal(tr("{file} was not imported. {cause}", file=path.name, cause=cause)) from None


def _sample(found: Card | Book) -> str:
    texts = [found.name, found.other_fields["first_mes"], *found.texts.values()] if isinstance(found, Card) else []
    book = found.book if isinstance(found, Card) else found
    # A lorebook may be another author's, and outweigh a character who is described in another language.
    if book and not (isinstance(found, Card) and len(found.texts["description"]) >= _TELLING_DESCRIPTION):
        texts += [entry.text for entry, _ in book.entries[:200] if entry.enabled]
    return " ".join(text[:_SAMPLE_CHARACTERS] for text in texts)


def _whole_character(character: Character, card: Card, user: str) -> Plan:
    plan = plan_card(character, card, user)
    called = tr("They are called {name}.", name=user) + "\n\n" if user else ""
    plan.files[any_case(character.persona.folder(), "USER.md")] = (
        called + new_character.starter("USER.md", "")
    ).encode()
    plan.files.update(_settings(character))
    return plan


def _lore_alone(character: Character, book: Book, user: str) -> Plan:
    plan = plan_book(character, book, user)
    plan.files.update(_settings_if_new(character) if plan.files else {})
    return plan


def _settings(character: Character) -> dict[Path, bytes]:
    return {new_character.settings_path(character.settings): new_character.settings_text(character).encode()}


def _settings_if_new(character: Character) -> dict[Path, bytes]:
    """Settings would move the diary of a character that has done without them."""
    return {} if character.exists() else _settings(character)


def _carry_out(character: Character, make_plan: Callable[[], Plan]) -> None:
    plan, folder = make_plan(), character.persona.folder()
    made: list[Path] = []
    if new := [path for path in plan.files if not os.path.lexists(path)]:
        for path in new:
            (character.persona.boundary if path.is_relative_to(folder) else character.workspace).require(path)
        make_folder(folder)
        with locked(folder):
            # Another import may have come first.
            again = make_plan() if any(map(os.path.lexists, new)) else plan
            made = add_files(again.files.items())
    _report(plan, [tr("Made {file}", file=path) for path in made])


def _import_chats(character: Character, chats: ChatFile, file: BinaryIO, user: str) -> int:
    """Returns the number of new messages."""
    folder, size = character.chats.folder(), os.fstat(file.fileno()).st_size
    character.chats.boundary.require(folder)
    staging = ChatStaging(character, name=character_name(character), user=user_name(character, user))
    with closing(staging):
        with progress_bar(tr("Reading")) as progress:
            for chat in chats.read():
                staging.add(chat)
                progress(file.tell(), size)
        new, made, settings = 0, [], {}
        if staging.counts["messages"]:
            settings = _settings_if_new(character)
            make_folder(folder)
            with locked(folder), progress_bar(tr("Writing")) as progress:
                new = staging.drop_known()
                made = add_files(staging.files(progress), PRIVATE_FILE)
    lines = [tr("Made {file}", file=path) for path in add_files(settings.items())]
    if made:
        lines.append(
            tr_count("Made {count} file in {folder}", "Made {count} files in {folder}", len(made), folder=folder)
        )
    _report(staging.summary(new), lines)
    return new


def _report(plan: Plan, made: list[str]) -> None:
    for heading, lines in ((tr("Took:"), plan.taken), (tr("Left out:"), plan.left_out)):
        if lines:
            print(heading, *(f"  {line}" for line in lines), sep="\n", end="\n\n")
    print("\n".join(made) or tr("There is nothing new in it, so nothing was changed."))
