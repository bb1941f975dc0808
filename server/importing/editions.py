"""Tells which of a character's lore entries are an earlier edition of the book that is being imported. Pure."""

import re
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher
from typing import NamedTuple

from inner_life.server.importing.lorebook import Book, BookEntry
from inner_life.server.importing.records import ImportRecord
from inner_life.server.importing.user_name import USER, UserRemover
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.text import digest

# What people and browsers add to the name of a later edition: "Eldoria v2.1", "Eldoria (1)", "Eldoria final".
_EDITION_MARK = re.compile(r"\d+|(?<![a-z])(?:v|ver|version|rev|edition|new|old|final|updated?|copy)(?![a-z])|[第新版]")
_COMPARED_PAIRS, _COMPARED_CHARACTERS = 50, 500
_SIMILAR = 0.6


class StoredEntry(NamedTuple):
    """An entry under `lore/` that an import wrote."""

    entry: LoreEntry
    book_name: str
    id_in_book: str
    is_edited: bool


class Edition(NamedTuple):
    predecessors: dict[str, StoredEntry]
    """By the id of an entry that is being imported, the stored one that is the same, or that it supersedes."""
    dropped: list[StoredEntry]
    """Those of the earlier edition that this one lacks."""


def entry_id(entry: LoreEntry) -> str:
    """Return the id of an entry in which the user still stands as `USER`. Files hold ids, so this must never change."""
    return digest(repr((entry.text, entry.keys, entry.second_keys, entry.logic, entry.always, entry.enabled)))[:10]


def entry_digest(entry: LoreEntry) -> str:
    """Return a digest that any edit of the entry changes."""
    changed = {name: value for name, value in entry._asdict().items() if value != LoreEntry._field_defaults[name]}
    return digest(repr(changed))[:16]


def stored_entries(entries: dict[LoreEntry, str], records: list[ImportRecord]) -> list[StoredEntry]:
    """Return what the records know of these entries, each of which is given with the stem of its file's name."""
    record_of = {id: record for record in records for id in record.entry_fields}
    digests = {each for record in records for each in record.entry_digests.values()}
    stored = []
    for entry, file_stem in entries.items():
        if not entry.id:
            continue
        record = record_of.get(entry.id, ImportRecord())
        name = record.book_name or str(record.book_fields.get("name") or record.name or file_stem)
        id_in_book = record.ids_in_book.get(entry.id, str(record.entry_fields.get(entry.id, {}).get("id", "")))
        is_intact = entry_digest(entry) in digests or (not record.entry_digests and _still_has_its_id(entry, record))
        stored.append(StoredEntry(entry, name, id_in_book, is_edited=not is_intact))
    return stored


def compare(book: Book, offered: list[BookEntry], stored: list[StoredEntry]) -> Edition:
    """Pair the entries of a book with those that the character has, from it or from an earlier edition of it."""
    by_id = {each.entry.id: each for each in stored}
    predecessors = {each.entry.id: by_id[each.entry.id] for each in offered if each.entry.id in by_id}
    dropped: list[StoredEntry] = []
    # The book of the very same name has the first claim.
    for name in sorted({each.book_name for each in stored}, key=lambda name: (name != book.title, name)):
        earlier = [each for each in stored if each.book_name == name]
        unchanged = [each for each in earlier if each.entry.id in predecessors]
        taken = {each.entry.id for each in predecessors.values()}
        changed = [each for each in offered if each.entry.id not in predecessors]
        pairs = _paired(changed, [each for each in earlier if each.entry.id not in taken])
        is_recognised = bool(unchanged) or any(_resemble(new.entry, old.entry) for new, old in pairs[:_COMPARED_PAIRS])
        has_same_name = bool(book.name) and name == book.name
        has_like_name = _without_edition_marks(name) == _without_edition_marks(book.title)
        is_mostly_the_same = 2 * len(unchanged) > max(len(earlier), len(offered))
        if has_same_name or (has_like_name and is_recognised) or (is_mostly_the_same and not book.name):
            predecessors |= {new.entry.id: old for new, old in pairs}
            taken |= {old.entry.id for _, old in pairs}
            # With no entry in common, it may as well be a second volume.
            dropped += [each for each in earlier if each.entry.id not in taken and is_recognised]
    return Edition(predecessors, dropped)


def _paired(offered: list[BookEntry], earlier: list[StoredEntry]) -> list[tuple[BookEntry, StoredEntry]]:
    """Pair entries by the book's ids. Where there are none, go by the text, the title, and then the keys."""
    ways: tuple[Callable[[BookEntry | StoredEntry], Hashable], ...] = (
        lambda each: each.entry.text,
        lambda each: each.id_in_book,
        lambda each: each.entry.title,
        lambda each: each.entry.keys,
    )
    pairs = []
    for identity_of in ways:
        candidates: dict[Hashable, list[StoredEntry]] = {}
        for old in earlier:
            candidates.setdefault(identity_of(old), []).append(old)
        unpaired = []
        for new in offered:
            if identity_of(new) and candidates.get(identity_of(new)):
                pairs.append((new, candidates[identity_of(new)].pop(0)))
            else:
                unpaired.append(new)
        offered = unpaired
        earlier = [old for group in candidates.values() for old in group]
    return pairs


def _resemble(new: LoreEntry, old: LoreEntry) -> bool:
    if (new.title and new.title == old.title) or set(new.keys) & set(old.keys):
        return True
    return SequenceMatcher(None, new.text[:_COMPARED_CHARACTERS], old.text[:_COMPARED_CHARACTERS]).ratio() > _SIMILAR


def _without_edition_marks(name: str) -> str:
    return re.sub(r"[\W_]", "", _EDITION_MARK.sub("", name.casefold()))


def _still_has_its_id(entry: LoreEntry, record: ImportRecord) -> bool:
    """Return whether an entry is unedited, for a record that has no digests. The id is one of its text and keys."""
    remover = UserRemover(record.user_places, imported_as=())

    def as_imported(text: str) -> str:
        return remover.remove(text).replace("{{user}}", USER)

    return entry_id(entry._replace(text=as_imported(entry.text)).with_keys(as_imported)) == entry.id
