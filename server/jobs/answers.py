"""Reads a model's reply as a job's answer. No reason that is given here quotes the reply, which may be diary text."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from inner_life.schemas.jobs import Answer
from inner_life.server.jobs.models.model import Reply
from inner_life.server.language import labelled, listed, tr
from inner_life.storage.text import encodable
from inner_life.storage.word_files import lines_of

A = TypeVar("A", bound=Answer)

_MOST_FAULTS_NAMED = 3
_OBJECT_START = re.compile(r'\{\s*"[^"\n]*"\s*:')
_THOUGHTS_START = re.compile(r"\s*<(think|thinking|reasoning)>", re.IGNORECASE)
_THOUGHTS_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_EMPTY = re.compile(r"(```(json)?)?\s*(null|\{\s*\})\s*(```)?", re.IGNORECASE)
# How the example in a prompt marks what is to be filled in.
_PLACEHOLDER = re.compile(r"<[^<>]+>")


class BadAnswer(Exception):
    """The answer can't be used. The message says why, to the model and to the owner."""


def read_answer(reply: Reply, kind: type[A]) -> A:
    """Return the answer in a reply, which may stand in a code fence, among prose, or after the model's thoughts."""
    if reply.is_cut_off:
        raise BadAnswer(tr("The answer was cut off. It must be shorter."))
    found = _find_object(_without_thoughts(reply.text).strip(), kind)
    try:
        return kind.model_validate(_cleaned(found))
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:_MOST_FAULTS_NAMED]
        raise BadAnswer(tr("{cause}.", cause=listed(map(_describe, faults)))) from None


def require_real_text(field: str, text: str) -> None:
    """Raise BadAnswer if `text` is a model's refusal, an error or its reasoning, and not what was asked for."""
    plain = text.replace("’", "'").strip()
    if any(pattern.search(plain) for pattern in _non_answers()):
        raise BadAnswer(tr("{field} holds a refusal, an error or reasoning, and not the text itself.", field=field))


@cache
def _non_answers() -> list[re.Pattern[str]]:
    return [re.compile(line, re.IGNORECASE) for line in lines_of("non_answers.txt", beside=__file__)]


def _without_thoughts(text: str) -> str:
    """Return what follows the model's thoughts. Some servers leave out the tag that opens them."""
    if _OBJECT_START.match(text.lstrip()):
        return text
    if end := _THOUGHTS_END.search(text):
        return text[end.end() :]
    return "" if _THOUGHTS_START.match(text) else text


def _find_object(text: str, kind: type[Answer]) -> dict[str, Any]:
    """Return the last JSON object in `text` that has one of the answer's fields."""
    if _EMPTY.fullmatch(text):
        return {}
    fields = [str(field.alias) for field in kind.model_fields.values()]
    candidates = [found for found in _objects_in(text) if found.keys() & fields]
    if not candidates:
        raise BadAnswer(tr("The answer holds no JSON object with the fields {fields}.", fields=listed(fields)))
    return candidates[-1]


def _objects_in(text: str) -> Iterator[dict[str, Any]]:
    """Yield the outermost objects. A broken one is never mended, and nothing is taken from inside it."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            raise BadAnswer(tr("The answer is not valid JSON, or was cut off.")) from None
        yield found


def _cleaned(value: Any, depth: int = 0) -> Any:
    """Return `value` with text that can be stored, or raise BadAnswer if it only repeats the prompt's example."""
    if depth > 8:
        raise BadAnswer(tr("The answer is not valid JSON, or was cut off."))
    if isinstance(value, dict):
        return {name: _cleaned(each, depth + 1) for name, each in value.items()}
    if isinstance(value, list):
        return [_cleaned(each, depth + 1) for each in value]
    if not isinstance(value, str):
        return value
    if _PLACEHOLDER.fullmatch(value.strip()):
        raise BadAnswer(tr("The answer repeats the example. Replace everything in angle brackets."))
    return encodable(value)


def _describe(fault: ErrorDetails) -> str:
    place = ".".join(str(step) for step in fault["loc"])
    limits = fault.get("ctx", {})
    if fault["type"] in ("missing", "blank", "too_short"):
        cause = tr("is required")
    elif "max_length" in limits:
        cause = tr("is longer than the limit of {most}", most=limits["max_length"])
    else:
        cause = tr("has a value that can't be used")
    return labelled(place, cause)
