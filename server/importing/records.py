"""What an import keeps in `card-data/` for a later export, and to know a newer edition of a lorebook."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.importing import limits
from inner_life.server.importing.fields import Fields
from inner_life.server.importing.user_name import UserPlaces
from inner_life.server.language import tr
from inner_life.storage.files.workspace import any_case
from inner_life.storage.lore.opening import CARD_DATA, CARD_RECORD
from inner_life.storage.problems import Refusal

PICTURE = "picture"
_MOST_BYTES = 4 * limits.CARD_BYTES


@dataclass
class ImportRecord:
    """The record of one import. It holds no text of the persona or the lore, so what is deleted there is gone."""

    fingerprint: str = ""
    """Of a card's persona, to know it again."""
    name: str = ""
    """The character's."""
    has_opening: bool = False
    """Whether the import wrote `opening.json`. A character that began without one must not be given it later."""
    user: str = ""
    user_places: UserPlaces = field(default_factory=dict)

    # The fields that we make no use of: beside a card's `data`, within it, of its book, and of each entry by its id.
    outer_fields: Fields = field(default_factory=dict)
    card_fields: Fields = field(default_factory=dict)
    book_fields: Fields = field(default_factory=dict)
    entry_fields: dict[str, Fields] = field(default_factory=dict)

    number: int = 0
    """Its place among the character's imports of lore."""
    book_name: str = ""
    ids_in_book: dict[str, str] = field(default_factory=dict)
    """By each entry's id, the id that the book gave it."""
    entry_digests: dict[str, str] = field(default_factory=dict)
    """By each entry's id, a digest of it as it was written, which shows whether the owner has edited it."""

    def as_bytes(self) -> bytes:
        return json.dumps(vars(self), ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def records_folder(character: Character) -> Path:
    return any_case(character.persona.folder(), CARD_DATA)


def book_record_path(character: Character, record: ImportRecord, tag: str) -> Path:
    return records_folder(character) / f"lorebook-{record.number}-{tag}.json"


def card_record(character: Character) -> ImportRecord:
    """Return the record of the character's card, which is empty if it came from none."""
    path = records_folder(character) / CARD_RECORD
    return _read(character, path) if path.exists() else ImportRecord()


def all_records(character: Character) -> list[ImportRecord]:
    """Return the records of the card and of each lorebook, oldest first."""
    books = [_read(character, path) for path in sorted(records_folder(character).glob("lorebook-*.json"))]
    return sorted([*books, card_record(character)], key=lambda record: record.number)


def kept_picture(character: Character) -> bytes:
    """Return the card's picture, or nothing if there is no PNG."""
    path = any_case(records_folder(character), f"{PICTURE}.png")
    return character.persona.boundary.read_bytes(path, limits.CARD_BYTES) if path.exists() else b""


def _read(character: Character, path: Path) -> ImportRecord:
    boundary = character.persona.boundary
    damaged = Refusal(
        tr("{file} is damaged. Restore it from a backup, or delete it.", file=boundary.name_of(path)), kind="broken"
    )
    try:
        stored = json.loads(boundary.read_bytes(path, _MOST_BYTES).decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise damaged from None
    if not isinstance(stored, dict) or "entry_fields" not in stored:
        raise damaged
    defaults = vars(ImportRecord())
    values = {name: stored.get(name, default) for name, default in defaults.items()}
    if any(type(values[name]) is not type(default) for name, default in defaults.items()):
        raise damaged
    return ImportRecord(**values)
