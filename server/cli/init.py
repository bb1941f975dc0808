"""`inner-life init`."""

import os
from argparse import ArgumentParser, Namespace

from inner_life.server.briefing.sections import section_text
from inner_life.server.character import Character
from inner_life.server.cli import new_character
from inner_life.server.cli.first_language import system_language
from inner_life.server.cli.new_character import starter
from inner_life.server.language import tr
from inner_life.server.settings import load_settings
from inner_life.storage.files.durable import make_folder
from inner_life.storage.files.rewriting import replace_if_unchanged
from inner_life.storage.files.workspace import any_case
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.problems import Problem
from inner_life.storage.text import one_line, tidy


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("--name", help=tr("the character's name (default: the folder's)"))


def run(arguments: Namespace) -> None:
    settings = load_settings(vars(arguments) | {"workspace": arguments.folder}, must_exist=False)
    settings = new_character.settle_language(settings, system_language())
    character = Character(settings)
    name = one_line(tidy(arguments.name or settings.workspace.name)) or "Sam"

    persona = character.persona.folder()
    problems: list[Problem] = []
    files = {new_character.settings_path(settings): new_character.settings_text(character, keep_conversations=True)}
    if any(section_text(character, section, problems) for section in SECTIONS) or problems:
        # There is a persona already, and a starter's details would contradict it.
        print(tr("Kept the persona in {folder}", folder=persona))
    else:
        files |= {any_case(persona, file): starter(file, name) for file in ("SOUL.md", "IDENTITY.md", "USER.md")}
    files[any_case(character.life.root, "WORLD.md")] = starter("WORLD.md", name)
    for path, text in files.items():
        if os.path.lexists(path):
            print(tr("Kept {file}", file=path))
        else:
            make_folder(path.parent)
            replace_if_unchanged(path, None, text.encode(), name=path.name)
            print(tr("Made {file}", file=path))

    new_character.print_what_to_know(settings)
    print("\n" + tr("Next: make SOUL.md and WORLD.md your own, in any language. Then, for dsh or another host:"))
    print(new_character.connect_line(settings))
