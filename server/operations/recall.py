"""Searching, listing and reading all that the character remembers."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import listed, tr
from inner_life.server.language.dates import iso
from inner_life.server.operations.operation import operation
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search import browsing, engine
from inner_life.storage.search.documents import Ref, Scope
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.query import Query
from inner_life.storage.text import encodable


class Filters(NamedTuple):
    first: date | None = None
    last: date | None = None
    source: str = ""


NO_FILTERS = Filters()


class SearchResult(NamedTuple):
    found: engine.Found
    asks_only_for_a_time: bool


@operation(needs="see memory")
def search(
    caller: Caller, query: str, *, also: Sequence[str] = (), filters: Filters = NO_FILTERS, limit: int
) -> SearchResult:
    """Return the best hits for a question or keywords. `also` holds other words for the same."""
    character = caller.character
    scope = _scope(character, filters)._replace(once_each=True)
    parsed = Query(query, character.clock.today(), list(also))
    found = engine.search(_indexes(character), parsed, scope, limit, caller.progress)
    return SearchResult(found, parsed.is_only_a_time)


@operation(needs="see memory")
def list_in_order(caller: Caller, filters: Filters, *, bookmark: str = "", limit: int) -> list[browsing.Listed]:
    """Return what is kept from a time, oldest first, starting at the `bookmark` of an earlier listing."""
    character = caller.character
    hits = browsing.in_order(_indexes(character), _scope(character, filters), bookmark, limit, caller.progress)
    if hits is None:
        raise Refusal(
            tr("from: that place in the list has changed. List again from {day}.", day=iso(filters.first)),
            kind="conflict",
        )
    return hits


@operation(needs="see memory")
def read(caller: Caller, ref: str) -> browsing.Whole:
    """Return the whole text of a hit, with its neighbours."""
    character = caller.character
    parsed = Ref.parse(encodable(ref))
    scope = _scope(character, NO_FILTERS)
    found = browsing.whole(_indexes(character), parsed, scope, caller.progress) if parsed else None
    if not found:
        raise no_such_ref()
    return found


@operation(needs="see memory")
def unsearchable(caller: Caller) -> list[Problem]:
    """Return what the last search could not read."""
    character = caller.character
    problems = character.diary.problems() if character.has("diary") else []
    return problems + character.recall_index.problems(character.clock.today())


def no_such_ref() -> Refusal:
    return Refusal(
        tr("ref: nothing has that ref now. It may have been changed or forgotten. Search for it again."),
        kind="not_found",
    )


def _scope(character: Character, filters: Filters) -> Scope:
    names = [source.name for source in character.sources()]
    if character.has("diary"):
        names.insert(0, "diary")
    if filters.source and filters.source not in names:
        raise Refusal(tr("source: should be one of {names}.", names=listed(names)))
    horizon = character.life.horizon().timestamp()
    return Scope(first=filters.first, last=filters.last, source=filters.source or None, horizon=horizon)


def _indexes(character: Character) -> list[SearchIndex]:
    character.diary.make_room_for_caches()
    return [character.diary.index, character.recall_index] if character.has("diary") else [character.recall_index]
