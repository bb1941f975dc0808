"""The word lists in this folder. Each file says what it is for, and has its words between spaces."""

from functools import cache
from pathlib import Path


def word_lines(name: str) -> list[list[str]]:
    """Return the words of each line of `NAME.txt`, without its comments and blank lines."""
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


@cache
def word_list(name: str) -> tuple[str, ...]:
    """Return all the words of `NAME.txt`, in order."""
    return tuple(word for line in word_lines(name) for word in line)


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(word_list(name))
