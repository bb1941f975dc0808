"""The part of a document that shows why it matched. Pure."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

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


class _Token(NamedTuple):
    position: int
    text: str


_PlacedText = tuple[int, str]
"""A `_Token` as a bare pair. A text has many, and few of them match."""


def opening(text: str) -> str:
    """Return the start of a text, for a document that matched nothing."""
    return one_line(text, _WIDTH)


def snippet(text: str, labels: str, query: Query, weights: dict[Concept, float]) -> str:
    """Return the stretch of the text around its best match, on one line. Labels that match stand in front."""
    line, labels = one_line(text), one_line(labels)
    if labels and _should_show_labels(fold(line), fold(labels), query, weights):
        line = f"[{labels}] {line}"
    if len(line) <= _WIDTH:
        return line
    position = max(_locate(fold(line), query, weights), 0)
    if not line.isascii():  # Folding can change lengths, so the place must be found again in the line itself.
        position = bisect_left(range(len(line)), position, key=lambda end: len(fold(line[:end])))
    return _around(line, position, len(query.literal))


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


def _should_show_labels(body: str, labels: str, query: Query, weights: dict[Concept, float]) -> bool:
    if query.verbatim_at(body) >= 0:
        return False
    if query.verbatim_at(labels) >= 0:
        return True
    if _locate(labels, query, weights) < 0:
        return False
    return bool(weights) or _locate(body, query, weights) < 0


def _locate(folded: str, query: Query, weights: dict[Concept, float]) -> int:
    """Return where the query stands verbatim, else where its rarest terms cluster, else a fragment's place, else -1."""
    position = query.verbatim_at(folded)
    if position >= 0:
        return position
    if not weights:
        fragments = [each for each in (query.literal, *query.fragments) if each in folded]
        return folded.find(fragments[0]) if fragments else -1
    weight_of = {token: weight for concept, weight in weights.items() for token in concept}
    matches = _matches(_terms(folded, query, weight_of), weight_of) or _matches(_other_forms(folded, query), weight_of)
    if not matches:
        return -1

    def weight_in_view(first: int) -> float:
        end_of_view = matches[first].position + _VIEW
        in_view = {each.text for each in matches[first : first + _MOST_IN_VIEW] if each.position < end_of_view}
        return sum(weight_of[token] for token in in_view)

    return matches[max(range(len(matches)), key=weight_in_view)].position


def _matches(tokens: Iterable[_PlacedText], wanted: Container[str]) -> list[_Token]:
    matches = (_Token(position, text) for position, text in tokens if text in wanted)
    return sorted(islice(matches, _MOST_MATCHES))


def _terms(folded: str, query: Query, wanted: Iterable[str]) -> Iterator[_PlacedText]:
    for number in grouped_numbers(folded):
        yield number.start, number.digits
    for word, position in words_with_signs(folded).items():
        yield position, stem(word)
    for start, text, is_run in _pieces_that_may_match(folded, wanted):
        if is_run:
            unified = unify(text)
            yield from enumerate(pairs(unified), start)
            yield from enumerate(unified, start)
        else:
            yield start, stem(text) if query.field == "terms" else text


def _pieces_that_may_match(folded: str, wanted: Iterable[str]) -> Iterator[Piece]:
    """Yield the text's pieces. An ASCII word's stem keeps its first letter, so most such words can be passed over."""
    initials = "".join(sorted({token[0] for token in wanted if token[0].isascii() and token[0].isalnum()}))
    if not (folded.isascii() and initials):
        return pieces(folded)
    words = re.finditer(f"(?<![a-z0-9])[{initials}][a-z0-9]*", folded)
    return (Piece(word.start(), word[0], is_run=False) for word in words)


def _other_forms(folded: str, query: Query) -> Iterator[_PlacedText]:
    """Yield the query's token for each word that matches as another language stems it, or with `ue` for `ü`."""
    languages = [language for language in languages_of(words_of(folded)) if language != ENGLISH]
    token_of = {foreign: concept[0] for foreign, concept in query.foreign_stems(languages).items()}
    token_of |= query.without_digraphs()
    if not token_of:
        return
    for piece in pieces(folded):
        if piece.is_run:
            continue
        forms = [stem(piece.text), *(form for language in languages for form in tagged_stems(piece.text, language))]
        yield from ((piece.start, token_of[form]) for form in forms if form in token_of)
