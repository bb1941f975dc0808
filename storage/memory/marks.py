"""The marks in a note's brackets, such as `(noted 2026-10-14, pinned)`. Pure."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from inner_life.storage.memory.typed_marks import Piece, read_pieces
from inner_life.storage.memory.yearly import Yearly
from inner_life.storage.text import one_line, tidy

MOST_CUE_CHARACTERS = 2000
"""Of all a note's cues together, so that their bracket is short enough to be read."""
_LONGEST_BRACKET = 4000

# Code, comments and links match first, so that the brackets inside them don't.
_BRACKET = re.compile(
    rf"""
    ```.*?``` | `[^`\n]{{1,200}}+` | <!--.{{0,{_LONGEST_BRACKET}}}?--> | \[[^\[\]\n]{{0,200}}+\]\(\S++
    | [(（\[【] (?P<inside>[^()（）\[\]【】]{{1,{_LONGEST_BRACKET}}}+) (?P<closer>[)）\]】])?
    """,
    re.VERBOSE | re.DOTALL,
)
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


def split_marks(text: str, given: Marks = NO_MARKS) -> tuple[str, Marks]:
    """Return the text without its marks, and the marks, added to those that are `given`.

    A mark may stand anywhere in the text. Whatever else stands in its bracket stays, and so does a mark whose place
    is taken by a given or a later one: nothing that was typed is lost.
    """
    found = given._asdict()
    kept: list[str] = []  # The text that follows the bracket in hand, from its end backwards.
    end = len(text)
    is_at_the_end = True
    for bracket in reversed(_brackets_in(text)):
        after = text[bracket.end() : end]
        pieces = read_pieces(bracket["inside"])
        if not bracket["closer"]:  # It holds another bracket, or was never closed. We can't cut it out cleanly.
            _take_dates(pieces, found)
            continue
        ends_a_line = (is_at_the_end and not after.strip(" \t\n.。")) or after.startswith("\n")
        is_cues_alone = all(piece.name == "cues" for piece in pieces if piece.value)
        if is_cues_alone and not (ends_a_line or after.strip() == "|"):  # As in "the (cue ball) rolled".
            pieces = [piece for piece in pieces if piece.is_unreadable]
        left = _take_marks(pieces, found)
        if left is None:
            continue

        start = bracket.start()
        emphasis = next((each for each in _EMPHASES if after.startswith(each) and text.endswith(each, 0, start)), "")
        if not left:
            start -= len(emphasis)
            after = after.removeprefix(emphasis)
        if is_at_the_end and not after.strip(" \t\n.。"):
            after = ""
        while start and text[start - 1] in " \t":
            start -= 1
        kept += [after, f" ({', '.join(left)})" if left else ""]
        is_at_the_end = is_at_the_end and not (after or left)
        end = start

    marks = Marks(**found)
    if not kept:
        return text, marks
    without = (text[:end] + "".join(reversed(kept))).strip()
    return (without, marks) if without else (text, given)


def _brackets_in(text: str) -> list[re.Match[str]]:
    return [match for match in _BRACKET.finditer(text) if match["inside"]]


def _take_marks(pieces: list[Piece], found: dict[str, Any]) -> list[str] | None:
    """Add a bracket's marks to `found`. Return what must stay in the bracket, or None if it had no mark to take."""
    left = []
    took_any = False
    for piece in reversed(pieces):
        if piece.is_unreadable:
            found["unreadable"] = piece.text
        if not piece.value:
            left.append(piece.text)
        elif piece.name == "cues":
            found["cues"] = (*piece.value, *found["cues"]) if isinstance(piece.value, tuple) else found["cues"]
            took_any = True
        elif not found[piece.name] or found[piece.name] == piece.value:
            found[piece.name] = piece.value
            took_any = True
            if piece.time_of_day:
                left.append(piece.time_of_day)
        else:
            _take_dates([piece], found)
            left.append(piece.text)
    return list(reversed(left)) if took_any else None


def _take_dates(pieces: list[Piece], found: dict[str, Any]) -> None:
    """Count the due and yearly marks that stay in the text."""
    for piece in pieces:
        if piece.name in ("due", "yearly") and piece.value:
            found["other_dates"] = (piece.value, *found["other_dates"])
