"""Searching, listing and reading all that the character remembers."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import listed, tr
from inner_life.server.language.dates import iso
from inner_life.server.operations.operation import operation
from inner_life.storage.chats.format import Message
from inner_life.storage.chats.source import NAME as CHAT
from inner_life.storage.chats.source import message_id
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search import browsing, engine
from inner_life.storage.search.concepts import is_filler
from inner_life.storage.search.date_ranges import DateRange
from inner_life.storage.search.documents import Hit, Ref, Scope
from inner_life.storage.search.folding import fold, unify
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.query import Query
from inner_life.storage.search.remarks import is_about_shared_past
from inner_life.storage.search.tokens import pieces, tokenize
from inner_life.storage.text import encodable

_LAST_TIME = re.compile(
    r"\b(?:last|previous|latest) (?:time|conversation|chat|talk|session)\b|\bwhere were we\b|\b(?:leave|left) off\b"
    r"|(?:talk|talked|chat|chatted|speak|spoke) last\b|\blast (?:talked|spoke|chatted)\b|上一?[次回]"
)
_TALKING = re.compile(
    r"\b(?:chat(?:ted|ting)?|talking|discussing|speak|spoke|end|ended)\b|聊天|对话|讨论|谈|内容|话题|到"
)
# A conversation whose last message is the user's, and is no older than this, is the one in which we are asked.
_WAIT_FOR_A_REPLY = timedelta(minutes=10)
_MOST_IN_A_DAY = 100_000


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
    """Return the best hits for a question or keywords. `also` holds other words for the same.

    Outdated notes are found too. They come last, and are marked.
    """
    character = caller.character
    scope = _scope(character, filters)._replace(once_each=True)
    if filters in (NO_FILTERS, Filters(source=CHAT)) and _asks_about_last_time(query):
        last_time = _last_conversation(caller, limit)
        if last_time.hits:
            return SearchResult(last_time, asks_only_for_a_time=True)
    parsed = Query.at(character.clock, query, list(also))
    found = engine.search(_indexes(character), parsed, scope, limit, caller.progress)
    if is_about_shared_past(query):  # Its own life's events come last, since the user had no part in them.
        found = found._replace(hits=sorted(found.hits, key=lambda hit: (hit.outdated, hit.ref.source == "life")))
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


@operation(needs="see memory")
def amendments(caller: Caller, hits: Sequence[Hit]) -> dict[Ref, list[str]]:
    """Return the corrections that were added to each diary hit's day after it. Those that share most words come first.

    A correction names a day and not an entry, so any of them may be about the hit.
    """
    entries = [hit for hit in hits if hit.ref.source == "diary"]
    if not entries:
        return {}
    corrections = caller.character.diary.corrections({hit.day for hit in entries if hit.day})
    found = {}
    for hit in entries:
        number = int(hit.ref.id)  # An entry's id is its place in its day.
        later = [each.text for each in corrections if each.day == hit.day and each.number > number]
        if later:
            found[hit.ref] = _most_alike_first(later, hit.text)
    return found


def no_such_ref() -> Refusal:
    return Refusal(
        tr("ref: nothing has that ref now. It may have been changed or forgotten. Search for it again."),
        kind="not_found",
    )


def _most_alike_first(corrections: list[str], text: str) -> list[str]:
    terms = set(tokenize(text).terms)
    latest_first = corrections[::-1]
    return sorted(latest_first, key=lambda each: len(terms.intersection(tokenize(each).terms)), reverse=True)


def _asks_about_last_time(query: str) -> bool:
    """Return whether a query asks for the last conversation, and not for the last time that something was done."""
    rest, count = _LAST_TIME.subn(" ", unify(fold(query)))
    return count > 0 and all(is_filler(piece) for piece in pieces(_TALKING.sub(" ", rest)))


def _last_conversation(caller: Caller, limit: int) -> engine.Found:
    """Return the last finished conversation's messages, in order. Of a long one, return its start and its end."""
    character = caller.character
    messages = [message for message in _last_messages(character) if message.has_words]
    days = [message.day for message in messages if message.day]
    if not days:
        return engine.Found([], None)
    dates = DateRange(min(days), max(days))
    scope = _scope(character, Filters(dates.first, dates.last, CHAT))
    of_those_days = browsing.in_order(_indexes(character), scope, "", _MOST_IN_A_DAY, caller.progress) or []
    ids = {message_id(message) for message in messages}
    hits = [each.hit for each in of_those_days if each.hit.ref.id in ids]
    if len(hits) <= limit:
        return engine.Found(hits, None)
    from_the_start = limit // 3
    from_the_end = limit - from_the_start
    return engine.Found(hits[:from_the_start] + hits[-from_the_end:], unlisted=dates)


def _last_messages(character: Character) -> list[Message]:
    latest = character.conversations.latest()
    if latest:
        newest = latest[0]
        awaits_a_reply = newest.messages[-1].side == "user" and character.clock.now() - newest.ended < _WAIT_FOR_A_REPLY
        if awaits_a_reply:
            latest = [conversation for conversation in latest if conversation.id != newest.id]
    if not latest:
        return character.chats.last_messages()
    parts = [
        conversation for conversation in latest if conversation.id == latest[0].id
    ]  # A long one has several files.
    return [message for part in parts for message in part.messages]


def _scope(character: Character, filters: Filters) -> Scope:
    """Return the scope that the filters ask for, without the hidden future."""
    names = [source.name for source in character.sources()]
    if character.has("diary"):
        names.insert(0, "diary")
    if filters.source and filters.source not in names:
        raise Refusal(tr("source: should be one of {names}.", names=listed(names)))
    horizon = character.life.horizon().timestamp()
    return Scope(first=filters.first, last=filters.last, source=filters.source or None, horizon=horizon)


def _indexes(character: Character) -> list[SearchIndex]:
    character.diary.make_folder_for_caches()
    return [character.diary.index, character.recall_index] if character.has("diary") else [character.recall_index]
