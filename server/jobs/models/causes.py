"""Names the cause of a model's failure without repeating its message, which may quote the prompt or a key."""

import re

from inner_life.server.language import phrase, tr

_CAUSES = {
    r"not logged in|/login|unauthori[sz]ed|authenticat|auth (method|type)|api.?key|credential|\b401\b": phrase(
        "It is not logged in, or its key was refused."
    ),
    r"rate.?limit|quota|usage limit|insufficient.(balance|credit)|\b429\b": phrase(
        "It has reached a limit on use, or has no credit left."
    ),
    r"context.(length|size|window)|too many tokens": phrase("The prompt is too long for it: lower --model-context."),
    r"model.{0,80}(not found|not exist)|(unknown|invalid) model": phrase("It has no model of that name."),
    r"command not found|: not found|is not recognized as|no such file": phrase("A program or file was not found."),
    r"unknown (option|argument|feature)|unexpected argument": phrase("It refused one of its flags: update it."),
}


def likely_cause(message: str) -> str:
    """Return a sentence for the usual failure that `message` tells of, or "" for any other."""
    for pattern, sentence in _CAUSES.items():
        if re.search(pattern, message, re.IGNORECASE):
            return tr(sentence)
    return ""
