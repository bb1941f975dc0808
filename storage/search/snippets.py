"""The part of a document that shows why it matched. Pure."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice

from inner_life.storage.lazy import made_once
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.folding import fold, unify
from inner_life.storage.search.query import Query
from inner_life.storage.search.stems import ENGLISH, languages_of, stem, tagged_stems
from inner_life.storage.search.tokens import Piece, grouped_numbers, pairs, pieces, words_of, words_with_signs
from inner_life.storage.text import one_line

_WIDTH = 200
# How much stands before the match, and how far after it other matches are sure to be seen.
_LEAD = 50
_VIEW = 130
_MOST_IN_VIEW = 40
_LONGEST_WORD = 12
_MOST_MATCHES = 2000


_Token = tuple[int, str]
"""A position in a text, and the token that stands there."""


def opening(text: str) -> str:
    """Return the start of a text, for a document that matched nothing."""
    return one_line(text, _WIDTH)


class Snippets:
    """Cuts the snippets for one query. With no `weights`, it looks for the query's fragments instead of its terms."""

    def __init__(self, query: Query, weights: dict[Concept, float]) -> None:
        self._query = query
        self._weight_of = {token: weight for concept, weight in weights.items() for token in concept}

    def of(self, text: str, labels: str = "") -> str:
        """Return the stretch of the text around its best match, on one line. Labels that match stand in front."""
        line = one_line(text)
        folded = fold(line)
        position = self._query.verbatim_at(folded)
        if position < 0 and labels and self._should_show(fold(one_line(labels)), body=folded):
            line = f"[{one_line(labels)}] {line}"
            folded = fold(line)
            position = self._query.verbatim_at(folded)
        if len(line) <= _WIDTH:
            return line
        if position < 0:
            position = max(self._loosely_at(folded), 0)
        if not line.isascii():  # Folding can change lengths, so the place must be found again in the line itself.
            position = bisect_left(range(len(line)), position, key=lambda end: len(fold(line[:end])))
        return _around(line, position, len(self._query.literal))

    def _should_show(self, labels: str, body: str) -> bool:
        """Return whether the labels help to show why a text matched that doesn't hold the query verbatim."""
        if self._query.verbatim_at(labels) >= 0:
            return True
        if self._loosely_at(labels) < 0:
            return False
        return bool(self._weight_of) or self._loosely_at(body) < 0

    def _loosely_at(self, folded: str) -> int:
        """Return where the query's rarest terms cluster, or where a fragment of it stands, or -1."""
        if not self._weight_of:
            fragments = [each for each in (self._query.literal, *self._query.fragments) if each in folded]
            return folded.find(fragments[0]) if fragments else -1
        matches = self._matches(self._terms(folded)) or self._matches(self._other_forms(folded))
        if not matches:
            return -1

        def weight_in_view(first: int) -> float:
            start, _ = matches[first]
            in_view = {token for position, token in matches[first : first + _MOST_IN_VIEW] if position < start + _VIEW}
            return sum(self._weight_of[token] for token in in_view)

        start, _ = matches[max(range(len(matches)), key=weight_in_view)]
        return start

    def _matches(self, tokens: Iterable[_Token]) -> list[_Token]:
        matches = ((position, token) for position, token in tokens if token in self._weight_of)
        return sorted(islice(matches, _MOST_MATCHES))

    def _terms(self, folded: str) -> Iterator[_Token]:
        for number in grouped_numbers(folded):
            yield number.start, number.digits
        for word, position in words_with_signs(folded).items():
            yield position, stem(word)
        for start, text, is_run in self._pieces_that_may_match(folded):
            if is_run:
                unified = unify(text)
                yield from enumerate(pairs(unified), start)
                yield from enumerate(unified, start)
            else:
                yield start, stem(text) if self._query.field == "terms" else text

    def _pieces_that_may_match(self, folded: str) -> Iterator[Piece]:
        """Yield the text's pieces. An ASCII word's stem keeps its first letter, so most such words are passed over."""
        if not (folded.isascii() and self._initials):
            return pieces(folded)
        words = re.finditer(f"(?<![a-z0-9])[{self._initials}][a-z0-9]*", folded)
        return (Piece(word.start(), word[0], is_run=False) for word in words)

    def _other_forms(self, folded: str) -> Iterator[_Token]:
        """Yield the query's token for each word that matches as another language stems it, or with `ue` for `ü`."""
        languages = [language for language in languages_of(words_of(folded)) if language != ENGLISH]
        token_of = {foreign: concept[0] for foreign, concept in self._query.foreign_stems(languages).items()}
        token_of |= self._without_digraphs
        if not token_of:
            return
        for start, word, is_run in pieces(folded):
            if is_run:
                continue
            forms = [stem(word), *(form for language in languages for form in tagged_stems(word, language))]
            yield from ((start, token_of[form]) for form in forms if form in token_of)

    @made_once
    def _initials(self) -> str:
        return "".join(sorted({token[0] for token in self._weight_of if token[0].isascii() and token[0].isalnum()}))

    @made_once
    def _without_digraphs(self) -> dict[str, str]:
        return self._query.without_digraphs()


def _around(line: str, position: int, length: int) -> str:
    """Return about `_WIDTH` characters that hold the match at `position`. Cut at spaces, where they are near."""
    start = max(min(position - _LEAD, len(line) - _WIDTH), 0)
    space = line.find(" ", start, min(start + _LONGEST_WORD, position))
    if start > 0 and space >= 0:
        start = space + 1
    end_of_match = min(position + length, start + 2 * _WIDTH)
    end = max(start + _WIDTH, end_of_match)
    space = line.find(" ", end, end + _LONGEST_WORD)
    if space >= 0:
        end = space
    return ("…" if start > 0 else "") + line[start:end] + ("…" if end < len(line) else "")
