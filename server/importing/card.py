"""A character card of any version, as one value. Pure."""

from typing import Any, NamedTuple

from inner_life.server.importing.fields import Fields, object_in, require_shallow, text_in, without
from inner_life.server.importing.lorebook import Book, read_book
from inner_life.server.language import tr
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line

# The texts that become the character, by their names in the specifications, with any name that Pygmalion gives them.
_TEXTS = {
    "description": ("char_persona",),
    "personality": (),
    "scenario": ("world_scenario",),
    "mes_example": ("example_dialogue",),
    "system_prompt": (),
    "post_history_instructions": (),
}
NOTE = "depth_prompt"
"""SillyTavern's "character's note", which it keeps among the extensions."""
_NAME, _GREETING = ("name", "char_name"), ("first_mes", "char_greeting")
_TEXT_FIELDS = [*_TEXTS, *(name for names in _TEXTS.values() for name in names)]
_ONLY_IN_CARDS = {*_TEXT_FIELDS, *_GREETING, "character_book"} - {"description"}
_TAKEN = (*_TEXT_FIELDS, *_NAME, "character_book", "char_greeting")
EXPORT_MARK = "inner_life_export"
"""The field by which we know a card that we exported."""
_WRAPPING = ("spec", "spec_version", "data", EXPORT_MARK)
_LONGEST_NAME = 200


class Card(NamedTuple):
    name: str
    nickname: str
    texts: dict[str, str]
    book: Book | None
    other_fields: Fields
    """What we make no use of, and hand on to an export."""
    outer_fields: Fields
    """The same, of those that stand beside `data`."""
    picture: bytes = b""
    other_files: int = 0


def is_card(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if str(value.get("spec")).startswith("chara_card"):
        return True
    fields = value["data"] if isinstance(value.get("data"), dict) else value
    # All sorts of JSON have a name and a description, so those two count only if they stand alone.
    if fields.keys() == {"name", "description"}:
        return True
    return bool(fields.keys() & _NAME and fields.keys() & _ONLY_IN_CARDS)


def read_card(value: Any) -> Card:
    if not is_card(value):
        raise Refusal(tr("What it holds is not a character card."))
    require_shallow(value)
    data, outer = object_in(value, "data"), without(value, *_WRAPPING)

    def text(*names: str) -> str:
        # An empty field of `data` is meant: the copy beside it may be a notice for old apps.
        is_in_data = any(data.get(name) is not None for name in names)
        return text_in(data if is_in_data else outer, *names)

    name = one_line(text_in(data, *_NAME) or text_in(outer, *_NAME))[:_LONGEST_NAME].strip()
    if not name:
        raise Refusal(tr('The card has no "name".'))
    own = data or outer
    other = without(own, *_TAKEN) | {"first_mes": text(*_GREETING)}
    extensions = object_in(own, "extensions")
    note = extensions[NOTE] if isinstance(extensions.get(NOTE), dict) else {}
    if note:
        other["extensions"] = extensions | {NOTE: note | {"prompt": ""}}
    book = object_in(own, "character_book") or object_in(outer, "character_book")
    return Card(
        name=name,
        nickname=one_line(text_in(own, "nickname"))[:_LONGEST_NAME],
        texts={field: text(field, *other_names) for field, other_names in _TEXTS.items()}
        | {NOTE: text_in(note, "prompt")},
        book=read_book(book) if book else None,
        other_fields=other,
        outer_fields=without(outer, *_TAKEN, "first_mes") if data else {},
    )
