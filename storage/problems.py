"""What can go wrong, as values. `server/language/problems/` has the sentence for each kind."""

import json
from typing import Any, Literal

RefusalKind = Literal[
    "invalid",  # The request is wrong, and would be wrong again.
    "forbidden",  # The caller's role may not do this.
    "not_found",  # What it names isn't there.
    "conflict",  # What it names has changed since it was read.
    "busy",  # The same request may work in a moment.
    "broken",  # A file can't be used until its owner mends it.
]


class Problem:
    """Something wrong with a file or a request. Its facts are text, numbers, lists or other problems.

    They never quote the hidden future.
    """

    def __init__(self, kind: str, **facts: Any) -> None:
        self.kind = kind
        self.facts = facts

    def __repr__(self) -> str:
        return f"Problem({self.kind!r}, {self.facts!r})"

    def to_json(self) -> str:
        return json.dumps([self.kind, self.facts], default=str)

    @classmethod
    def from_json(cls, text: str) -> "Problem":
        kind, facts = json.loads(text)
        return cls(kind, **facts)


class Refusal(Exception):
    """The one exception that is shown to a model or a person. Only `server` may give a sentence as the reason."""

    def __init__(self, reason: Problem | str, *, kind: RefusalKind = "invalid") -> None:
        super().__init__(reason)
        self.reason = reason
        self.kind = kind

    @property
    def problem(self) -> Problem:
        """The problem behind a refusal that storage raised."""
        assert isinstance(self.reason, Problem)
        return self.reason


def cause_of(error: OSError) -> str:
    """Return the system's reason alone: `str(error)` would add the file's path."""
    return error.strerror or type(error).__name__
