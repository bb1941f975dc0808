"""One line of `doctor`'s report."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from inner_life.server.language.problems import sentences
from inner_life.storage.problems import Problem


class Finding(NamedTuple):
    text: str
    is_problem: bool = False
    """A problem is listed at the end, and makes `doctor` exit with 1."""


def as_problems(problems: Iterable[Problem | str]) -> Iterator[Finding]:
    return (Finding(text, is_problem=True) for text in sentences(problems))
