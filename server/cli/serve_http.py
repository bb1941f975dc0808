"""`inner-life serve --transport http`."""

import sys
from argparse import Namespace
from pathlib import Path

from inner_life.server.cli.console import command_settings, warn
from inner_life.server.cli.server_start import diary_notices, log_to_stderr
from inner_life.server.language import speak, tr
from inner_life.server.language.causes import cause_of
from inner_life.server.settings import Settings, unknown_variables
from inner_life.server.web.access import Access, is_loopback
from inner_life.server.web.app import WebApp
from inner_life.server.web.characters import Characters, ManyCharacters, OneCharacter
from inner_life.server.web.pages.app import Pages
from inner_life.server.web.pages.gate import Gate
from inner_life.server.web.serving import serve
from inner_life.storage.http_token import read_or_make_token, token_file
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal


def characters_of(arguments: Namespace) -> Characters:
    """Return the characters that `--characters` or else `--workspace` names, and speak the server's language."""
    if arguments.characters is None:
        return OneCharacter(command_settings(arguments))
    characters = ManyCharacters(Path(arguments.characters).expanduser(), vars(arguments))
    speak(characters.settings.language)
    return characters


def serve_http(arguments: Namespace) -> None:
    characters = characters_of(arguments)
    settings = characters.settings
    log_to_stderr(settings)
    host = arguments.host.strip("[]")
    token, about_the_token = _choose_token(settings, host, no_token=arguments.no_token)
    access = Access(token, arguments.no_token and not settings.token, host, arguments.allow_host)
    notices = [about_the_token, *unknown_variables()]
    if not characters.is_many:
        notices += diary_notices(settings)

    key_file, key = _key_to_the_pages(settings)
    pages = Pages(Gate(key, is_lasting=True)) if key else None

    def announce(url: str) -> None:
        base = f"{url}/c/NAME" if characters.is_many else url
        print(tr("inner-life: serving {url}/mcp and {url}/sse", url=base), file=sys.stderr, flush=True)
        for notice in notices:
            warn(notice)
        if key:
            warn(_way_to_the_pages(url, key_file, key))

    app = WebApp(characters, access, pages=pages, hooked=arguments.hooked)
    serve(app, arguments.port, announce, until_stdin_closes=arguments.until_stdin_closes)


def _key_to_the_pages(settings: Settings) -> tuple[Path, str]:
    """Return the key's file and the key, which is empty if there are to be no pages.

    It is not the token: a model's client holds that, and may not do all that the owner may.
    """
    path = token_file(settings.state_folder, settings.workspace, "owner")
    if settings.audience != "main":
        return path, ""
    try:
        return path, read_or_make_token(path)
    except OSError as error:
        log_failure("Could not keep a key for the pages, so there are none", error)
        return path, ""


def _way_to_the_pages(url: str, key_file: Path, key: str) -> str:
    if sys.stderr.isatty():  # Anything else may be a log.
        return tr("Your pages are at {link}", link=f"{url}/?key={key}")
    return tr("Your pages are at {url}/?key=KEY, with the key that is in {file}", url=url, file=key_file)


def _choose_token(settings: Settings, host: str, *, no_token: bool) -> tuple[str, str]:
    """Return the token, and a sentence that tells the owner who must send it."""
    if no_token and not is_loopback(host):
        raise Refusal(tr("--no-token is for loopback only. For --host {host}, set INNER_LIFE_TOKEN.", host=host))
    if settings.token:
        return settings.token, tr("A client must send INNER_LIFE_TOKEN in the header `Authorization: Bearer TOKEN`.")
    if not is_loopback(host):
        raise Refusal(tr("--host {host} reaches beyond this machine. Set INNER_LIFE_TOKEN first.", host=host))
    path = token_file(settings.state_folder, settings.workspace, settings.audience)
    try:
        token = read_or_make_token(path)
    except OSError as error:
        raise Refusal(
            tr(
                "Can't keep a token in {file} ({cause}). Set INNER_LIFE_TOKEN instead.",
                file=path,
                cause=cause_of(error),
            ),
            kind="broken",
        ) from None
    if no_token:
        return token, tr(
            "MCP needs no token, so any account on this machine can use the character. The API still needs it. "
            "The token is in {file}",
            file=path,
        )
    return token, tr("A client must send the header `Authorization: Bearer TOKEN`. The token is in {file}", file=path)
