"""`MEMORY.md` and the daily notes in a delivery: whole or cut between notes at first, and then note by note."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from inner_life.server.briefing.excerpt import Excerpter, notes_of
from inner_life.server.briefing.part import Digests, Draft, Shown, short_digest
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.briefing.sections import Sheet, capped, how_to_read, joined, section_heading
from inner_life.server.language import tr, tr_count
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.memory.notes import Note, read_notes
from inner_life.storage.persona.sections import MEMORY, Section
from inner_life.storage.text import byte_size

# Past this many, it is clearer to send the file again.
_MOST_GONE = 5


def room_for_pins(budget: int) -> int:
    """The rest is what the other parts need to say that they were cut."""
    return budget * 3 // 4


def draft_notes(section: Section, whole: list[Sheet], request: BriefingRequest, heard: Digests) -> Draft | None:
    """Its digests list each file's notes, as `id/id by its place@day`."""
    digests = {"text": short_digest(joined(whole))}
    digests |= {
        short_digest(sheet.name): " ".join(
            f"{'/'.join(note.ids())}@{note.marks.noted or ''}" for note in notes_of([sheet])
        )
        for sheet in whole
    }
    if heard and len(gone := _gone(whole, heard, request)) <= _MOST_GONE:
        listed = " ".join(notes for name, notes in heard.items() if name != "text")
        known = set(listed.replace("/", " ").replace("@", " ").split())
        new = [note for note in notes_of(whole) if _is_new(note, known)]
        return _news(section, whole, new, gone, request, digests) if new or gone else None

    sheets = capped(request.character, whole)
    text, notes = joined(sheets), notes_of(sheets)
    lead = section_heading(section, changed=request.is_news) + "\n\n"
    if heard:
        lead += tr("This takes the place of what you were given before.") + "\n\n"
    excerpter = _excerpter(section, text, notes, request)

    def render(room: int) -> Shown:
        if byte_size(lead + text) <= room:
            return Shown(lead + text, digests, given=[note.key for note in notes])
        excerpt = excerpter().within(room - byte_size(lead), for_pins=room_for_pins(request.budget))
        return Shown(lead + excerpt.text, digests, is_cut=True, given=[note.key for note in excerpt.notes])

    return Draft(render)


def _is_new(note: Note, known: set[str]) -> bool:
    alone, by_its_place = note.ids()
    has_a_twin = note.id != alone
    return by_its_place not in known and (has_a_twin or alone not in known)


def _gone(whole: list[Sheet], heard: Digests, request: BriefingRequest) -> list[tuple[Sheet, str]]:
    """From the files that are still loaded. A note that has only moved, or got other digests, isn't gone."""
    current = {note.key for sheet in whole for note in read_notes(sheet.text)}
    earlier = ((sheet, each) for sheet in whole for each in heard.get(short_digest(sheet.name), "").split())
    missing = [(sheet, each) for sheet, each in earlier if each[:KEY_LENGTH] not in current]
    moved = request.character.memory.keys_of_today() if missing else set()
    return [(sheet, each) for sheet, each in missing if each[:KEY_LENGTH] not in moved]


def _news(
    section: Section,
    whole: list[Sheet],
    new: list[Note],
    gone: list[tuple[Sheet, str]],
    request: BriefingRequest,
    digests: Digests,
) -> Draft:
    replaced = request.character.memory.lately_replaced() if gone else set()
    # In `MEMORY.md`, a tool's note is marked with today's date.
    typed_by_hand = {
        str(note.marks.noted or "") for note in new if section == MEMORY and note.marks.noted != request.clock.today()
    }
    fates = [(sheet, each.partition("@")[2], each[:KEY_LENGTH] in replaced) for sheet, each in gone]
    lines = [
        what_became_of(sheet.name, noted, count, was_replaced=was_replaced, maybe_edited=noted in typed_by_hand)
        for (sheet, noted, was_replaced), count in Counter(fates).items()
    ]
    if any(was_replaced for *_, was_replaced in fates):
        lines.append(tr("Where a newer note differs from an older one, go by the newer."))
    if not all(was_replaced for *_, was_replaced in fates) and request.character.has("memory"):
        lines.append(tr("Before you bring up something from then, check that recall still finds its note."))
    heading = section_heading(section, changed=True)
    lead = "\n\n".join(filter(None, (heading, "\n".join(lines), tr("New:") + "\n\n" if new else "")))
    excerpter = _excerpter(section, joined(whole), new, request)

    def render(room: int) -> Shown:
        excerpt = excerpter().within(room - byte_size(lead), for_pins=0)
        return Shown(lead + excerpt.text, digests, given=[note.key for note in excerpt.notes])

    return Draft(render)


def what_became_of(file: str, noted: str, count: int, *, was_replaced: bool, maybe_edited: bool) -> str:
    """Without their text, which is no longer ours to repeat."""
    which = (
        tr_count("A note of {day}", "{count} notes of {day}", count, day=noted)
        if noted
        else tr_count("A note in {file}", "{count} notes in {file}", count, file=file)
    )
    if was_replaced:
        return tr_count(
            "{note} was replaced, and is no longer true.",
            "{note} were replaced, and are no longer true.",
            count,
            note=which,
        )
    if maybe_edited:
        return tr_count(
            "{note} was reworded, or else forgotten. Rely only on what stands now.",
            "{note} were reworded, or else forgotten. Rely only on what stands now.",
            count,
            note=which,
        )
    return tr_count(
        "{note} was forgotten. Don't rely on it, and don't bring it up.",
        "{note} were forgotten. Don't rely on them, and don't bring them up.",
        count,
        note=which,
    )


def _excerpter(section: Section, text: str, notes: list[Note], request: BriefingRequest) -> Callable[[], Excerpter]:
    def left_out(count: int) -> str:
        tool = "recall" if request.character.has("memory") else f'persona_read(section="{section.key}")'
        return tr_count(
            "[… {count} note left out: {tool} has it …]",
            "[… {count} notes left out: {tool} has them …]",
            count,
            tool=tool,
        )

    how = partial(how_to_read, section)
    return cache(lambda: Excerpter(text, notes, request.clock.today(), left_out=left_out, how_to_read=how))
