"""Finds what says much the same as a text, so that a correction or a forgetting can be followed up."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.storage.log import log_failure
from inner_life.storage.memory.source import NAME as MEMORY_SOURCE
from inner_life.storage.problems import Refusal
from inner_life.storage.search.association import similar
from inner_life.storage.search.candidates import Candidate
from inner_life.storage.search.documents import Ref, Scope
from inner_life.storage.search.matters import on_the_same_matter

MOST_SIMILAR = 3
_Find = Callable[[sqlite3.Connection, str, Scope], list[Candidate]]


class SimilarText(NamedTuple):
    ref: Ref
    text: str
    labels: str


def similar_in(caller: Caller, source: str, text: str) -> list[SimilarText]:
    """Return what is most like `text` in one source, such as "memory", "life", "diary" or "chat"."""
    return _find(caller, source, text, similar)[:MOST_SIMILAR]


def notes_it_may_correct(caller: Caller, text: str, but: Ref) -> list[SimilarText]:
    """Return the current notes that are like `text`, or on the same matter."""

    def find(database: sqlite3.Connection, text: str, scope: Scope) -> list[Candidate]:
        return similar(database, text, scope) + on_the_same_matter(database, text, scope)

    return [note for note in _find(caller, MEMORY_SOURCE, text, find) if note.ref != but][:MOST_SIMILAR]


def similar_notes_even_if_outdated(caller: Caller, text: str) -> list[SimilarText]:
    def find(database: sqlite3.Connection, text: str, scope: Scope) -> list[Candidate]:
        return similar(database, text, scope) + similar(database, text, scope._replace(outdated=True))

    return _find(caller, MEMORY_SOURCE, text, find)[:MOST_SIMILAR]


def _find(caller: Caller, source: str, text: str, find: _Find) -> list[SimilarText]:
    character = caller.character
    scope = Scope(horizon=character.life.horizon().timestamp(), source=source)
    try:
        character.diary.make_room_for_caches()
        index = character.diary.index if source == "diary" else character.recall_index
        candidates = index.ask(lambda database: find(database, text, scope), caller.progress)
    except (Refusal, OSError, sqlite3.Error) as error:
        # The change itself is saved. Failing now would only make the model send it again.
        log_failure("Saved, but could not look for similar texts", error)
        return []
    found = (SimilarText(Ref(*each.unit.split(":", 1), each.name), each.text, each.labels) for each in candidates)  # type: ignore[call-arg]
    return list({each.ref: each for each in found}.values())
