"""What a query asks for. Only the tokens made here ever reach FTS5, so no query is search syntax."""

import copy
import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

from inner_life.storage.clock import Clock
from inner_life.storage.search.concepts import Concept, concepts_of, is_filler
from inner_life.storage.search.date_ranges import DateRange
from inner_life.storage.search.english import FILLER, MONTHS, STOP_WORDS
from inner_life.storage.search.folding import fold, unify
from inner_life.storage.search.stems import latin_words, respelled, stem, tagged_stems
from inner_life.storage.search.times import NamedTime, Today, named_times
from inner_life.storage.search.tokens import is_letter, pieces, words_of

Field = Literal["words", "terms"]

_MOST_KEYWORDS = 3
# Inside another word, one this long is part of a compound, and no accident like "day" in "Fridays".
_LONG_WORD = 7
_MOST_LONG_WORDS = 8
_CHARACTERS_TO_COMPARE = 200_000
_BEFORE_A_MONTH = rf"\bbefore (?:{'|'.join(MONTHS)})\b(?! \d\d?\b)|月份?[以之]前"
_CHINESE_MONTHS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]


class Query:
    """A text to search for, taken apart.

    With `today`, the times that it names become `date_ranges`, and are taken out of its words. `also` holds other
    words for the same thing.
    """

    def __init__(self, text: str, today: Today | date | None = None, also: Sequence[str] = ()) -> None:
        self.typed = text.strip()
        self.also = also
        self.literal = " ".join(fold(text).split())
        """The folded text, with single spaces."""
        self.words = words_of(self.literal)

        if isinstance(today, date):
            today = Today(waking_day=today, calendar_day=today)
        self.today = today
        times = named_times(unify(self.literal), today) if today else []
        self.date_ranges: list[DateRange] = list(dict.fromkeys(time.dates for time in times))
        if today and not times:
            self.date_ranges = _days_among(also, today)
        self.remaining = _without(self.literal, times)
        """The folded text, without the phrases that name times."""
        self.is_only_a_time = bool(times) and all(is_filler(piece) for piece in pieces(self.remaining))
        """As "What did I do yesterday?" is."""
        self.time_phrases = [self.literal[time.start : time.end] for time in times if _is_quotable(time)]

        own = [] if self.is_only_a_time else self._own_concepts(times)
        suggested = _suggested_concepts(also, own)
        self.suggested = set(suggested)
        """The concepts that only `also` gave."""
        self.field: Field = "terms" if own or suggested or times else "words"
        """What is compared with documents. A query of stop words alone has no terms, so its words are."""
        concepts = own + suggested if self.field == "terms" else [(word,) for word in self.words]
        self.concepts: list[Concept] = list(dict.fromkeys(concepts))

        spaced = [piece.text for piece in pieces(self.remaining) if not piece.is_run]
        is_keywords = len(self.words) == 1 or (len(self.words) <= _MOST_KEYWORDS and STOP_WORDS.isdisjoint(spaced))
        self.keywords = spaced if is_keywords and not times else []
        """Words typed by themselves. A sentence has none."""
        self.long_words = [word for word in spaced if len(word) >= _LONG_WORD and word not in FILLER][:_MOST_LONG_WORDS]
        self.fragments = self.keywords or self.long_words
        """The words that are looked for inside longer ones, if nothing else is found."""

        self.month = _month(self.literal, self.words) if len(own) > 1 else None
        self.year = _year(self.literal) if len(own) > 1 else None
        """A month and a year that it mentions among other words. Their documents rank higher."""

    @classmethod
    def at(cls, clock: Clock, text: str, also: Sequence[str] = ()) -> "Query":
        """Return the query that a text is when it is asked now, in the clock's time zone."""
        return cls(text, Today.on(clock), also)

    def with_concepts(self, concepts: list[Concept]) -> "Query":
        """Return a copy that looks for these concepts instead."""
        other = copy.copy(self)
        other.concepts = concepts
        return other

    def without_quotation(self) -> "Query":
        """Return a copy that looks for its concepts alone, and not for its text word for word."""
        other = copy.copy(self)
        other.words = []
        other.field = "terms"
        return other

    def foreign_stems(self, languages: Sequence[str]) -> dict[str, Concept]:
        """Return the concept that each token stands for in a text of those languages."""
        if not languages or self.field != "terms":
            return {}
        concept_of = {token: concept for concept in self.concepts for token in concept}
        found: dict[str, Concept] = {}
        for word in latin_words(" ".join((self.typed, *self.also))):
            if concept := concept_of.get(stem(fold(word))):
                for language in languages:
                    found |= dict.fromkeys(tagged_stems(word, language), concept)
        return found

    def without_digraphs(self) -> dict[str, str]:
        """Map `munchen`, as a text with `ü` folds, to the query's token `muenchen`, and so on."""
        bare_forms = {token: re.sub("(?<=[aou])e|(?<=a)a", "", token) for concept in self.concepts for token in concept}
        return {bare: token for token, bare in bare_forms.items() if bare != token}

    def verbatim_at(self, folded_line: str) -> int:
        """Return where the query stands in a line as whole words, or -1."""
        if not self.literal:
            return -1
        # A query that repeats itself, in a text that does, can start at every place and end at no word's edge.
        most_tries = _CHARACTERS_TO_COMPARE // len(self.literal) + 1
        start = -1
        for _ in range(most_tries):
            start = folded_line.find(self.literal, start + 1)
            if start < 0:
                break
            if not _splits_word(folded_line, start) and not _splits_word(folded_line, start + len(self.literal)):
                return start
        return -1

    def _own_concepts(self, times: list[NamedTime]) -> list[Concept]:
        # A text may say "5 March" itself, so the name of a time is looked for. "Last week" isn't.
        text = _without(self.literal, [time for time in times if not time.is_name])
        return concepts_of(text, respelled(self.typed), is_cut=bool(times))


def _suggested_concepts(also: Sequence[str], own: list[Concept]) -> list[Concept]:
    known = {token for concept in own for token in concept}
    concepts = [concept for other in also for concept in concepts_of(fold(other), respelled(other), is_cut=False)]
    return [concept for concept in concepts if known.isdisjoint(concept)]


def _days_among(also: Sequence[str], today: Today) -> list[DateRange]:
    """Return the days that `also` names. It may translate a question whose own dates we can't read."""
    queries = [Query(other, today) for other in also]
    ranges = [dates for query in queries if query.is_only_a_time for dates in query.date_ranges]
    return [dates for dates in ranges if dates.days == 1 or dates == (today.waking_day, today.calendar_day)]


def _splits_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and is_letter(text[position - 1]) and is_letter(text[position])


def _without(text: str, times: list[NamedTime]) -> str:
    for time in reversed(times):
        text = f"{text[: time.start]} {text[time.end :]}"
    return " ".join(text.split())


def _is_quotable(time: NamedTime) -> bool:
    """Return whether an old entry with this phrase may be what is wanted, as with "last summer" but not "yesterday"."""
    return time.is_name or time.dates.days > 1


def _year(folded: str) -> int | None:
    year = re.search(r"(?<![0-9])(19|20)[0-9][0-9](?![0-9])", folded)
    return int(year[0]) if year else None


def _month(folded: str, words: list[str]) -> int | None:
    """Return the month that a text mentions, unless it asks about the time before that month."""
    month = _month_in_digits_or_chinese(folded)
    if month is None:
        if words and words[0] == "may":  # "May I…" opens a question.
            words = words[1:]
        month = next((MONTHS.index(word) + 1 for word in words if word in MONTHS), None)
    return None if month and re.search(_BEFORE_A_MONTH, folded) else month


def _month_in_digits_or_chinese(folded: str) -> int | None:
    numbered = re.search(r"(?<![0-9])(?:(1[0-2]|0?[1-9]) ?[月월]|[0-9]{4}-(1[0-2]|0[1-9]))", folded)
    if numbered:
        return int(numbered[1] or numbered[2])
    for number in range(12, 0, -1):  # 十二月 holds 二月.
        if f"{_CHINESE_MONTHS[number - 1]}月" in folded:
            return number
    return None
