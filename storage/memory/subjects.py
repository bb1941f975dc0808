"""Whom or what a note is about, and when two notes say the same. Pure."""

import re
from datetime import date

from inner_life.storage.clock import split_date
from inner_life.storage.memory.files import is_daily, topic_of
from inner_life.storage.memory.marks import Marks
from inner_life.storage.memory.notes import Context, Note, parse_notes
from inner_life.storage.memory.words import TIMES_OF_DAY
from inner_life.storage.text import digest, one_line, tidy

_LONGEST_HEADING = 80
_WORD = r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+|[+#%\u2190-\u2bff\U0001f000-\U0001faff]"

Subject = tuple[str, ...]
"""The topic of a note's file, and then what it stands under there. Empty for a note that stands alone."""


def subject_of(note: Note, file_name: str) -> Subject:
    """Return the subject of a note in the file of that name within `memory/`."""
    contexts = [context for context in note.subjects() if not _tells_the_time(context)]
    under = [context.text.strip("*:： ") for context in contexts if not context.is_title]
    topic = "" if is_daily(file_name) else topic_of(file_name)  # A daily note's name says when, and not who.
    if not topic:
        return tuple(under)
    title = next((context.text for context in contexts if context.is_title), "")
    return (title if normalized(title) == normalized(topic) else topic, *under)


def as_heading(subject: str) -> str:
    """Return a subject as the text of a heading that is read back as just that subject."""
    without_marks = re.sub(r"[()（）\[\]【】]", " ", tidy(subject))
    heading = one_line(without_marks, _LONGEST_HEADING)
    if not heading:
        return ""
    (note,) = parse_notes(f"## {heading}\n- A note")
    is_read_back = subject_of(note, "") == (heading,) and not note.is_outdated
    return heading if is_read_back else f'"{heading}"'  # A date, say, would be taken for the day of the note.


def identity_of(key: str, subject: Subject) -> str:
    """Return a digest of a note's words and subject. It stays the same when the note's marks change."""
    return digest(" ".join((key, *subject)).casefold())[:8]


def unnamed_in(text: str, subject: Subject) -> set[str]:
    """Return the parts of the subject that the text doesn't name. "Noor likes tea" needs no heading "Noor"."""
    parts = (normalized(part) for part in subject)
    return {part for part in parts if not names(text, part)}


def names(text: str, words: str) -> bool:
    """Return whether those words stand in the text, in order and whole."""
    return f" {normalized(words)} " in f" {normalized(text)} "


def normalized(text: str) -> str:
    """Return the text in lower case, without punctuation, and with each Chinese character as a word."""
    return " ".join(re.findall(_WORD, text.casefold()))


def dates_agree(one: Marks, other: Marks) -> bool:
    """Return False if each has a date and they differ. The same words for another date are another note."""
    pairs = ((one.due, other.due), (one.yearly, other.yearly))
    return all(ours is None or theirs is None or ours == theirs for ours, theirs in pairs)


def is_neutral(context: Context, today: date) -> bool:
    """Return whether a new note can go under this heading without being said of somebody or some other day."""
    dated = split_date(context.text)
    is_today = dated is not None and dated == (today, "")
    return not context.pinned and (context.is_title or context.says_nothing or is_today)


def _tells_the_time(context: Context) -> bool:
    return context.text.lower() in TIMES_OF_DAY or bool(re.fullmatch(r"\d\d?[:：]\d\d", context.text))
