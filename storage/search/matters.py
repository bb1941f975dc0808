"""Facts about a person that change, such as where they live. `words/matters.toml` lists them. Pure."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.search.folding import fold, unify

_LONGEST_FACT = 300


class Topic(NamedTuple):
    words: str
    """Any text that fits the pattern has one of them."""
    pattern: str

    def is_in(self, text: str) -> bool:
        return len(text) <= _LONGEST_FACT and bool(re.search(self.pattern, unify(fold(text))))


@cache
def all_matters() -> list[Topic]:
    table = tomllib.loads((Path(__file__).parent / "words" / "matters.toml").read_text(encoding="utf-8"))
    return [Topic(**fields) for fields in table.values()]


def matters_in(text: str) -> list[Topic]:
    return [matter for matter in all_matters() if matter.is_in(text)]
