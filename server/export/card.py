"""The character as a card. It is made of the persona, the setting and the lore, and holds nothing that is private."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from inner_life.server.character import Character
from inner_life.server.importing import lorebook, persona_files
from inner_life.server.importing.card import EXPORT_MARK, NOTE
from inner_life.server.importing.fields import Fields, object_in
from inner_life.server.importing.names import character_name, names_in_user_file
from inner_life.server.importing.picture import plain_picture, with_cards
from inner_life.server.importing.records import ImportRecord, all_records, card_record, kept_picture
from inner_life.server.importing.user_name import UserRemover
from inner_life.server.language import tr
from inner_life.storage.files.workspace import any_case
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import digest

# Validators ask for each of these, with this type.
_REQUIRED: Fields = {
    "first_mes": "",
    "creator_notes": "",
    "creator": "",
    "character_version": "",
    "alternate_greetings": [],
    "group_only_greetings": [],
    "tags": [],
    "extensions": {},
}
_FOR_OLD_APPS = ("name", "description", "personality", "scenario", "first_mes", "mes_example")


class ExportedCard(NamedTuple):
    data: Fields
    outer_fields: Fields

    def as_json(self, version: int = 3) -> bytes:
        card = self.outer_fields | {name: self.data[name] for name in _FOR_OLD_APPS}
        card |= {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": self.data}
        card[EXPORT_MARK] = _mark_of(self.data)
        return json.dumps(card, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"

    def as_png(self, character: Character) -> bytes:
        cards = {b"chara": self.as_json(2), b"ccv3": self.as_json(3)}
        return with_cards(kept_picture(character) or plain_picture(), cards)


def is_our_export(card: Any) -> bool:
    """Return whether we exported this card, and nobody has edited it since."""
    return isinstance(card, dict) and card.get(EXPORT_MARK) == _mark_of(card.get("data"))


def as_card(character: Character, problems: list[Problem]) -> ExportedCard:
    record, records = card_record(character), all_records(character)
    soul = _persona_file(character, "SOUL.md", problems)
    identity = _persona_file(character, "IDENTITY.md", problems)
    world = _world(character, problems)
    entries = [entry for entry in character.lore.entries(problems) if entry.text]
    for problem in problems:
        if problem.kind not in ("bad_line", "conflict_copy"):
            raise Refusal(problem, kind="broken")
    if not (soul or identity):
        folder = character.persona.folder()
        reason = tr("There is no persona in {folder} to make a card of. Pass --workspace.", folder=folder)
        raise Refusal(reason, kind="not_found")

    own_name = character_name(character)
    name, without_user = _name_and_remover(character, own_name, records)
    written = persona_files.texts_in(own_name, soul=soul, identity=identity, world=world)
    data: Fields = {"name": name, **record.card_fields}
    data |= {field: without_user(text) for field, text in written.items()}
    for field, empty in _REQUIRED.items():
        if not isinstance(data.get(field), type(empty)):
            data[field] = empty
    if note := data.pop(NOTE):
        settings = object_in(data["extensions"], NOTE) or {"depth": 4, "role": "system"}
        data["extensions"] = data["extensions"] | {NOTE: settings | {"prompt": note}}
    if entries:
        data["character_book"] = _book(name, entries, records, without_user)
    return ExportedCard(data=data, outer_fields=record.outer_fields)


def _mark_of(data: Any) -> str:
    return digest(json.dumps(data, sort_keys=True))[:16]


def _name_and_remover(
    character: Character, own_name: str, records: list[ImportRecord]
) -> tuple[str, Callable[[str], str]]:
    """Return the character's name as a card has it, and a function that turns the user's name into `{{user}}`."""
    remover = UserRemover(
        {line: places for record in records for line, places in record.user_places.items()},
        imported_as=[record.user for record in records],
        other_names=names_in_user_file(character),
    )
    name = remover.remove(own_name)
    if name == own_name:
        return name, partial(remover.remove, except_in=name)
    # The character is "Sam's tutor", so its name must change wherever it stands.
    return name, lambda text: remover.remove(text).replace(own_name, name)


def _persona_file(character: Character, name: str, problems: list[Problem]) -> str:
    path = character.persona.find(name, problems)
    return character.persona.reader.text(path, problems) if path else ""


def _world(character: Character, problems: list[Problem]) -> str:
    path = any_case(character.life.root, "WORLD.md")
    if not path.exists():
        return ""
    text, problem = character.workspace.read_markdown(path)
    if problem:
        problems.append(problem)
    return text


def _book(
    name: str, entries: list[LoreEntry], records: list[ImportRecord], without_user: Callable[[str], str]
) -> Fields:
    book: Fields = {"name": name}
    other_fields: dict[str, Fields] = {}
    for record in records:
        book |= record.book_fields
        other_fields |= record.entry_fields
    # The card's own book names the whole.
    book |= next((record.book_fields for record in records if record.fingerprint), {})
    if not isinstance(book.get("extensions"), dict):
        book["extensions"] = {}
    book["entries"] = []
    for number, entry in enumerate(entries):
        general = entry._replace(title=without_user(entry.title), text=without_user(entry.text)).with_keys(without_user)
        book["entries"].append(lorebook.as_fields(general, other_fields.get(entry.id, {}), number))
    return book
