"""From a book's entries to ours: plain text, an id each, and on only if they always hold. Pure."""

import re
from collections.abc import Iterator

from inner_life.server.importing.editions import entry_id
from inner_life.server.importing.lore_conditions import switch_off_conditional
from inner_life.server.importing.lorebook import Book, BookEntry
from inner_life.server.importing.macros import Macros
from inner_life.server.importing.plan import in_pieces
from inner_life.server.language import tr
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.text import one_line

_ENTRY_CHARACTERS = 400_000
_TITLE_CHARACTERS = 100
_OPENING_CHARACTERS = 200


def resolve_entries(book: Book, macros: Macros, character_name: str) -> tuple[list[BookEntry], int]:
    """Return the book's entries as they would be written, and the number left out as empty or as repeats."""
    by_id: dict[str, BookEntry] = {}
    idle = 0
    for original in switch_off_conditional(book.entries, character_name):
        count_before = len(by_id)
        for number, entry in enumerate(_resolved(original.entry, macros)):
            id_in_book = f"{original.id_in_book}+{number}" if number and original.id_in_book else original.id_in_book
            by_id.setdefault(entry.id, BookEntry(entry, original.other_fields, id_in_book))
        if len(by_id) == count_before:
            idle += 1
    return list(by_id.values()), idle


def portrait_ids(entries: list[LoreEntry], name: str) -> set[str]:
    """Return the ids of the entries that say who the character is, for a card that has no description.

    SillyTavern reads the speaker's name with each message, so there an entry with that key is always present.
    """
    if any(entry.portrait for entry in entries):
        return set()
    name = name.lower()
    mention = re.compile(rf"(?<![a-z]){re.escape(name)}(?![a-z])")
    live = [entry for entry in entries if entry.enabled]
    by_key = [entry for entry in live if name in map(str.lower, entry.keys) and entry.all_keys == entry.keys]
    by_title = [entry for entry in live if entry.always and mention.search(entry.title.lower())]
    by_text = [entry for entry in live if entry.always and mention.search(entry.text[:_OPENING_CHARACTERS].lower())]
    return {entry.id for entry in (by_key + by_title) or by_text}


def _resolved(original: LoreEntry, macros: Macros) -> Iterator[LoreEntry]:
    """Yield the entries that one becomes. A very long one is split."""
    title = macros.resolve(original.title)
    if not title and original.keys:
        title = macros.resolve(original.keys[0])[:_TITLE_CHARACTERS]
    for version in _versions(original.with_keys(macros.resolve_names), macros):
        for piece in in_pieces(version.text, _ENTRY_CHARACTERS):
            entry = version._replace(text=piece)
            entry = entry._replace(id=entry_id(entry), title=one_line(title), text=macros.name_user(piece))
            yield entry.with_keys(macros.name_user)


def _versions(entry: LoreEntry, macros: Macros) -> list[LoreEntry]:
    """Return the entry without its macros. If part of it holds only sometimes, that is kept in a copy that is off."""
    whole = entry._replace(text=macros.resolve_all_but_user(entry.text, undecided="first"))
    certain = entry._replace(text=macros.resolve_all_but_user(entry.text, undecided="none"))
    if whole == certain or not entry.enabled:
        return [whole]
    reason = tr("it has a condition that only another app can decide")
    return [certain, whole._replace(enabled=False, off_because=reason)]
