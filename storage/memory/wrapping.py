"""Tells a sentence that was wrapped from facts that were typed one to a line. Pure.

Markdown joins both into one paragraph. We join lines only where there is a sign of wrapping, since correcting or
forgetting a note takes all of it: to join two facts would lose one.
"""

import re

from inner_life.storage.memory.marks import split_marks
from inner_life.storage.memory.words import JOINING_WORDS

_NARROWEST_WRAP = 60
_ENDS_IN_MID_SENTENCE = r"""[\w,，、(（-][)）"”’'*_`]*$"""
_STARTS_WITH_A_WORD = r"""[(（"“‘'*_`]*\w"""
_SENTENCE_BREAK = r"[a-z]{3}[.!?] +[A-Z]|[。！？]\w"
_FIELD = r"[^\s:：][^:：]{0,24}(?:：|:(?:\*\*)? )"


def continues(first: str, previous: str, line: str) -> bool:
    """Return whether `line` goes on with the `previous` line of a note that began with the line `first`."""
    first, previous, line = first.strip(), previous.strip(), line.strip()
    if not re.search(_ENDS_IN_MID_SENTENCE, previous[-10:]) or not re.match(_STARTS_WITH_A_WORD, line):
        return False
    if str(split_marks(previous)[1]):
        return False
    if re.match(_FIELD, first) and re.match(_FIELD, line):
        return False
    if previous.split()[-1] in JOINING_WORDS or line.split()[0] in JOINING_WORDS - {"a", "an", "the", "their"}:
        return True

    is_full_width = _width(previous) >= _NARROWEST_WRAP
    ends_in_a_comma = previous.endswith((",", "，", "、"))
    if first[:1].isupper() and line[0].islower():
        return is_full_width or ends_in_a_comma
    is_prose = re.search(_SENTENCE_BREAK, previous) or re.search(_SENTENCE_BREAK, line)
    return is_full_width and bool(ends_in_a_comma or is_prose)


def _width(line: str) -> int:
    """Return about how many columns the line takes. A Chinese character takes two."""
    return sum(1 if character < "\u2e80" else 2 for character in line[:_NARROWEST_WRAP])
