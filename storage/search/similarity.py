"""Finds the documents that say much the same as a text. A wrong one costs little here, so little is asked of them."""

import sqlite3

from inner_life.storage.search.candidates import THOROUGH, Candidate, Finder
from inner_life.storage.search.documents import Hit, Progress, Scope, no_progress
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.matters import matters_in
from inner_life.storage.search.query import Query
from inner_life.storage.search.ranking import rank, weigh
from inner_life.storage.search.remarks import read_remark
from inner_life.storage.search.snippets import opening
from inner_life.storage.search.strength import shared_words, word_weights

_SHORTLIST = 20
_EVERYDAY_SHARE = 0.6
# A document is similar if it shares this much of the weight of the text's words,
_LEAST_SHARE = 0.3
# or one word that is in at most a hundredth of the documents, as the user's name is not.
_WEIGHT_OF_A_SUBJECT = 4.6


def similar(index: SearchIndex, text: str, scope: Scope, limit: int, progress: Progress = no_progress) -> list[Hit]:
    """Return the documents on the same subject as the text, those that share most first."""
    remark = read_remark(text)
    effort = THOROUGH._replace(shortlist=max(THOROUGH.shortlist, limit))
    pool = index.ask(
        lambda database: Finder(database, remark.query, scope, max(_SHORTLIST, limit), effort).whole_words(), progress
    )
    weights = word_weights(remark, pool, _EVERYDAY_SHARE)
    hits = []
    for candidate in rank(remark.query, [pool], weigh([pool])):
        shared = shared_words(candidate, weights)
        strength = sum(shared.values())
        shares_a_subject = any(shared.get(concept, 0) >= _WEIGHT_OF_A_SUBJECT for concept in remark.meaningful)
        if shares_a_subject or strength >= _LEAST_SHARE * sum(weights.values()):
            hits.append(candidate.row.as_hit(opening(candidate.row.text), strength))
    return sorted(hits, key=lambda hit: hit.score, reverse=True)[:limit]


def on_the_same_matter(index: SearchIndex, text: str, scope: Scope, progress: Progress = no_progress) -> list[Hit]:
    """Return documents that are to the text as "They live in Leeds" is to "They moved to York", shortest first."""

    def question(database: sqlite3.Connection) -> list[Candidate]:
        found = []
        for matter in matters_in(text):
            candidates = Finder(database, Query(matter.words), scope, _SHORTLIST).whole_words().candidates
            found += [candidate for candidate in candidates if matter.is_in(candidate.row.text)]
        return found

    found = sorted(index.ask(question, progress), key=lambda candidate: len(candidate.row.text))
    return [candidate.row.as_hit(opening(candidate.row.text)) for candidate in found]
