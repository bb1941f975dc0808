"""`inner-life context`."""

from argparse import ArgumentParser, Namespace

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, print_data, warn
from inner_life.server.language import tr
from inner_life.server.operations.turn import preview
from inner_life.server.settings import CONTEXT_BUDGET


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--part", type=str.lower, choices=("persona", "life"))


def run(arguments: Namespace) -> None:
    settings = command_settings(arguments)
    budget = (settings.budget or CONTEXT_BUDGET) - len("\n")
    character = Character(settings)
    if character.has("persona") and arguments.part != "life" and character.persona.is_overlooked():
        warn(tr("SOUL.md at the workspace's root loads only if you pass --workspace"))
    if text := preview(Caller(character, settings.audience), budget, half=arguments.part).text:
        print_data(f"{text}\n")
