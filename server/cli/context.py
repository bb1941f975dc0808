"""`inner-life context`."""

from argparse import Namespace

from inner_life.server.character import Character
from inner_life.server.cli.console import print_data
from inner_life.server.delivery.courier import Courier
from inner_life.server.settings import CONTEXT_BUDGET, load_settings


def run(arguments: Namespace) -> None:
    settings = load_settings(vars(arguments))
    courier = Courier(Character(settings), shared=settings.shared, part=arguments.part)
    if arguments.part and not courier.has_anything():
        return
    if text := courier.preview((settings.budget or CONTEXT_BUDGET) - len("\n")):
        print_data(f"{text}\n")
