"""Cuts memory between its notes, keeping those that matter most. Pure."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta
from typing import NamedTuple

from inner_life.server.briefing.budget import cut_middle
from inner_life.server.briefing.sections import Sheet
from inner_life.storage.memory.blocks import Span
from inner_life.storage.memory.notes import Context, Note, parse_notes
from inner_life.storage.text import byte_size

STILL_DUE = timedelta(days=3)
_OPENING_SHARE = 3
"""The start of a file gets one part in this many, since people put what matters there."""
_HUGE = 600
_WORTH_CUTTING_INTO = 150
_ABOVE_EVERY_HEADING = -8


class Excerpt(NamedTuple):
    text: str
    notes: list[Note]
    """Those that it holds whole."""


def notes_of(sheets: list[Sheet]) -> list[Note]:
    """Return the notes, placed within the joined sheets, and each under its sheet's title."""
    if len(sheets) == 1 and not sheets[0].title:
        return parse_notes(sheets[0].text)
    notes, start = [], 0
    for sheet in sheets:
        title = Context(
            Span(start, start + len(sheet.title.rstrip())), sheet.title.strip("#\n "), depth=_ABOVE_EVERY_HEADING
        )
        start += len(sheet.title)
        for note in parse_notes(sheet.text):
            above = (title, *(context._replace(span=_moved(context.span, start)) for context in note.above))
            notes.append(note._replace(span=_moved(note.span, start), above=above))
        start += len(sheet.text) + len("\n\n")
    return notes


class Excerpter:
    """Cuts one text to any size. `left_out` words the count of missing notes, and `how_to_read` a cut within one."""

    def __init__(
        self,
        text: str,
        notes: list[Note],
        today: date,
        *,
        left_out: Callable[[int], str],
        how_to_read: Callable[[int], str],
    ) -> None:
        self._text = text
        self._notes = notes
        self._left_out = left_out
        self._how_to_read = how_to_read
        self._newest_first = _newest_first(notes, today)
        self._opening = [note for note in notes if not _is_stale(note, today)]

    def within(self, room: int, *, for_pins: int) -> Excerpt:
        """Return the notes that fit in `room` bytes. The pins may take `for_pins`, even where that is more."""
        chosen: dict[Span, str] = {}
        self._take_from_the_start(self._notes, chosen, room)
        if self._notes and self._notes[-1].span not in chosen:
            chosen = self._choose(room, for_pins)
        whole = [note for note in self._notes if chosen.get(note.span) == self._text_at(note.span)]
        return Excerpt(self._render(chosen), whole)

    def _choose(self, room: int, for_pins: int) -> dict[Span, str]:
        """Choose the pins, then the file's opening, then the newest notes."""
        chosen: dict[Span, str] = {}
        notice = _cost(self._left_out(len(self._notes))) if len(self._notes) > 1 else 0
        pins = [note for note in self._newest_first if note.is_pinned]
        room -= notice + self._take_what_fits(pins, chosen, max(room, for_pins) - notice)
        room -= self._take_from_the_start(self._opening, chosen, room // _OPENING_SHARE)

        # If the newest note can only be shown in part, half of the room is kept for it.
        newest = self._newest_first[0]
        must_be_cut = newest.span not in chosen and _is_huge(newest) and _cost(self._text_at(newest.span)) > room
        room -= self._take_what_fits(self._newest_first, chosen, room // 2 if must_be_cut else room)
        self._cut_into_a_huge_one(chosen, room)
        return chosen

    def _text_at(self, span: Span) -> str:
        return self._text[span.start : span.end]

    def _take_what_fits(self, notes: Iterable[Note], chosen: dict[Span, str], room: int) -> int:
        """Add each note that fits to `chosen`, and return the bytes used."""
        used = 0
        for note in notes:
            used += self._take(note, chosen, room - used)
        return used

    def _take_from_the_start(self, notes: Iterable[Note], chosen: dict[Span, str], room: int) -> int:
        """Add notes to `chosen` until one doesn't fit, and return the bytes used."""
        used = 0
        for note in notes:
            used += self._take(note, chosen, room - used)
            if note.span not in chosen:
                break
        return used

    def _take(self, note: Note, chosen: dict[Span, str], room: int) -> int:
        if note.span.end - note.span.start > room:
            return 0
        missing = self._missing(note, chosen)
        cost = sum(map(_cost, missing.values()))
        if cost > room:
            return 0
        chosen |= missing
        return cost

    def _missing(self, note: Note, chosen: dict[Span, str]) -> dict[Span, str]:
        """Return the note and its headings, as far as they aren't chosen yet. It must never stand under another's."""
        spans = (*(context.span for context in note.above), note.span)
        return {span: self._text_at(span) for span in spans if span not in chosen}

    def _cut_into_a_huge_one(self, chosen: dict[Span, str], room: int) -> None:
        is_alone = len(self._notes) == 1
        waiting = (note for note in self._newest_first if note.span not in chosen)
        if note := next((note for note in waiting if is_alone or _is_huge(note)), None):
            missing = self._missing(note, chosen)
            text = missing.pop(note.span)
            room -= sum(map(_cost, missing.values())) + 2
            if is_alone or room > _WORTH_CUTTING_INTO:
                chosen |= missing
                chosen[note.span] = cut_middle(text, room, lambda at: self._how_to_read(note.span.start + at))

    def _render(self, chosen: dict[Span, str]) -> str:
        text, end = "", 0
        for span in sorted(chosen):
            were_adjacent = self._text[end : span.start] == "\n"
            continues_a_list = chosen[span].startswith("- ") and _ends_in_an_item(text)
            if text:
                text += "\n" if were_adjacent or continues_a_list else "\n\n"
            text += chosen[span]
            end = span.end
        left_out = sum(note.span not in chosen for note in self._notes)
        return "\n\n".join(filter(None, (text, self._left_out(left_out) if left_out else "")))


def _is_huge(note: Note) -> bool:
    return note.span.end - note.span.start > _HUGE


def _cost(text: str) -> int:
    return byte_size(text) + 2


def _ends_in_an_item(text: str) -> bool:
    return text.startswith("- ", text.rfind("\n") + 1)


def _moved(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


def _is_stale(note: Note, today: date) -> bool:
    """Return whether every date of the note is a due date that is well past."""
    dates = note.marks.dates()
    return bool(dates) and all(isinstance(each, date) and today - each > STILL_DUE for each in dates)


def _newest_first(notes: list[Note], today: date) -> list[Note]:
    """Return the notes, newest first and stale ones last. A note with no date is as old as the one before it."""
    ranked, day = [], date.min
    for place, note in enumerate(notes):
        day = note.day() or day
        ranked.append((not _is_stale(note, today), day, place))
    return [notes[place] for *_, place in sorted(ranked, reverse=True)]
