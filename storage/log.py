"""The log of failures that we go on after. It never holds private text."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import logging

LOG_NAME = "inner-life.log"
"""Its file, in the state folder."""

_file: Path | None = None


def start_log(state_folder: Path) -> None:
    """Have the log written to its file. Until then it is dropped."""
    global _file
    _file = state_folder / LOG_NAME
    logger.cache_clear()


@cache
def logger() -> "logging.Logger":
    """Return our logger. `logging` is loaded only now, since most runs of the hook log nothing."""
    import logging

    from inner_life.storage.log_file import LogFile

    log = logging.getLogger("inner-life")
    log.handlers = [LogFile(_file) if _file else logging.NullHandler()]
    return log


def log_failure(what: str, error: BaseException) -> None:
    """Log a failure that nobody else will hear of. `what` is a fixed sentence, such as "Could not save the memo".

    The error's message is left out, since it may quote a file or give the diary's path.
    """
    import traceback

    details = [type(error).__name__]
    if isinstance(error, OSError) and error.errno:
        details.append(os.strerror(error.errno))
    if sqlite_code := getattr(error, "sqlite_errorname", None):
        details.append(sqlite_code)
    if frames := traceback.extract_tb(error.__traceback__):
        details.append(f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}")
    logger().warning("%s (%s)", what, ", ".join(details))
