"""`inner-life forget`."""

from argparse import ArgumentParser, Namespace

from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, progress_bar, require_diary, warn
from inner_life.server.doctor.repair import rebuild
from inner_life.server.forgetting.places import Place, find
from inner_life.server.language import phrase, tr, tr_count
from inner_life.server.language.problems import sentences
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import BLANK

_LONGEST_TEXT = 2000
_STORES = {"diary": phrase("diary"), "life": phrase("life"), "memory": phrase("memory"), "persona": phrase("persona")}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help=tr("matched in any case, and inside longer words too"))
    parser.add_argument("--yes", action="store_true", help=tr("blank it for good; without this, only list it"))


def run(arguments: Namespace) -> int:
    require_diary(character := Character(command_settings(arguments)))
    if not arguments.text.strip(f" \t\r\n{BLANK}") or len(arguments.text) > _LONGEST_TEXT:
        raise Refusal(tr("Give the text to forget, in at most {most:,} characters.", most=_LONGEST_TEXT))
    problems: list[Problem | str] = []
    with progress_bar(tr("Searching")) as progress:
        places = find(character, arguments.text, problems, progress, erase=arguments.yes)
    if arguments.yes:  # Even if it stands nowhere now: it may have been deleted by hand.
        with progress_bar(tr("Rebuilding")) as progress:
            rebuild(character, progress)
    ours = [place for place in places if place.store != "persona"]
    _show(ours)
    if not ours:
        print(tr("The text stands nowhere in the diary, the memory or the events."))
        if not character.exists():
            print(tr("There is no character in {folder}. Pass --workspace.", folder=character.workspace.root))
    elif arguments.yes:
        print(
            tr_count(
                "Blanked {count} place, and rebuilt the caches.",
                "Blanked {count} places, and rebuilt the caches.",
                len(ours),
            )
        )
        print(tr("Backups, exports and your host's transcripts still hold it."))
    else:
        print(
            tr_count(
                "Found in {count} place. Nothing was changed.",
                "Found in {count} places. Nothing was changed.",
                len(ours),
            )
        )
        print(tr("Next: run this again with --yes to blank it there. That can't be undone."))
    if owners := [place for place in places if place.store == "persona"]:
        print("\n" + tr("It also stands in files that are yours to edit, which this leaves alone:"))
        _show(owners)
    for problem in sentences(problems):
        warn(problem)
    return 1 if problems and arguments.yes else 0


def _show(places: list[Place]) -> None:
    for place in places:
        print(f"  {tr(_STORES[place.store])}  {place.file}{f':{place.line}' if place.line else ''}  {place.shown}")
