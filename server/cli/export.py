"""`inner-life export`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from inner_life.server.archive.exports import as_json, as_markdown
from inner_life.server.cli.console import output_path, print_data, progress_bar, require_diary, warn
from inner_life.server.settings import load_settings
from inner_life.server.stores import Stores
from inner_life.storage.diary.days import Page, read_page
from inner_life.storage.durable import PRIVATE_FILE, replacing
from inner_life.storage.errors import Refusal
from inner_life.storage.text import counted

_FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html"}


def run(arguments: Namespace) -> None:
    settings = load_settings(vars(arguments))
    require_diary(stores := Stores(settings))
    first, last = stores.clock.parse_range(arguments.first, arguments.last)
    target = output_path(arguments.output, settings) if arguments.output not in (None, "-") else None
    if target and target.suffix.lower() == ".zip":
        raise Refusal(f"{target} is named like a backup, which `inner-life backup` makes. Choose another name.")
    chosen = arguments.format or _FORMAT_OF_SUFFIX.get(Path(arguments.output or "").suffix.lower(), "md")
    days = stores.days.between(first, last)
    if unlisted := stores.days.problems():
        raise Refusal(unlisted[0])
    problems: dict[str, None] = {}

    with progress_bar("Exporting", prints=not target) as progress:

        def pages() -> Iterator[Page]:
            for done, (day, paths) in enumerate(days, 1):
                page = read_page(day, paths)
                problems[page.problem] = None
                progress(done, len(days))
                if page.entries:
                    yield page

        pieces: Iterable[str]
        if chosen == "html":
            from inner_life.server.archive.page import as_html

            pieces = as_html(stores, pages, first, last, problems.setdefault)
        else:
            pieces = as_json(pages()) if chosen == "json" else as_markdown(pages())
        if target:
            with replacing(target, PRIVATE_FILE, keep_mode=False) as file:
                file.writelines(piece.encode() for piece in pieces)
        else:
            for piece in pieces:
                print_data(piece)
    for problem in filter(None, problems):
        warn(problem)
    if target:
        print(f"Wrote {counted(len(days), 'day')} of diary to {target}.")
