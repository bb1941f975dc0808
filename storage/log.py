"""The log of failures that we go on after. It never holds private text."""

import logging
import os
import traceback

LOG_NAME = "inner-life.log"
"""Its file, in the state folder."""

log = logging.getLogger("inner-life")
log.addHandler(logging.NullHandler())


def log_failure(what: str, error: BaseException) -> None:
    """Log a failure that nobody else will hear of. `what` is a fixed sentence, such as "Could not save the memo".

    The error's message is left out, since it may quote a file or give the diary's path.
    """
    details = [type(error).__name__]
    if isinstance(error, OSError) and error.errno:
        details.append(os.strerror(error.errno))
    if sqlite_code := getattr(error, "sqlite_errorname", None):
        details.append(sqlite_code)
    if frames := traceback.extract_tb(error.__traceback__):
        details.append(f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}")
    log.warning("%s (%s)", what, ", ".join(details))
