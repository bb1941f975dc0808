"""Reads a request's JSON, and says which field is wrong. It never repeats a value that was sent."""

import json

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from inner_life.schemas.api import Body
from inner_life.server.language import labelled, phrase, tr
from inner_life.server.language.causes import in_our_words
from inner_life.server.mcp.arguments import cause_of_fault
from inner_life.storage.text import encodable

_NOT_A_TIME = phrase("should be a time, such as 2026-10-14T21:05:00+08:00")
# The kinds of fault that no tool's arguments can have, or that are worded otherwise for a tool.
_SENTENCES = {
    "extra_forbidden": phrase("unknown field"),
    "string_too_short": phrase("is blank. Give some text"),
    "less_than_equal": phrase("should be at most {le}"),
    "not_a_time": _NOT_A_TIME,
    "datetime_type": _NOT_A_TIME,
    "datetime_parsing": _NOT_A_TIME,
    "datetime_from_date_parsing": _NOT_A_TIME,
}


class BadBody(Exception):
    def __init__(self, cause: str, field: str = "") -> None:
        super().__init__(tr("{cause}.", cause=labelled(field or tr("The body"), cause)))
        self.field = field


def read_body(data: bytes, model: type[Body]) -> Body:
    """Return the body as `model`, or raise BadBody. No body at all counts as an empty object."""
    try:
        given = json.loads(data.strip() or b"{}", object_hook=_with_whole_characters)
    except json.JSONDecodeError as error:
        raise BadBody(tr("is not valid JSON ({cause})", cause=in_our_words(error.msg))) from None
    except (ValueError, RecursionError):
        raise BadBody(tr("should be JSON, in UTF-8")) from None
    try:
        return model.model_validate(given)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_input=False)[0]
        raise BadBody(_cause(fault), field=".".join(str(step)[:60] for step in fault["loc"])) from None


def _with_whole_characters(fields: dict[str, object]) -> dict[str, object]:
    """JavaScript can cut an emoji in half. That mustn't cost the whole chat."""
    return {name: encodable(value) if isinstance(value, str) else value for name, value in fields.items()}


def _cause(fault: ErrorDetails) -> str:
    sentence = _SENTENCES.get(fault["type"])
    return tr(sentence, **fault.get("ctx", {})) if sentence else cause_of_fault(fault)
