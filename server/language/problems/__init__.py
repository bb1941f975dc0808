"""Puts problems and failures into words. Each sentence names the cause and, where there is one, the remedy."""

import errno
from collections.abc import Iterable

from inner_life.server.language import listed, phrase, run_on, tr, tr_count
from inner_life.server.language.causes import cause_of, in_our_words
from inner_life.server.language.problems import diary, files, life, memory
from inner_life.storage.problems import Problem, Refusal

SENTENCES = files.SENTENCES | diary.SENTENCES | life.SENTENCES | memory.SENTENCES
_NO_ROOM = phrase("Free some disk space and try again.")
_NOT_ALLOWED = phrase("Check the permissions, close any program that holds the file, and try again.")
_REMEDIES = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.EROFS: phrase("Make the folder writable and try again."),
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
}


def sentence(problem: Problem | str) -> str:
    if isinstance(problem, str):
        return problem
    if problem.kind == "no_such_event":
        return _no_such_event(**problem.facts)
    facts = {name: sentence(fact) if isinstance(fact, Problem) else fact for name, fact in problem.facts.items()}
    if "cause" in facts:
        facts["cause"] = in_our_words(facts["cause"])
    return tr(SENTENCES[problem.kind], **facts)


def sentences(problems: Iterable[Problem | str]) -> list[str]:
    return list(dict.fromkeys(map(sentence, problems)))


def first_sentences(problems: Iterable[Problem | str], most: int = 5) -> list[str]:
    """Return the first few problems as sentences, then a count of the others."""
    said = sentences(problems)
    return said if len(said) <= most else [*said[:most], more_problems(len(said) - most)]


def more_problems(count: int) -> str:
    return tr_count(
        "`inner-life doctor` lists {count} more problem.", "`inner-life doctor` lists {count} more problems.", count
    )


def explain(error: Exception) -> str:
    """Return any failure as one line that is safe to show."""
    if isinstance(error, Refusal):
        return sentence(error.reason)
    if isinstance(error, OSError):
        remedy = _REMEDIES.get(error.errno or 0, phrase("Run `inner-life doctor` to check the files."))
        return tr("A file could not be read or written: {cause}. {remedy}", cause=cause_of(error), remedy=tr(remedy))
    return tr(
        "Unexpected {error}. Run `inner-life doctor`, or repeat with --debug for details.", error=type(error).__name__
    )


def _no_such_event(id: str, day: object, recent: list[str], flaws: list[Problem]) -> str:
    missing = (
        tr('No event "{id}" has happened on {day}.', id=id, day=day) if day else tr(SENTENCES["no_such_event"], id=id)
    )
    known = (
        tr("Recent ids: {ids}.", ids=listed(recent))
        if recent
        else tr("There are no past events in .life/ to react to.")
    )
    return run_on(missing, known, *sentences(flaws))
