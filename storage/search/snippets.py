"""The part of a document that shows why it matched. Pure."""

from bisect import bisect_left

from inner_life.storage.search.english import stem
from inner_life.storage.search.query import Concept, Query
from inner_life.storage.search.tokens import fold, pieces
from inner_life.storage.text import one_line

_WIDTH = 200
_LEAD = 50


def snippet(text: str, labels: str, query: Query, weights: dict[Concept, float]) -> str:
    line, labels = one_line(text), one_line(labels)
    if labels and _only_in_labels(fold(line), fold(labels), query, weights):
        line = f"[{labels}] {line}"
    if len(line) <= _WIDTH:
        return line
    folded = fold(line)
    position = max(_locate(folded, query, weights), 0)
    if not line.isascii():  # Folding can change lengths.
        position = bisect_left(range(len(line)), position, key=lambda end: len(fold(line[:end])))
    start = max(min(position - _LEAD, len(line) - _WIDTH), 0)
    if start and (space := line.find(" ", start, min(start + 12, position))) >= 0:
        start = space + 1
    end = max(start + _WIDTH, min(position + len(query.literal), start + 2 * _WIDTH))
    if (space := line.find(" ", end, end + 12)) >= 0:
        end = space
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")


def _only_in_labels(body: str, labels: str, query: Query, weights: dict[Concept, float]) -> bool:
    if query.verbatim_at(body) >= 0:
        return False
    if query.verbatim_at(labels) >= 0:
        return True
    return _locate(labels, query, weights) >= 0 and (bool(weights) or _locate(body, query, weights) < 0)


def _locate(folded: str, query: Query, weights: dict[Concept, float]) -> int:
    """The verbatim match, else the start of the stretch with the most telling terms, else a fragment, else -1."""
    if (position := query.verbatim_at(folded)) >= 0:
        return position
    if not weights:
        return next((found for part in (query.literal, *query.fragments) if (found := folded.find(part)) >= 0), -1)
    weight_of = {token: weight for concept, weight in weights.items() for token in concept}
    # Stemming is slow, and changes at most the last two letters of what it keeps.
    beginnings = tuple(token[: max(len(token) - 2, 1)] for token in weight_of)
    matches: list[tuple[int, str]] = []
    for start, piece, is_run in pieces(folded):
        if is_run:
            matches += [(start + found, token) for token in weight_of if (found := piece.find(token)) >= 0]
        elif piece.startswith(beginnings) and (token := stem(piece) if query.field == "terms" else piece) in weight_of:
            matches.append((start, token))
    matches.sort()

    def worth(first: int) -> float:
        end = matches[first][0] + _WIDTH - _LEAD - 20
        return sum(map(weight_of.__getitem__, {token for start, token in matches[first : first + 40] if start < end}))

    return matches[max(range(len(matches)), key=worth)][0] if matches else -1
