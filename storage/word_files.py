"""Reads the lists of words and phrases that come with the code, each as a text file `beside` a module's `__file__`."""

from pathlib import Path


def lines_of(name: str, *, beside: str) -> list[str]:
    """Return a list's lines, without its blank ones and its comments, which start with `#`."""
    lines = Path(beside).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]


def words_in(name: str, *, beside: str) -> list[str]:
    """Return all the words of a list, in order. They are parted by spaces or line ends."""
    return [word for line in lines_of(name, beside=beside) for word in line.split()]
