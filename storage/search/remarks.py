"""Works out what a user's message is about, so that `association.py` can tell what it should bring to mind."""

import re
from typing import NamedTuple

from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.date_ranges import DateRange
from inner_life.storage.search.everyday import sort_concepts
from inner_life.storage.search.folding import fold, unify
from inner_life.storage.search.query import Query
from inner_life.storage.search.stems import foreign_grammar, stem
from inner_life.storage.search.times import Today
from inner_life.storage.search.tokens import words_of
from inner_life.storage.search.words import word_list
from inner_life.storage.text import byte_size, first_bytes

GENERAL_WORDS_FOR_A_SUBJECT = 2
"""Without a specific word, it takes this many general ones to make a subject."""

# Of a long message only the start and the end count, since that is where people speak for themselves.
_EDGE_BYTES = 400
_MOST_MEANINGFUL = 20
_MOST_EVERYDAY = 6
_MOST_DATE_RANGES = 2
_WE = r"\b(?:we|us|our|you and (?:i|me))\b|我们|咱们|[咱我]俩|我[和跟]你"
_LOOKING_BACK = (
    r"\b(?:remember|recall|did we|when we|we had|our (?:first|last)|that time)\b|记得|记不记|第一次|[那上]次"
)


class Remark(NamedTuple):
    """A message, sorted into the words that matter and the times that it names."""

    query: Query
    """Looks for its meaningful words and a few of its everyday ones."""
    meaningful: list[Concept]
    """Its words, in order, but for everyday ones such as "morning"."""
    specific: set[Concept]
    """The meaningful words that name a subject, such as "walnut", and unlike general ones such as "break"."""
    date_ranges: list[DateRange]
    """The times that it names and that a memory may be about."""
    asks_about_a_time: bool
    """As "What did I eat on Monday?" does, and "It's Monday again" doesn't."""

    @property
    def has_a_subject(self) -> bool:
        return bool(self.specific) or len(self.meaningful) >= GENERAL_WORDS_FOR_A_SUBJECT

    def with_corrections(self, corrections: dict[Concept, Concept]) -> "Remark":
        """Return the remark with some concepts in place of others."""
        return self._replace(
            query=self.query.with_concepts([corrections.get(each, each) for each in self.query.concepts]),
            meaningful=[corrections.get(each, each) for each in self.meaningful],
            specific={corrections.get(each, each) for each in self.specific},
        )


def read_remark(text: str, today: Today | None = None) -> Remark:
    """Return what a text is about. Without `today`, it names no times."""
    query = Query(_start_and_end(text), today)
    grammar = {stem(word) for word in foreign_grammar(query.words)}
    concepts = [each for each in query.concepts if grammar.isdisjoint(each)] if query.field == "terms" else []
    sorted_concepts = sort_concepts(concepts, query.remaining)
    meaningful = _first_and_last(sorted_concepts.meaningful, _MOST_MEANINGFUL)

    everyday = []
    if len(meaningful) < _MOST_MEANINGFUL // 2:  # They are slow to look for, and add little to many others.
        everyday = [each for each in concepts if each not in meaningful and len(each[0]) > 1][:_MOST_EVERYDAY]

    asks = _is_a_question(query)
    date_ranges = []
    if today:
        # Today's notes are in the briefing. A day to come counts only when it is asked about.
        past = [dates for dates in query.date_ranges if dates.first < today.waking_day]
        ahead = [dates for dates in query.date_ranges if dates.last > today.calendar_day and dates not in past]
        date_ranges = (past + ahead if asks else past)[:_MOST_DATE_RANGES]
    return Remark(
        query=query.with_concepts(meaningful + everyday).without_quotation(),
        meaningful=meaningful,
        specific=set(sorted_concepts.specific).intersection(meaningful),
        date_ranges=date_ranges,
        asks_about_a_time=asks and bool(date_ranges),
    )


def is_about_shared_past(text: str) -> bool:
    """Return whether a message looks back on the speaker and the listener, as "remember our first fight?" does."""
    unified = unify(fold(_start_and_end(text)))
    return bool(re.search(_WE, unified) and re.search(_LOOKING_BACK, unified))


def speaks_of_the_listener(text: str) -> bool:
    return bool(re.search(rf"\byour?\b|你|{_WE}", unify(fold(text))))


def _is_a_question(query: Query) -> bool:
    rest = unify(query.remaining)
    if rest in ("", "on", "in"):  # A time alone, such as "last Friday", asks about it.
        return True
    words = set(words_of(rest))
    return any(sign in words if sign.isascii() and sign.isalpha() else sign in rest for sign in word_list("asking"))


def _start_and_end(text: str) -> str:
    text = text.encode(errors="ignore").decode()
    if byte_size(text) <= 2 * _EDGE_BYTES:
        return text
    end = text.encode()[-_EDGE_BYTES:].decode(errors="ignore")
    return f"{first_bytes(text, _EDGE_BYTES)}\n{end}"


def _first_and_last(concepts: list[Concept], most: int) -> list[Concept]:
    if len(concepts) <= most:
        return concepts
    half = most // 2
    return concepts[:half] + concepts[-half:]
