"""The commands and their flags."""

import argparse
from collections.abc import Callable
from typing import NoReturn

from inner_life.server import version
from inner_life.server.setting_keys import KEYS, switch
from inner_life.storage.errors import Refusal

# The keys of the host registry, which is too slow to load for the hook.
HOSTS = ("dsh", "claude-code", "codex", "gemini", "claude-desktop", "cursor")


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        # A fixed width, since asking the terminal for it loads modules that the hook has no time for.
        super().__init__(
            prog,
            description=description,
            allow_abbrev=False,
            formatter_class=lambda prog: argparse.HelpFormatter(prog, max_help_position=30, width=100),
        )

    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See `{self.prog} --help`.")


def _serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--transport", type=str.lower, choices=("stdio", "http", "sse"), default="stdio")
    parser.add_argument("--host", default="127.0.0.1", help="beyond loopback, INNER_LIFE_TOKEN must be set")
    parser.add_argument("--port", type=int, default=8765, help="default 8765; 0 takes a free one")
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="another Host or Origin")
    parser.add_argument("--hooked", action="store_true", help="a hook delivers the briefing: don't ask for wake_up")


def _init(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("--name", help="the character's name (default: the folder's)")


def _connect(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", type=str.lower, choices=HOSTS, metavar="HOST", help=", ".join(HOSTS))
    parser.add_argument("--print", action="store_true", help="show the change, and make none")
    parser.add_argument("--remove", action="store_true", help="undo")


def _context(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--part", type=str.lower, choices=("persona", "life"))


def _doctor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help="rebuild the index and the caches from the day files")


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", type=str.lower, choices=("md", "json", "html"), help="default: by FILE, else md")
    parser.add_argument("--from", dest="first", metavar="DATE")
    parser.add_argument("--to", dest="last", metavar="DATE")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def _archive(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")


COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None] | None]] = {
    "demo": ("Watch an example character live a day.", None),
    "init": ("Make a new character.", _init),
    "connect": ("Register inner-life with an agent host.", _connect),
    "serve": ("Run the MCP server.", _serve),
    "hook": ("Answer a host's hook: a JSON payload on standard input.", None),
    "context": ("Print the briefing.", _context),
    "doctor": ("Show the settings, what loads, and any problem.", _doctor),
    "export": ("Write the diary as Markdown, JSON or a web page.", _export),
    "backup": ("Save the whole character as one zip.", _archive),
    "restore": ("Unpack a backup. Never merges or overwrites.", _archive),
}


def parse(words: list[str]) -> argparse.Namespace:
    """Builds only the parser of the command that was named."""
    if not words or words[0] not in COMMANDS:
        _answer_without_command(words)
    description, add_arguments = COMMANDS[command := words[0]]
    parser = _Parser(f"inner-life {command}", description)
    if add_arguments:
        add_arguments(parser)
    if command != "demo":
        _add_settings(parser, skip="workspace" if command == "init" else "")
    return parser.parse_args(words[1:], argparse.Namespace(command=command))


def _add_settings(parser: argparse.ArgumentParser, skip: str) -> None:
    group = parser.add_argument_group("settings")
    for key in KEYS:
        if key.read is switch:
            group.add_argument(key.flag, nargs="?", const="true", metavar="BOOL", help=key.meaning)
            opposite = key.flag.replace("--", "--no-")
            group.add_argument(opposite, dest=key.name, action="store_const", const="false", help=argparse.SUPPRESS)
        elif not key.secret and key.name != skip:
            group.add_argument(key.flag, metavar="VALUE", help=key.meaning)


def _answer_without_command(words: list[str]) -> NoReturn:
    if words[:1] == ["--version"]:
        print(f"inner-life {version()}")
    elif words[:1] in (["-h"], ["--help"]):
        print(
            "usage: inner-life COMMAND [--help]\n\nA persona, a simulated life and a private diary for an AI agent.\n"
        )
        print("\n".join(f"  {name:<11}{description}" for name, (description, _) in COMMANDS.items()))
        print(f"  {'--version':<11}Print the version.")
    else:
        given = f'"{words[0]}" is not a command, and flags follow the command' if words else "Name a command"
        raise Refusal(f"{given}: {', '.join(COMMANDS)}. See `inner-life --help`.")
    raise SystemExit(0)
