"""Cuts a conversation into pieces that a small model can take. Pure."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from inner_life.server.jobs.talks import Said
from inner_life.storage.jobs.done import key_for

# It doesn't depend on the model, so that a passage that one model reviewed isn't given to the next.
_LONGEST_PASSAGE = 400
_UP_TO_LAST_STOP = re.compile(r".*(?:[。！？\n]|[.!?]\s)", re.DOTALL)
_UP_TO_LAST_PAUSE = re.compile(r".*[\s，、；]", re.DOTALL)


class Passage(NamedTuple):
    """A message, or some sentences of a long one. It is what counts as reviewed or not."""

    key: str
    said: Said
    text: str


def passages_of(messages: Iterable[Said]) -> Iterator[Passage]:
    for said in messages:
        for number, text in enumerate(_split(said.text)):
            yield Passage(key_for(said.ref, number), said, text)


def _split(text: str) -> Iterator[str]:
    """Yield parts that join up to `text`, each ending at a sentence's end if it can."""
    while len(text) > _LONGEST_PASSAGE:
        start = text[:_LONGEST_PASSAGE]
        whole_sentences = _UP_TO_LAST_STOP.match(start) or _UP_TO_LAST_PAUSE.match(start)
        part = whole_sentences[0] if whole_sentences else start
        yield part
        text = text.removeprefix(part)
    if text:
        yield text
