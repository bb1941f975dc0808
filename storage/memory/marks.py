"""The marks in a note's brackets, such as `(noted 2026-10-14, pinned)`. Pure."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple, cast

from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.memory.typed_marks import TypedMark, read_pieces
from inner_life.storage.memory.words import MARK_NAMES
from inner_life.storage.memory.yearly import Yearly
from inner_life.storage.text import one_line, tidy

MOST_CUE_CHARACTERS = 2000
"""Of all a note's cues together, so that their bracket is short enough to be read."""
_LONGEST_BRACKET = 4000
_MOST_BRACKETS = 200
"""Only the last so many of a note are read. A text with more is pasted code or data."""

# Code, comments and links match first, so that the brackets inside them don't.
_BRACKET = lazy_pattern(
    rf"""
    ```.*?``` | `[^`\n]{{1,200}}+` | <!--(?:(?!<!--).)*?--> | \[[^\[\]\n]{{0,200}}+\]\(\S++
    | [(（\[【] (?P<inside>[^()（）\[\]【】]{{1,{_LONGEST_BRACKET}}}+) (?P<closer>[)）\]】])?
    """,
    re.VERBOSE | re.DOTALL,
)
_AFTER_AN_OPENER = lazy_pattern(r"[(（\[【]([^()（）\[\]【】]++)")
_NAMES_OF_PINS_AND_DATES = [typed for typed, name in MARK_NAMES.items() if name != "cues"]
_END_OF_A_LINE = r"[ \t.。|]*+(?:\n|$)"
_EMPHASES = ("***", "**", "*", "__", "_")


class Marks(NamedTuple):
    noted: date | None = None
    pinned: bool = False
    due: date | None = None
    yearly: Yearly | None = None
    cues: tuple[str, ...] = ()
    source: str = ""
    """The ref of the message that the note came from."""
    replaced_by: str = ""
    """On an outdated note: the `identity` of the note that took its place."""
    taken_from: str = ""
    """On an outdated note: the unit of the file in which it stood."""
    other_dates: tuple[date | Yearly, ...] = ()
    """Due and yearly marks beyond the first of each. They count too, and stay in the note's text."""
    unreadable: str = ""
    """A mark whose date can't be read. It stays in the note's text."""

    def __str__(self) -> str:
        """Return the bracket as we write it, or "" if there are no marks."""
        written = {
            f"noted {self.noted}": self.noted,
            "pinned": self.pinned,
            f"due {self.due}": self.due,
            f"yearly {self.yearly}": self.yearly,
            f"from {self.source}": self.source,
            f"taken from {self.taken_from}": self.taken_from,
            f"replaced by {self.replaced_by}": self.replaced_by,
            f"cues: {' / '.join(self.cues)}": self.cues,
        }
        inside = ", ".join(text for text, value in written.items() if value)
        return f"({inside})" if inside else ""

    def for_display(self) -> str:
        """Return the bracket with only what a reader needs: the pin and the dates that come up."""
        return str(Marks(pinned=self.pinned, due=self.due, yearly=self.yearly))

    def dates(self) -> list[date | Yearly]:
        """Return every due date and yearly day."""
        return [each for each in (self.due, self.yearly, *self.other_dates) if each]

    def days_between(self, first: date, last: date) -> list[date]:
        """Return the days from `first` to `last` on which the note is due, yearly ones included."""
        days: set[date] = set()
        for each in self.dates():
            days.update(each.between(first, last) if isinstance(each, Yearly) else [each])
        return sorted(day for day in days if first <= day <= last)

    @property
    def are_lasting(self) -> bool:
        """Whether a new note with these marks belongs in `MEMORY.md`."""
        return self.pinned or bool(self.dates())


NO_MARKS = Marks()


def safe_cues(cues: Iterable[str]) -> tuple[str, ...]:
    """Return the cues without repeats, and without the punctuation that would end their mark."""
    plain = (one_line(re.sub(r"[()（）\[\]【】,，;；、/`]", " ", tidy(cue))) for cue in cues)
    return tuple(dict.fromkeys(cue for cue in plain if cue))


def cues_that_fit(cues: Iterable[str]) -> tuple[str, ...]:
    """Return the safe cues, from the first, for as long as they are within the limit."""
    kept = []
    room = MOST_CUE_CHARACTERS
    for cue in safe_cues(cues):
        room -= len(f"{cue} / ")
        if room < 0:
            break
        kept.append(cue)
    return tuple(kept)


def mark_as_text(day: date | Yearly) -> str:
    """Return the bracket for one due date or yearly day."""
    return f"(yearly {day})" if isinstance(day, Yearly) else f"(due {day})"


def may_have_a_pin_or_date(markdown: str) -> bool:
    """Return whether any note in a file's text could have a pin, or a noted, due or yearly mark. It parses nothing."""
    in_brackets = one_line(" ".join(_AFTER_AN_OPENER.findall(markdown))).lower()
    return any(name in in_brackets for name in _NAMES_OF_PINS_AND_DATES)


def split_marks(text: str, given: Marks = NO_MARKS) -> tuple[str, Marks]:
    """Return the text without its marks, and the marks, added to those that are `given`.

    A mark may stand anywhere in the text. Whatever else stands in its bracket stays, and so does a mark whose place
    is taken by a given or a later one: nothing that was typed is lost.
    """
    brackets = _brackets_in(text)[-_MOST_BRACKETS:]
    if not brackets:
        return text, given
    found = _Found(given)
    rest = ""  # What has been read already, and stays.
    end = len(text)  # Of what is still to be read.
    for bracket in reversed(brackets):
        pieces = read_pieces(bracket["inside"])
        after = text[bracket.end() : end] + rest
        if not bracket["closer"]:  # It holds another bracket, or was never closed, so it can't be cut out cleanly.
            found.count_dates(pieces)
            continue
        if all(piece.name == "cues" for piece in pieces if piece.value) and not re.match(_END_OF_A_LINE, after):
            pieces = [piece for piece in pieces if piece.is_unreadable]  # As in "the (cue ball) rolled".
        left = found.take(pieces)
        if left is None:
            continue

        before = text[: bracket.start()]
        if not left:
            before, after = _without_emphasis(before, after)
        is_last = not after.strip(" \t\n.。")
        rest = (f" ({', '.join(left)})" if left else "") + ("" if is_last else after)
        end = len(before.rstrip(" \t"))

    if end == len(text):
        return text, found.marks()
    without = (text[:end] + rest).strip()
    return (without, found.marks()) if without else (text, given)


def _without_emphasis(before: str, after: str) -> tuple[str, str]:
    """Return the text on each side of a bracket, without an emphasis that held only the bracket."""
    for emphasis in _EMPHASES:
        if before.endswith(emphasis) and after.startswith(emphasis):
            return before.removesuffix(emphasis), after.removeprefix(emphasis)
    return before, after


def _brackets_in(text: str) -> list[re.Match[str]]:
    return [match for match in _BRACKET.finditer(text) if match["inside"]]


class _Found:
    """The marks that have been read so far, going from a note's end to its start."""

    def __init__(self, given: Marks) -> None:
        self._fields: dict[str, Any] = given._asdict()
        self._cues: list[str] = []
        self._other_dates: list[date | Yearly] = []

    def marks(self) -> Marks:
        return Marks(**self._fields)._replace(cues=tuple(self._cues[::-1]), other_dates=tuple(self._other_dates[::-1]))

    def take(self, pieces: list[TypedMark]) -> list[str] | None:
        """Take a bracket's marks. Return what must stay in the bracket, or None if it had no mark to take."""
        left = []
        took_any = False
        for piece in reversed(pieces):
            if piece.is_unreadable:
                self._fields["unreadable"] = piece.text
            if not piece.value:
                left.append(piece.text)
            elif piece.name == "cues":
                self._cues += reversed(cast("tuple[str, ...]", piece.value))
                took_any = True
            elif self._fields[piece.name] and self._fields[piece.name] != piece.value:
                self.count_dates([piece])
                left.append(piece.text)
            else:
                self._fields[piece.name] = piece.value
                took_any = True
                if piece.detail:
                    left.append(piece.detail)
        return left[::-1] if took_any else None

    def count_dates(self, pieces: list[TypedMark]) -> None:
        """Count the due and yearly marks among pieces that stay in the text."""
        for piece in reversed(pieces):
            if piece.name in ("due", "yearly") and isinstance(piece.value, date | Yearly):
                self._other_dates.append(piece.value)
