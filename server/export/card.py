"""The character as a card. It is made of the persona, the setting and the lore, and opens nothing that is private."""

import json
from typing import Any, NamedTuple

from inner_life.server.character import Character
from inner_life.server.importing import lorebook, persona_files
from inner_life.server.importing.card import NOTE
from inner_life.server.importing.card_plan import character_name
from inner_life.server.importing.fields import Fields, object_in
from inner_life.server.importing.kept import Kept, kept_of_books, kept_of_card, kept_picture
from inner_life.server.importing.macros import UserPlaces, without_user
from inner_life.server.importing.picture import plain_picture, with_cards
from inner_life.server.language import tr
from inner_life.storage.files.workspace import any_case
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.problems import Problem, Refusal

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
        old = {name: self.data[name] for name in _FOR_OLD_APPS}
        spec = {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0"}
        card = {**self.outer_fields, **old, **spec, "data": self.data}
        return json.dumps(card, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"

    def as_png(self, character: Character) -> bytes:
        cards = {b"chara": self.as_json(2), b"ccv3": self.as_json(3)}
        return with_cards(kept_picture(character) or plain_picture(), cards)


def as_card(character: Character, problems: list[Problem]) -> ExportedCard:
    kept, name = kept_of_card(character), character_name(character)
    imports = [*kept_of_books(character), kept]
    places = {line: spans for each in imports for line, spans in each.user_places.items()}
    soul, identity = (_persona_file(character, file, problems) for file in ("SOUL.md", "IDENTITY.md"))
    world = _world(character, problems)
    entries = [entry for entry in character.lore.entries(problems) if entry.text]
    if unread := [problem for problem in problems if problem.kind != "bad_line"]:
        raise Refusal(unread[0])
    if not (soul or identity):
        raise Refusal(
            tr(
                "There is no persona in {folder} to make a card of. Pass --workspace.",
                folder=character.persona.folder(),
            )
        )

    written = persona_files.texts_in(name, soul=soul, identity=identity, world=world)
    texts = {field: without_user(text, places) for field, text in written.items()}
    data = {"name": name, **kept.card_fields, **texts}
    data |= {field: empty for field, empty in _REQUIRED.items() if not isinstance(data.get(field), type(empty))}
    if note := data.pop(NOTE):
        settings = object_in(data["extensions"], NOTE) or {"depth": 4, "role": "system"}
        data["extensions"] = data["extensions"] | {NOTE: settings | {"prompt": note}}
    if entries:
        data["character_book"] = _book(name, entries, imports, places)
    return ExportedCard(data=data, outer_fields=kept.outer_fields)


def _persona_file(character: Character, name: str, problems: list[Problem]) -> str:
    path = character.persona.find(name, problems)
    return character.persona.reader.text(path, problems) if path else ""


def _world(character: Character, problems: list[Problem]) -> str:
    if not (path := any_case(character.life.root, "WORLD.md")).exists():
        return ""
    text, problem = character.workspace.read_markdown(path)
    problems += [problem] if problem else []
    return text


def _book(name: str, entries: list[LoreEntry], imports: list[Kept], places: UserPlaces) -> Fields:
    book: dict[str, Any] = {"name": name} | {
        field: value for each in imports for field, value in each.book_fields.items()
    }
    other = {id: fields for each in imports for id, fields in each.entry_fields.items()}

    def general(entry: LoreEntry) -> LoreEntry:
        return entry._replace(
            title=without_user(entry.title, places),
            text=without_user(entry.text, places),
            keys=tuple(without_user(key, places) for key in entry.keys),
            second_keys=tuple(without_user(key, places) for key in entry.second_keys),
        )

    return book | {
        "extensions": book["extensions"] if isinstance(book.get("extensions"), dict) else {},
        "entries": [
            lorebook.as_fields(general(entry), other.get(entry.id, {}), number) for number, entry in enumerate(entries)
        ],
    }
