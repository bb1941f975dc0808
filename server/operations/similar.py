"""Finds what says much the same as a text, so that a correction or a forgetting can be followed up."""

import sqlite3
from collections.abc import Callable

from inner_life.server.caller import Caller
from inner_life.storage.memory.source import SUMMARY
from inner_life.storage.problems import Refusal
from inner_life.storage.search.documents import Hit, Ref, Scope
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.similarity import on_the_same_matter, similar

SEARCH_FAILURES = (Refusal, OSError, sqlite3.Error)
MOST_SIMILAR = 3
_SHORTLIST = 20
_MOST_MESSAGES = 2000


def similar_in(caller: Caller, source: str, text: str, limit: int = MOST_SIMILAR) -> list[Hit]:
    """Return what is most like `text` in one source, such as "memory", "life", "diary" or "chat"."""

    def find(index: SearchIndex, scope: Scope) -> list[Hit]:
        return similar(index, text, scope, max(limit, _SHORTLIST), caller.progress)

    return _find(caller, source, find)[:limit]


def similar_messages(caller: Caller, text: str) -> list[Hit]:
    """Return the chat messages that are like `text`, the most alike first."""
    return similar_in(caller, "chat", text, _MOST_MESSAGES)


def notes_it_may_correct(caller: Caller, text: str, but: Ref) -> list[Hit]:
    """Return the current notes that are like `text`, or on the same matter."""

    def find(index: SearchIndex, scope: Scope) -> list[Hit]:
        return similar(index, text, scope, _SHORTLIST, caller.progress) + on_the_same_matter(index, text, scope)

    notes = [note for note in _find(caller, "memory", find) if note.ref != but and note.kind != SUMMARY]
    return notes[:MOST_SIMILAR]


def similar_notes_even_if_outdated(caller: Caller, text: str, limit: int = MOST_SIMILAR) -> list[Hit]:
    """Return the notes that are like `text`: current ones, then outdated ones, then a host's copies."""

    def find(index: SearchIndex, scope: Scope) -> list[Hit]:
        scopes = (scope, scope._replace(outdated=True), scope._replace(derived=True))
        return [hit for each in scopes for hit in similar(index, text, each, max(limit, _SHORTLIST), caller.progress)]

    return _find(caller, "memory", find)[:limit]


def _find(caller: Caller, source: str, find: Callable[[SearchIndex, Scope], list[Hit]]) -> list[Hit]:
    """Run `find` on one source, and return each hit once."""
    character = caller.character
    scope = Scope(horizon=character.life.horizon().timestamp(), source=source)
    character.diary.make_folder_for_caches()
    hits = find(character.diary.index if source == "diary" else character.recall_index, scope)
    return list({hit.ref: hit for hit in hits}.values())
