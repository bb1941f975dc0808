"""Reads the lists of words that lie beside this file."""

from pathlib import Path


def read_words(name: str) -> frozenset[str]:
    """Return the words of a list. They are parted by spaces or line ends, and `#` starts a line of comment."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
