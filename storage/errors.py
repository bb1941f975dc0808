"""The one exception whose message is shown to a model or a person."""

import errno

_REMEDIES = {
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some disk space and try again.",
    errno.EROFS: "Make the folder writable and try again.",
    errno.EACCES: "Check the permissions, close any program that holds the file, and try again.",
    errno.EPERM: "Check the permissions, close any program that holds the file, and try again.",
}


class Refusal(Exception):
    """Names the cause and what to do next. Never holds the diary's path."""


def cause_of(error: OSError) -> str:
    """The reason alone: `str(error)` would add the file's path."""
    return error.strerror or type(error).__name__


def explain(error: Exception) -> str:
    """Any failure as one line that is safe to show."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError):
        remedy = _REMEDIES.get(error.errno or 0, "Run `inner-life doctor` to check the files.")
        return f"A file could not be read or written: {cause_of(error)}. {remedy}"
    return f"Unexpected {type(error).__name__}. Run `inner-life doctor`, or repeat with --debug for details."
