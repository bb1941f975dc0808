"""The text of each section of the persona, as the briefing, the resources and `persona_read` give it."""

from typing import NamedTuple

from inner_life.server.briefing.budget import cut_middle
from inner_life.server.briefing.quoting import without_our_headings
from inner_life.server.character import Character
from inner_life.server.language import phrase, tr, with_aside
from inner_life.storage.persona.sections import MEMORY, Section
from inner_life.storage.problems import Problem
from inner_life.storage.text import encodable

_TITLES = {
    "soul": phrase("Your soul"),
    "identity": phrase("Who you are"),
    "user": phrase("Your user"),
    "tools": phrase("Your notes on tools"),
    "memory": phrase("What you remember"),
    "daily": phrase("Your daily notes"),
    "agents": phrase("How you work"),
    "heartbeat": phrase("What you check on"),
}


def section_heading(section: Section, *, changed: bool) -> str:
    heading = "# " + with_aside(tr(_TITLES[section.key]), section.file)
    return tr("{heading}, changed", heading=heading) if changed else heading


class Sheet(NamedTuple):
    """One file of memory."""

    name: str
    title: str
    """Stands above its text, where a section has several files."""
    text: str


def section_text(character: Character, section: Section, problems: list[Problem]) -> str:
    if section.private:
        return joined(capped(character, sheets(character, section, problems)))
    return character.persona.read(section, problems)


def sheets(character: Character, section: Section, problems: list[Problem]) -> list[Sheet]:
    memory = character.memory
    if section == MEMORY:
        text = memory.lasting(problems)
        return [Sheet(name=section.file, title="", text=without_our_headings(text))] if text else []
    return [
        Sheet(
            name=memory.boundary.name_of(path), title=f"### {encodable(path.name)}\n\n", text=without_our_headings(text)
        )
        for path, text in memory.daily(character.settings.daily_notes, problems)
    ]


def capped(character: Character, whole: list[Sheet]) -> list[Sheet]:
    """Return the sheets with each daily note cut to `daily_note_bytes`."""

    def cap(sheet: Sheet) -> Sheet:
        where = tr("the whole note is {file}", file=sheet.name)
        return sheet._replace(text=cut_middle(sheet.text, character.settings.daily_note_bytes, lambda _: where))

    return [cap(sheet) if sheet.title else sheet for sheet in whole]


def joined(sheets: list[Sheet]) -> str:
    return "\n\n".join(sheet.title + sheet.text for sheet in sheets)


def how_to_read(section: Section, offset: int) -> str:
    return f'persona_read(section="{section.key}", offset={offset})'
