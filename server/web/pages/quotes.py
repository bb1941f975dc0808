"""Chooses the user's own words that a note came from. Pure."""

import re

from inner_life.storage.search.tokens import tokenize
from inner_life.storage.text import one_line

_LONGEST = 280
_SENTENCE = re.compile(rf"[^.!?。！？]{{1,{_LONGEST}}}[.!?。！？]*")


def quote_for(note: str, message: str) -> str:
    """Return a short message whole, and of a long one the sentence that has most in common with the note."""
    text = one_line(message)
    if len(text) <= _LONGEST:
        return text
    terms = set(tokenize(note).terms)
    best = max(_SENTENCE.finditer(text), key=lambda found: len(terms & set(tokenize(found[0]).terms)), default=None)
    if not best:
        return one_line(text, _LONGEST)
    opening, ending = "… " if best.start() else "", " …" if best.end() < len(text) else ""
    return opening + one_line(best[0], _LONGEST + 1) + ending
