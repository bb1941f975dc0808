"""Says what is wrong with a call's arguments, from each fault's place and kind: `str(error)` would echo the input."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from inner_life.schemas.base import Arguments
from inner_life.server.language import listed, phrase, run_on, tr
from inner_life.server.language.causes import in_our_words

_MOST_SHOWN = 4
_WHOLE_NUMBER = phrase("should be a whole number")
_OBJECT = phrase("should be an object")
# pydantic's kinds, then those that `schemas` raises.
_SENTENCES = {
    "missing": phrase("is required"),
    "literal_error": phrase("Input should be {expected}"),
    "greater_than_equal": phrase("Input should be greater than or equal to {ge}"),
    "string_too_long": phrase("should have at most {max_length} characters"),
    "too_long": phrase("should have at most {max_length} items"),
    "string_type": phrase("should be text"),
    "list_type": phrase("should be a list"),
    "bool_type": phrase("should be true or false"),
    "bool_parsing": phrase("should be true or false"),
    "int_type": _WHOLE_NUMBER,
    "int_parsing": _WHOLE_NUMBER,
    "int_from_float": _WHOLE_NUMBER,
    "model_type": _OBJECT,
    "text_too_large": phrase("is over the limit of 1 MiB. Send less"),
    "blank": phrase("is blank. Give some text"),
    "query_too_long": phrase("is over the limit of {most:,} characters. Ask with fewer words"),
    "not_a_number": phrase("should be a number"),
    "not_json": phrase("should be a list, and is not valid JSON ({cause})"),
    "too_deep": phrase("is nested too deeply"),
    "none_given": phrase("Give at least one of {names}"),
}


def describe(error: ValidationError, model: type[Arguments]) -> str:
    faults = error.errors(include_url=False, include_input=False)
    said = []
    for fault in faults[:_MOST_SHOWN]:
        place, cause = _place(fault), _cause(fault, model)
        said.append(tr("{place}: {cause}.", place=place, cause=cause) if place else tr("{cause}.", cause=cause))
    if len(faults) > _MOST_SHOWN:
        said.append(tr("And {count} more.", count=len(faults) - _MOST_SHOWN))
    return run_on(*said)


def cause_of_fault(fault: ErrorDetails) -> str:
    """Return the words for a fault of any kind but an unknown field."""
    return tr(_SENTENCES.get(fault["type"], phrase("has a value that can't be used")), **_facts(fault))


def _place(fault: ErrorDetails) -> str:
    steps = [str(step + 1) if isinstance(step, int) else step[:60] for step in fault["loc"]]
    if steps[:1] == ["events"] and len(steps) > 1:
        steps[:2] = [tr("event {number}", number=steps[1])]
    return " ".join(steps)


def _cause(fault: ErrorDetails, model: type[Arguments]) -> str:
    if fault["type"] != "extra_forbidden":
        return cause_of_fault(fault)
    if len(fault["loc"]) > 1:
        return tr("unknown field")
    known = listed(str(field.alias) for field in model.model_fields.values())
    return tr("unknown argument. This tool takes: {names}", names=known or tr("none"))


def _facts(fault: ErrorDetails) -> dict[str, object]:
    """pydantic lists choices in English, and json gives its reasons in English."""
    facts = dict(fault.get("ctx", {}))
    if " or " in facts.get("expected", ""):
        others, _, last = facts["expected"].rpartition(" or ")
        facts["expected"] = tr("{others} or {last}", others=listed(others.split(", ")), last=last)
    if "cause" in facts:
        facts["cause"] = in_our_words(facts["cause"])
    return facts
