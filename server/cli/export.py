"""`inner-life export`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, output_path, print_data, progress_bar, require_diary, warn
from inner_life.server.export.card import as_card
from inner_life.server.export.earlier import require_replaceable
from inner_life.server.export.page import as_html
from inner_life.server.export.plain import as_json, as_markdown
from inner_life.server.language import tr, tr_count
from inner_life.server.language.problems import sentences
from inner_life.storage.diary.days import Page
from inner_life.storage.files.durable import PRIVATE_FILE, replacing
from inner_life.storage.problems import Problem, Refusal

_FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html", ".png": "card"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format", type=str.lower, choices=("md", "json", "html", "card"), help=tr("default: by FILE, else md")
    )
    parser.add_argument("--from", dest="first", metavar="DATE")
    parser.add_argument("--to", dest="last", metavar="DATE")
    parser.add_argument("-o", "--output", metavar="FILE", help=tr("default: standard output"))


def run(arguments: Namespace) -> None:
    character = Character(command_settings(arguments))
    suffix = Path(arguments.output or "").suffix.lower()
    chosen_format = arguments.format or _FORMAT_OF_SUFFIX.get(suffix, "md")
    if chosen_format == "card":
        _export_card(character, arguments)
    else:
        _export_diary(character, arguments, chosen_format)


def _target(character: Character, arguments: Namespace) -> Path | None:
    """Return the file to write, or None for standard output."""
    return None if arguments.output in (None, "-") else output_path(arguments.output, character)


def _export_card(character: Character, arguments: Namespace) -> None:
    target = _target(character, arguments)
    if target and target.suffix.lower() not in (".png", ".json"):
        raise Refusal(tr("{file}: a card's name ends in .png or .json.", file=target))
    if arguments.first or arguments.last:
        raise Refusal(tr("A card has no dates. Leave out --from and --to."))
    problems: list[Problem] = []
    card = as_card(character, problems)
    for problem in sentences(problems):
        warn(problem)
    if not target:
        print_data(card.as_json().decode())
        return
    data = card.as_png(character) if target.suffix.lower() == ".png" else card.as_json()
    with replacing(target) as file:
        file.write(data)
        require_replaceable(target, "card")
    print(tr("Wrote the card of {name} to {file}.", name=card.data["name"], file=target))


def _export_diary(character: Character, arguments: Namespace, chosen_format: str) -> None:
    require_diary(character)
    first, last = character.clock.parse_range(arguments.first, arguments.last)
    target = _target(character, arguments)
    if target and target.suffix.lower() == ".zip":
        raise Refusal(
            tr("{file} is named like a backup, which `inner-life backup` makes. Choose another name.", file=target)
        )
    if target:
        require_replaceable(target, chosen_format)
    days = character.diary.count_days(first, last)
    if unlisted := character.diary.unlisted():
        raise Refusal(unlisted[0], kind="broken")
    problems: list[Problem] = []

    with progress_bar(tr("Exporting"), prints=not target) as progress:

        def pages() -> Iterator[Page]:
            for done, page in enumerate(character.diary.pages(first, last), 1):
                if page.problem:
                    problems.append(page.problem)
                progress(done, days)
                if page.entries:
                    yield page

        if chosen_format == "html":
            pieces = as_html(character, pages, first, last, problems.append)
        else:
            pieces = as_json(pages()) if chosen_format == "json" else as_markdown(pages())
        _write(pieces, target, chosen_format)
    for problem in sentences(problems):
        warn(problem)
    if target:
        print(
            tr_count(
                "Wrote {count} day of diary to {file}.", "Wrote {count} days of diary to {file}.", days, file=target
            )
        )


def _write(pieces: Iterator[str], target: Path | None, chosen_format: str) -> None:
    if not target:
        for piece in pieces:
            print_data(piece)
        return
    with replacing(target, PRIVATE_FILE, keep_mode=False) as file:
        file.writelines(piece.encode() for piece in pieces)
        require_replaceable(target, chosen_format)  # Another file may have taken the name during a long export.
