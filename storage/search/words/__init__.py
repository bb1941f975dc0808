"""The word lists in this folder. Each file says what it is for, and has its words between spaces."""

from functools import cache

from inner_life.storage.word_files import lines_of, words_in


def word_lines(name: str) -> list[list[str]]:
    """Return the words of each line of `NAME.txt`, without its comments and blank lines."""
    return [line.split() for line in lines_of(f"{name}.txt", beside=__file__)]


@cache
def word_list(name: str) -> tuple[str, ...]:
    """Return all the words of `NAME.txt`, in order."""
    return tuple(words_in(f"{name}.txt", beside=__file__))


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(word_list(name))
