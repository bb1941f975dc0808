"""The commands and their flags."""

import argparse
from importlib import import_module
from itertools import pairwise
from typing import NoReturn

from inner_life.server import version
from inner_life.server.cli.argparse_words import help_formatter, translate_argparse, typeset
from inner_life.server.cli.first_language import speak_likely_language
from inner_life.server.language import listed, phrase, tr
from inner_life.server.settings.keys import KEYS, switch
from inner_life.storage.problems import Refusal


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        super().__init__(
            prog,
            description=description,
            allow_abbrev=False,
            formatter_class=help_formatter,
        )

    def format_help(self) -> str:
        return typeset(super().format_help())

    def error(self, message: str) -> NoReturn:
        raise Refusal(tr("{message}. See `{command} --help`.", message=message, command=self.prog))


COMMANDS = {
    "demo": phrase("Watch an example character live a day."),
    "init": phrase("Make a new character."),
    "import": phrase("Bring in a character card, a lorebook or chats."),
    "connect": phrase("Register inner-life with an agent host."),
    "open": phrase("See in your browser what the character knows, and put it right."),
    "serve": phrase("Run the MCP server."),
    "hook": phrase("Answer a host's hook: a JSON payload on standard input."),
    "context": phrase("Print the briefing."),
    "live": phrase("Do the character's jobs that are due, with a model of your choice."),
    "schedule": phrase("Have the system run `inner-life live` every hour."),
    "doctor": phrase("Show the settings, what loads, and any problem."),
    "diary": phrase("Show whose diary is where, take over the default one, or copy old entries from it."),
    "forget": phrase("Find a text in the diary, memory and events, and erase it."),
    "export": phrase("Write the diary as Markdown, JSON or a web page, or the character as a card."),
    "backup": phrase("Save the whole character as one zip."),
    "restore": phrase("Unpack a backup. Never merges or overwrites."),
}


def parse(words: list[str]) -> argparse.Namespace:
    """Parse a command line. A command is the module of its name, with a `run` and any `add_arguments`."""
    translate_argparse()
    speak_likely_language(words)
    if not words or words[0] not in COMMANDS:
        _answer_without_command(words)
    command = words[0]
    parser = _Parser(f"inner-life {command}", tr(COMMANDS[command]))
    module = import_module(f"inner_life.server.cli.{command}")
    if add_arguments := getattr(module, "add_arguments", None):
        add_arguments(parser)
    if command != "demo":
        _add_settings(parser, skip="workspace" if command == "init" else "")
    return parser.parse_args(_with_switches_closed(words[1:]), argparse.Namespace(run=module.run))


def _with_switches_closed(words: list[str]) -> list[str]:
    """Return the words with `=true` added to each switch that has no value. In `--hidden x.zip`, the zip is none."""
    switches = {key.flag for key in KEYS if key.read is switch}
    end = words.index("--") if "--" in words else len(words)
    closed = list(words)
    for place, (word, following) in enumerate(pairwise(words[: end + 1])):
        if word in switches and following.strip():
            try:
                switch(following)
            except ValueError:
                closed[place] = f"{word}=true"
    return closed


def _add_settings(parser: argparse.ArgumentParser, skip: str) -> None:
    group = parser.add_argument_group(tr("settings"))
    for key in KEYS:
        if key.read is switch:
            group.add_argument(key.flag, nargs="?", const="true", metavar="BOOL", help=tr(key.meaning))
            opposite = key.flag.replace("--", "--no-")
            group.add_argument(opposite, dest=key.name, action="store_const", const="false", help=argparse.SUPPRESS)
        elif not key.secret and key.name != skip:
            group.add_argument(key.flag, metavar="VALUE", help=tr(key.meaning))


def _answer_without_command(words: list[str]) -> NoReturn:
    if words[:1] == ["--version"]:
        print(f"inner-life {version()}")
    elif words[:1] in (["-h"], ["--help"]):
        print(
            tr("usage: inner-life COMMAND [--help]"),
            tr("A persona, a simulated life and a private diary for an AI agent."),
            sep="\n\n",
            end="\n\n",
        )
        for name, description in (COMMANDS | {"--version": phrase("Print the version.")}).items():
            print(f"  {name:<11}{tr(description)}")
    else:
        given = (
            tr('"{word}" is not a command, and flags follow the command', word=words[0])
            if words
            else tr("Name a command")
        )
        raise Refusal(tr("{cause}: {commands}. See `inner-life --help`.", cause=given, commands=listed(COMMANDS)))
    raise SystemExit(0)
