"""Finds how an old memory's story went on, so that "they are now together" doesn't come to mind without the breakup."""

import sqlite3
from collections.abc import Callable, Collection
from datetime import date

from inner_life.storage.search.candidates import Candidate, Finder
from inner_life.storage.search.concepts import Concept
from inner_life.storage.search.documents import Hit, Scope
from inner_life.storage.search.folding import fold
from inner_life.storage.search.matters import Topic, matters_in
from inner_life.storage.search.query import Query
from inner_life.storage.search.remarks import Remark, read_remark
from inner_life.storage.search.snippets import Snippets
from inner_life.storage.search.spelling import is_name
from inner_life.storage.search.stems import stem
from inner_life.storage.search.tokens import capitalized_words, pieces, tokenize

_SHORTLIST = 6
_MOST_SUBJECTS = 6
# A word that is in more than these shares of all memories is no one's story. The user's own name is in most of them.
_MOST_SHARE_FOR_A_NAME = 0.5
_MOST_SHARE_FOR_A_WORD = 0.05
# In a young memory a share says little, so a word may always be in this many.
_ALWAYS_RARE = 4
# Over years, any word comes up again by chance. One that the message doesn't have tells one story only if it is in so
# few memories.
_MOST_IN_ONE_STORY = 20


def find_follow_ups(
    database: sqlite3.Connection,
    old: Candidate,
    scope: Scope,
    *,
    asked: Collection[Concept],
    own_names: str,
    is_allowed: Callable[[Candidate], bool],
) -> list[Hit]:
    """Return the latest memory on the same subject as `old`, and before it the latest that tells of a change.

    The subjects are the people and places that `old` names. If it names none, they are its rarest words, and those
    that were `asked` about in the user's message. A change is a text on one of the matters of `matters.py`, such as a
    move or a breakup. The character's own lines are never follow-ups, and `own_names`, the user's and the character's,
    are never subjects.
    """
    day, text = old.row.day, old.row.text
    if day is None:
        return []
    remark = read_remark(text)
    finder = Finder(database, remark.query, scope._replace(first=day), _SHORTLIST, among="all but own lines")
    subjects = _subjects(finder, remark, text, asked, own_names=f"{own_names} {old.row.speaker}")

    def latest(candidates: list[Candidate]) -> Candidate | None:
        later = [
            each for each in candidates if _time(each) > _time(old) and each.row.fingerprint != old.row.fingerprint
        ]
        return next(filter(is_allowed, sorted(later, key=_time, reverse=True)), None)

    changes = [each for matter in matters_in(text) for each in _on_matter(finder, matter, subjects, text)]
    found = [latest(changes), latest(finder.newest(subjects))]
    distinct = {each.row.number: each for each in found if each}
    snippets = Snippets(remark.query, dict.fromkeys(subjects, 1.0))
    return [each.row.as_hit(snippets.of(each.row.text)) for each in sorted(distinct.values(), key=_time)]


def _subjects(finder: Finder, remark: Remark, text: str, asked: Collection[Concept], own_names: str) -> list[Concept]:
    """Return the names in a text, or if it has none that count, its rare words."""
    ignored = set(tokenize(own_names).terms)
    capitalized = {stem(word) for word in capitalized_words(text) if is_name(word)}
    specific = [each for each in remark.meaningful if each in remark.specific and ignored.isdisjoint(each)]
    documents = finder.count_documents()
    most_for_a_name = max(_ALWAYS_RARE, int(_MOST_SHARE_FOR_A_NAME * documents))
    most_for_an_asked_word = max(_ALWAYS_RARE, int(_MOST_SHARE_FOR_A_WORD * documents))
    most_for_another_word = min(most_for_an_asked_word, _MOST_IN_ONE_STORY)

    def recurs(concept: Concept, most: int) -> bool:
        return 1 < finder.frequency(concept, up_to=most + 1) <= most

    # Chinese has no capitals, so any of its words may be a name.
    names = [each for each in specific if each[0] in capitalized or _is_uncased(each[0])]
    names = [each for each in names[:_MOST_SUBJECTS] if recurs(each, most_for_a_name)]
    # In "Sam made paella with Marco", Sam is likely the user, whose latest note is about something else.
    later_names = [each for each in names if each[0] != stem(_opening(text))]
    if names:
        return later_names or names
    asked_words = [each for each in specific if each in asked][:_MOST_SUBJECTS]
    other_words = [each for each in specific if each not in asked][:_MOST_SUBJECTS]
    subjects = [each for each in asked_words if recurs(each, most_for_an_asked_word)]
    return subjects + [each for each in other_words if recurs(each, most_for_another_word)]


def _on_matter(finder: Finder, matter: Topic, subjects: list[Concept], old_text: str) -> list[Candidate]:
    """Return the newest texts on a matter that share a subject, or that start with the same word, such as "They"."""
    its_words = Query(matter.words).concepts
    same_opening = [each for each in finder.newest(its_words) if _opening(each.row.text) == _opening(old_text)]
    candidates = finder.newest(subjects, and_any_of=its_words) + same_opening
    return [candidate for candidate in candidates if matter.is_in(candidate.row.text)]


def _opening(text: str) -> str:
    """Return a text's first word, folded. In Chinese that is a pronoun, or else its first two characters."""
    first = next(pieces(fold(text)), None)
    if first is None:
        return ""
    if not first.is_run:
        return first.text
    return first.text[0] if first.text[0] in "我你他她" else first.text[:2]


def _is_uncased(token: str) -> bool:
    return token.isalpha() and token.upper() == token


def _time(candidate: Candidate) -> tuple[date, str]:
    return candidate.row.day or date.min, candidate.row.at
