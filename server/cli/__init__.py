"""The `inner-life` command. Each subcommand is a module, loaded only when it runs."""

import gc
import io
import os
import sys
from typing import NoReturn

from inner_life.server.cli.parser import parse
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.server.language.problems import explain
from inner_life.storage.log import log_failure, start_log
from inner_life.storage.problems import Refusal
from inner_life.storage.state.folder import state_folder


def main() -> int:
    _leave_an_ascii_locale()
    _write_utf8_to_pipes()
    start_log(state_folder())
    words = sys.argv[1:]
    is_hook = words[:1] == ["hook"]  # It always exits with 0: a failed hook would break the host's turn.
    try:
        status = _run(words, collects_garbage=not is_hook)  # A hook ends before its garbage could matter.
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains again as it exits.
        status = 0
    except Exception as error:
        if is_hook:  # Few hosts show what a hook prints to stderr.
            log_failure("The hook failed", error)
        _report(error, words)
        status = 1
    if is_hook:
        _exit_at_once()
    return status


def _exit_at_once() -> NoReturn:
    """Exit with 0, without taking the interpreter apart, which the host would wait for. All is saved by now."""
    try:
        sys.stderr.flush()
    finally:
        os._exit(0)


def _run(words: list[str], *, collects_garbage: bool) -> int:
    # Collecting garbage frees nothing while a command's modules load, or once it is done. A host waits for both.
    gc.disable()
    arguments = parse(words)
    gc.freeze()
    if collects_garbage:
        gc.enable()
    status = arguments.run(arguments) or 0
    sys.stdout.flush()
    gc.freeze()
    return int(status)


def _report(error: Exception, words: list[str]) -> None:
    """Print a failure as one line. It names a path only if the user gave that path."""
    if "--debug" in words and not isinstance(error, Refusal):
        sys.excepthook(type(error), error, error.__traceback__)
    message = explain(error)
    if isinstance(error, OSError) and error.filename and (error.filename in words or words[0] == "init"):
        message = tr("{place}: {cause}.", place=error.filename, cause=cause_of(error))
    print(f"inner-life: {' '.join(message.splitlines())}", file=sys.stderr)


def _leave_an_ascii_locale() -> None:
    """Start again in UTF-8 mode, since under an ASCII locale Python can't name a file in Chinese."""
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _write_utf8_to_pipes() -> None:
    """A pipe on Windows would get the system's code page, and a terminal may lack a character."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
