"""Has argparse's own sentences translated like ours."""

import argparse
import re

from inner_life.server.language import labelled, phrase, tr

_SENTENCES = (
    phrase("usage: "),
    phrase("positional arguments"),
    phrase("options"),
    phrase("show this help message and exit"),
    phrase("argument %(argument_name)s: %(message)s"),
    phrase("expected one argument"),
    phrase("ignored explicit argument %r"),
    phrase("invalid %(type)s value: %(value)r"),
    phrase("invalid choice: %(value)r (choose from %(choices)s)"),
    phrase("not allowed with argument %s"),
    phrase("the following arguments are required: %s"),
    phrase("unrecognized arguments: %s"),
)


def translate_argparse() -> None:
    # It would ask gettext, which takes its language from the environment and not from our setting.
    vars(argparse)["_"] = lambda message: tr(message) if message in _SENTENCES else message


def help_formatter(prog: str) -> argparse.HelpFormatter:
    return argparse.HelpFormatter(prog, max_help_position=30, width=100)


def typeset(page: str) -> str:
    """Mend a help page for Chinese: argparse indents by characters, and ends a heading with an ASCII colon."""
    from rich.cells import cell_len  # Only for --help, so the hook needn't load it.

    usage, gap, rest = page.partition("\n\n")
    usage = usage.replace("\n", "\n" + " " * (cell_len(tr("usage: ")) - len(tr("usage: "))))
    return usage + gap + re.sub(r"(?m)^(\S+):$", lambda heading: labelled(heading[1], "").rstrip(), rest)
