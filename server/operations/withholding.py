"""Keeps texts from coming up unasked, and erases nothing."""

from collections.abc import Collection

from inner_life.server.caller import Caller
from inner_life.server.operations.operation import operation
from inner_life.storage.memory.changes import apply
from inner_life.storage.memory.withheld import withhold


@operation(needs="write memory")
def withhold_texts(caller: Caller, texts: Collection[str]) -> None:
    """Leave these messages or gists, each given by its whole text, out of briefings, recollections and jobs."""
    character = caller.character
    apply(character.memory.files, character.clock.today(), lambda change: withhold(change, texts))
