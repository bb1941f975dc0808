"""`inner-life open`."""

import secrets
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from inner_life.server.cli.demo_night import play_a_night
from inner_life.server.cli.example import copy_example
from inner_life.server.cli.serve_http import characters_of
from inner_life.server.language import tr
from inner_life.server.operations.knowledge import list_notes
from inner_life.server.operations.story import months_lived
from inner_life.server.operations.switches import set_keeping
from inner_life.server.settings import Settings, load_settings
from inner_life.server.web.access import Access
from inner_life.server.web.app import WebApp
from inner_life.server.web.characters import Characters, OneCharacter
from inner_life.server.web.pages.app import Pages
from inner_life.server.web.pages.gate import Gate
from inner_life.server.web.serving import serve
from inner_life.server.web.visit import Visit
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--characters", metavar="DIR", help=tr("show each folder of DIR"))
    parser.add_argument("--example", action="store_true", help=tr("show a temporary copy of the example character"))
    parser.add_argument("--port", type=int, default=0, help=tr("default: a free one"))
    parser.add_argument("--no-browser", action="store_true", help=tr("only print the link"))


def run(arguments: Namespace) -> None:
    if arguments.example and (arguments.workspace or arguments.characters):
        raise Refusal(tr("--example is a character of its own, so leave out --workspace and --characters."))
    if arguments.example:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            _open(_example_in(scratch), arguments)
        return
    characters = characters_of(arguments)
    _require_owners_audience(characters.settings)
    if not (characters.is_many or characters.settings.holds_character):
        reason = tr(
            "There is no character in {folder}. Pass --workspace, or make one with `inner-life init`.",
            folder=characters.settings.workspace,
        )
        raise Refusal(reason, kind="not_found")
    if not characters.is_many:
        threading.Thread(target=_read_ahead, args=[Visit(characters, "")], daemon=True).start()
    _open(characters, arguments)


def _open(characters: Characters, arguments: Namespace) -> None:
    key = secrets.token_hex(16)
    gate = Gate(key, is_lasting=False)

    def announce(url: str) -> None:
        print(f"{url}/?key={key}")
        print(tr("That link lets in whoever has it. Press Ctrl+C to stop."), flush=True)
        if not arguments.no_browser:
            link = f"{url}/?key={gate.single_use_key()}"
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()  # Some wait until they close.

    # Nobody is told this token, so MCP and the API stay shut.
    app = WebApp(characters, Access(secrets.token_hex(32)), pages=Pages(gate))
    serve(app, arguments.port, announce)


def _read_ahead(visit: Visit) -> None:
    """List years of notes and days while the browser starts."""
    try:
        list_notes(visit.caller("owner"))
        months_lived(visit.caller("owner"))
    except (OSError, Refusal) as error:  # The page will meet the same fault, and show it.
        log_failure("Could not read ahead for the pages", error)


def _example_in(scratch: str) -> Characters:
    """Return the example after an evening's talk and a night's jobs. Nothing of it is kept outside `scratch`."""
    workspace, today = copy_example(Path(scratch))
    environment = {"XDG_STATE_HOME": scratch}
    play_a_night(workspace, environment, today - timedelta(days=1))
    characters = OneCharacter(load_settings({"workspace": str(workspace)}, environment=environment))
    set_keeping(Visit(characters, "").caller("owner"), True)
    return characters


def _require_owners_audience(settings: Settings) -> None:
    if settings.audience != "main":
        source = settings.sources["audience"]
        reason = tr("The pages are for the owner, and {source} sets another audience.", source=source)
        raise Refusal(reason, kind="forbidden")
