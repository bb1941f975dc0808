"""`MEMORY.md` and the daily notes in a delivery: whole or cut between notes at first, and then note by note."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from inner_life.server.briefing.excerpt import Excerpter, notes_of
from inner_life.server.briefing.gone import successors_of, what_became_of, what_holds_now
from inner_life.server.briefing.part import Digests, Draft, Shown, short_digest
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.briefing.sections import Sheet, capped, how_to_read, joined, section_heading
from inner_life.server.language import tr, tr_count
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.memory.notes import Note
from inner_life.storage.persona.sections import MEMORY, Section
from inner_life.storage.text import byte_size

_MOST_GONE = 5
"""If more notes than this have gone, it is clearer to send the file again."""


class _HeardNote(NamedTuple):
    """What a conversation's digests keep of a note. They hold a list of these for each file."""

    id: str
    id_by_place: str
    noted: str
    """Its ISO date, if it has one."""

    @classmethod
    def of(cls, note: Note) -> "_HeardNote":
        return cls(*note.ids(), str(note.marks.noted or ""))

    @classmethod
    def parse(cls, written: str) -> "_HeardNote":
        ids, _, noted = written.partition("@")
        id, _, id_by_place = ids.partition("/")
        return cls(id, id_by_place, noted)

    def __str__(self) -> str:
        return f"{self.id}/{self.id_by_place}@{self.noted}"

    @property
    def key(self) -> str:
        return self.id[:KEY_LENGTH]


class _GoneNote(NamedTuple):
    file: str
    note: _HeardNote


def room_for_pins(budget: int) -> int:
    """Return how much of one delivery the pins may take. The other parts need the rest, to say that they were cut."""
    return budget * 3 // 4


def draft_notes(section: Section, sheets: list[Sheet], request: BriefingRequest, heard: Digests) -> Draft | None:
    """Return the section whole, or only its changes if the conversation has had it."""
    digests = {"text": short_digest(joined(sheets))}
    for sheet in sheets:
        digests[short_digest(sheet.name)] = " ".join(str(_HeardNote.of(note)) for note in notes_of([sheet]))
    if heard:
        gone = _gone_notes(sheets, heard, request)
        if len(gone) <= _MOST_GONE:
            new = _new_notes(sheets, heard)
            return _changes(section, sheets, new, gone, request, digests) if new or gone else None
    return _everything(section, sheets, request, digests, is_sent_again=bool(heard))


def _everything(
    section: Section, sheets: list[Sheet], request: BriefingRequest, digests: Digests, *, is_sent_again: bool
) -> Draft:
    sheets = capped(request.character, sheets)
    text, notes = joined(sheets), notes_of(sheets)
    lead = section_heading(section, changed=request.is_news) + "\n\n"
    if is_sent_again:
        lead += tr("This takes the place of what you were given before.") + "\n\n"
    excerpter = _excerpter(section, text, notes, request)

    def render(room: int) -> Shown:
        if byte_size(lead + text) <= room:
            return Shown(lead + text, digests, given=[note.key for note in notes])
        excerpt = excerpter().within(room - byte_size(lead), for_pins=room_for_pins(request.budget))
        return Shown(lead + excerpt.text, digests, is_cut=True, given=[note.key for note in excerpt.notes])

    return Draft(render)


def _heard_notes(listing: str) -> list[_HeardNote]:
    return [_HeardNote.parse(written) for written in listing.split()]


def _new_notes(sheets: list[Sheet], heard: Digests) -> list[Note]:
    earlier = [note for name, listing in heard.items() if name != "text" for note in _heard_notes(listing)]
    known = {note.id for note in earlier} | {note.id_by_place for note in earlier}
    new = []
    for note in notes_of(sheets):
        plain_id, id_by_place = note.ids()
        has_a_twin = note.id != plain_id  # Then only its place tells it from the other.
        if id_by_place not in known and (has_a_twin or plain_id not in known):
            new.append(note)
    return new


def _gone_notes(sheets: list[Sheet], heard: Digests, request: BriefingRequest) -> list[_GoneNote]:
    """Return what has left the files that are still loaded. A note that only moved, or got other marks, hasn't."""
    had = [
        _GoneNote(sheet.name, note)
        for sheet in sheets
        for note in _heard_notes(heard.get(short_digest(sheet.name), ""))
    ]
    current = [note for sheet in sheets for note in notes_of([sheet])]
    current_keys = Counter(note.key for note in current)
    lost_keys = Counter(each.note.key for each in had) - current_keys
    if not lost_keys:
        return []
    memory = request.character.memory
    # The words of a replaced note may still stand under another heading, about someone else.
    moved = (memory.keys_of_today() | current_keys.keys()) - memory.lately_replaced()
    gone_keys = lost_keys.keys() - moved
    in_place = {_HeardNote.of(note).id_by_place for note in current}
    return [each for each in had if each.note.key in gone_keys and each.note.id_by_place not in in_place]


def _changes(
    section: Section,
    sheets: list[Sheet],
    new: list[Note],
    gone: list[_GoneNote],
    request: BriefingRequest,
    digests: Digests,
) -> Draft:
    blocks = [section_heading(section, changed=True)]
    successors = successors_of(request, {each.note.key for each in gone}) if gone else []
    if gone:
        blocks.append(_notice_of(gone, successors, section, new, request))
    if new:
        blocks.append(tr("New:") + "\n\n")
    lead = "\n\n".join(blocks)
    excerpter = _excerpter(section, joined(sheets), new, request)

    def render(room: int) -> Shown:
        excerpt = excerpter().within(room - byte_size(lead), for_pins=0)
        return Shown(lead + excerpt.text, digests, given=[note.key for note in excerpt.notes])

    return Draft(render, successors=tuple(successors))


def _notice_of(
    gone: list[_GoneNote], successors: list[FiledNote], section: Section, new: list[Note], request: BriefingRequest
) -> str:
    replaced = request.character.memory.lately_replaced()
    # A tool marks a note in MEMORY.md with today's date. One with another date may have been reworded by hand.
    typed_by_hand = [note for note in new if section == MEMORY and note.marks.noted != request.clock.today()]
    edited_days = {str(note.marks.noted or "") for note in typed_by_hand}
    fates = Counter((file, note.noted, note.key in replaced) for file, note in gone)
    lines = [
        what_became_of(file, noted, count, was_replaced=was_replaced, maybe_edited=noted in edited_days)
        for (file, noted, was_replaced), count in fates.items()
    ]
    lines += map(what_holds_now, successors)
    if any(note.key in replaced for _, note in gone):
        lines.append(tr("Where a newer note differs from an older one, go by the newer."))
    if any(note.key not in replaced for _, note in gone) and request.character.has("memory"):
        lines.append(tr("Before you bring up something from then, check that recall still finds its note."))
    return "\n".join(lines)


def _excerpter(section: Section, text: str, notes: list[Note], request: BriefingRequest) -> Callable[[], Excerpter]:
    """Return a function that makes the excerpter on first use, since most deliveries need no cut."""

    def left_out(count: int) -> str:
        if not request.has_tools:
            return tr_count("[… {count} note left out …]", "[… {count} notes left out …]", count)
        tool = "recall" if request.character.has("memory") else f'persona_read(section="{section.key}")'
        return tr_count(
            "[… {count} note left out: {tool} has it …]",
            "[… {count} notes left out: {tool} has them …]",
            count,
            tool=tool,
        )

    how = request.note_of_a_cut(partial(how_to_read, section))
    # The API's text must be the same after midnight, so there no note goes stale.
    today = date.min if request.route == "api" else request.clock.today()
    return cache(lambda: Excerpter(text, notes, today, left_out=left_out, how_to_read=how))
