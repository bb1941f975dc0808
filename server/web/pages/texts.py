"""The texts that the owner can edit whole, and what the pages call them."""

from typing import NamedTuple

from inner_life.server.language import phrase
from inner_life.server.operations.editing import PERSONA_FILES


class EditableText(NamedTuple):
    title: str
    hint: str
    file: str
    is_for_work: bool = False


TEXTS = {
    "soul": EditableText(phrase("Soul"), phrase("Its nature, its values and how it speaks."), PERSONA_FILES["soul"]),
    "identity": EditableText(
        phrase("Identity"), phrase("Its name, its looks and its past."), PERSONA_FILES["identity"]
    ),
    "user": EditableText(phrase("About you"), phrase("What it should always know about you."), PERSONA_FILES["user"]),
    "us": EditableText(
        phrase("Between you"),
        phrase("How things stand between you. It rewrites its own lines after you talk, and leaves yours alone."),
        "memory/between-us.md",
    ),
    "world": EditableText(
        phrase("World"), phrase("Where it lives, and among whom. Its days are written from this."), ".life/WORLD.md"
    ),
    "agents": EditableText(
        phrase("Ways of working"), phrase("Rules for its work."), PERSONA_FILES["agents"], is_for_work=True
    ),
    "tools": EditableText(phrase("Tools"), phrase("Its notes on tools."), PERSONA_FILES["tools"], is_for_work=True),
    "heartbeat": EditableText(
        phrase("Rounds"), phrase("What it checks on from time to time."), PERSONA_FILES["heartbeat"], is_for_work=True
    ),
}
