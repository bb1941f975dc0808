"""`inner-life forget`."""

from argparse import ArgumentParser, Namespace

from inner_life.server.cli.console import command_caller, progress_bar, require_diary, warn
from inner_life.server.forgetting.places import Findings, FoundPlace
from inner_life.server.language import listed, phrase, run_on, tr, tr_count
from inner_life.server.language.problems import first_sentences
from inner_life.server.operations.erase import erase, find

_STORES = {"diary": phrase("diary"), "life": phrase("life"), "memory": phrase("memory"), "persona": phrase("persona")}
_MOST_LONGER_WORDS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help=tr("matched as whole words, in any case, accent or script"))
    parser.add_argument("--yes", action="store_true", help=tr("blank it for good; without this, only list it"))
    parser.add_argument(
        "--whole", action="store_true", help=tr("take out each entry, note, message or event that holds it")
    )


def run(arguments: Namespace) -> int:
    caller = command_caller(arguments)
    character = caller.character
    require_diary(character)
    operation = erase if arguments.yes else find
    with progress_bar(tr("Searching")) as progress:
        findings = operation(caller._replace(progress=progress), arguments.text, whole=arguments.whole)

    _show(findings.places)
    if findings.places and arguments.yes:
        _say_erased(findings, whole=arguments.whole)
    elif findings.places:
        _say_found(findings, whole=arguments.whole)
    elif not (findings.failed or findings.problems or findings.in_structure or findings.longer_words):
        print(tr("The text stands nowhere in the diary, the memory or the events."))
        if not character.exists():
            print(tr("There is no character in {folder}. Pass --workspace.", folder=character.workspace.root))
    elif not findings.failed:
        print(tr("Nothing was found that can be erased."))
    _say_what_is_left(findings)
    if findings.problems:
        warn(run_on(*first_sentences(findings.problems)))
    return 1 if findings.problems and arguments.yes else 0


def _say_found(findings: Findings, *, whole: bool) -> None:
    count = len(findings.places)
    print(
        tr_count("Found in {count} place. Nothing was changed.", "Found in {count} places. Nothing was changed.", count)
    )
    if whole:
        print(tr("Next: run this again with --yes to take all of these out. That can't be undone."))
    else:
        print(tr("Next: run this again with --yes to blank it there. That can't be undone."))
        print(tr("If the words around it give it away, add --whole."))


def _say_erased(findings: Findings, *, whole: bool) -> None:
    count = len(findings.places)
    if whole:
        print(tr_count("Took out what held it in {count} place.", "Took out what held it in {count} places.", count))
    else:
        print(tr_count("Blanked {count} place.", "Blanked {count} places.", count))
    print(tr("Backups, exports and your host's transcripts still hold it."))


def _say_what_is_left(findings: Findings) -> None:
    if findings.failed:
        print("\n" + tr("It could NOT be erased from these places. Mend the cause, and run this again:"))
        _show(findings.failed)
    if findings.in_structure:
        print(
            tr_count(
                "It stands in {count} date, mark or id that a file needs. That is left as it is.",
                "It stands in {count} dates, marks or ids that the files need. Those are left as they are.",
                findings.in_structure,
            )
        )
    if findings.longer_words:
        words = sorted(findings.longer_words, key=lambda word: (len(word), word))[:_MOST_LONGER_WORDS]
        print(tr("Longer words are left alone, such as: {words}. Forget any of them by name.", words=listed(words)))
    if findings.owners:
        print("\n" + tr("It also stands in files that are yours to edit, which this leaves alone:"))
        _show(findings.owners)


def _show(places: list[FoundPlace]) -> None:
    for place in places:
        location = f"{place.file}:{place.line}" if place.line else place.file
        print(f"  {tr(_STORES[place.store])}  {location}  {place.excerpt}")
