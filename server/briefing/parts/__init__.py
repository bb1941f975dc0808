"""The parts of the briefing, in the order in which they are shown."""

from inner_life.server.briefing.part import Part
from inner_life.server.briefing.parts import (
    clock,
    coming_up,
    conversation_id,
    diary,
    guest,
    last_time,
    life,
    lore,
    opening,
    other_notes,
    persona,
    problems,
    recollections,
    story,
    threads,
    us,
)

PARTS: list[Part] = [
    *clock.PARTS,
    *guest.PARTS,
    *persona.PARTS,
    *us.PARTS,
    *lore.PARTS,
    *opening.PARTS,
    *other_notes.PARTS,
    *story.PARTS,
    *last_time.PARTS,
    *coming_up.PARTS,
    *life.PARTS,
    *threads.PARTS,
    *recollections.PARTS,
    *diary.PARTS,
    *conversation_id.PARTS,
    *problems.PARTS,
]
