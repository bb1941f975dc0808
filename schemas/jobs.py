"""The answers to the jobs of `inner-life live`."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from inner_life.schemas.base import Count, Names, RequiredText, RequiredWord, Switch, Text, Word
from inner_life.schemas.diary import WrittenKind

Line = Annotated[RequiredText, Field(max_length=600)]


def _plain_schema(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Return a schema of only types and enums, with no references and no bounds, which every provider takes."""
    if "$ref" in node:
        return _plain_schema(definitions[node["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in node:
        return {"anyOf": [_plain_schema(choice, definitions) for choice in node["anyOf"]]}
    if "items" in node:
        return {"type": "array", "items": _plain_schema(node["items"], definitions)}
    if "properties" in node:
        fields = {name: _plain_schema(field, definitions) for name, field in node["properties"].items()}
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    return {key: node[key] for key in ("type", "enum") if key in node}


class Answer(BaseModel):
    """A field that we didn't ask for is ignored. One that is null, or the word "null", counts as missing."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if not _is_null(value)}

    @classmethod
    def plain_schema(cls) -> dict[str, Any]:
        schema = cls.model_json_schema()
        return _plain_schema(schema, schema.get("$defs", {}))


def _is_null(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip(" \t\n\"'.。").lower() in ("", "null", "none")
    return value is None


class NoteAnswer(Answer):
    quote: RequiredText
    text: Line
    subject: Annotated[RequiredWord, Field(max_length=60)]
    cues: Names = Field([])
    due: Word | None = None
    yearly: Word | None = None


class PlanAnswer(Answer):
    quote: RequiredText
    text: Line


class ReviewAnswer(Answer):
    gist: Annotated[RequiredText, Field(max_length=1000)]
    cues: Names = Field([])
    notes: list[NoteAnswer] = Field([], max_length=40)
    plans: list[PlanAnswer] = Field([], max_length=10)
    drop: list[Text] = Field([], max_length=20)


class ReconcileAnswer(Answer):
    outdated: list[Word] = Field([])
    us: Text | None = None


class EventAnswer(Answer):
    time: RequiredWord
    type: Word = ""
    title: Line
    description: Annotated[Text, Field(max_length=2000)] = ""
    actors: Names = Field([])
    location: Text = ""
    impact: Text = ""
    importance: Annotated[Count, Field(le=5)] | None = None
    follows: Word | None = None


class NarrateAnswer(Answer):
    events: list[EventAnswer] = Field(min_length=1, max_length=12)
    world_summary: Annotated[Text, Field(max_length=1000), AfterValidator(str.strip)] = ""


class ReactionAnswer(Answer):
    event_id: RequiredWord
    feeling: Text = ""
    thought: Text = ""
    action: Text | None = None
    done: Switch = None


class EntryAnswer(Answer):
    text: Annotated[RequiredText, Field(max_length=10_000)]
    kind: WrittenKind = "diary"
    mood: Text = ""
    tags: Names = Field([])


class DiaryAnswer(Answer):
    reactions: list[ReactionAnswer] = Field([], max_length=20)
    entry: EntryAnswer | None = None


class ReflectAnswer(Answer):
    text: Annotated[RequiredText, Field(max_length=1500)]


class ReachOutAnswer(Answer):
    message: Text | None = None
