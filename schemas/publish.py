"""JSON Schemas as hosts accept them: no `$ref`, no titles, and for input no `anyOf`."""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema

from inner_life.schemas.base import Arguments, Record


class _Lean(GenerateJsonSchema):
    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if self.mode == "serialization" or not schema.get("default"):
            # An empty default says nothing, and a field that is None is simply absent.
            inner = schema["schema"]
            return self.generate_inner(inner["schema"] if inner["type"] == "nullable" else inner)
        return super().default_schema(schema)

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def input_schema(model: type[Arguments], translate: Callable[[str], str] = str) -> dict[str, Any]:
    return _inline(_generated(model, "validation"), translate)


def output_schema(model: type[Record]) -> dict[str, Any]:
    schema = _inline(_generated(model, "serialization"))
    schema["properties"] = {"ok": {"type": "boolean"}, **schema["properties"]}
    schema["required"] = ["ok", *schema.get("required", [])]
    return schema


@cache
def _generated(model: type[BaseModel], mode: JsonSchemaMode) -> dict[str, Any]:
    return model.model_json_schema(schema_generator=_Lean, mode=mode)


def _inline(schema: dict[str, Any], translate: Callable[[str], str] = str) -> dict[str, Any]:
    schema = deepcopy(schema)
    definitions = schema.pop("$defs", {})

    def resolved(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = definitions[node.pop("$ref").rpartition("/")[2]] | node
        node.pop("title", None)
        if "description" in node:
            node["description"] = translate(node["description"])
        if "items" in node:
            node["items"] = resolved(node["items"])
        if "properties" in node:
            node["properties"] = {name: resolved(field) for name, field in node["properties"].items()}
        return node

    return resolved(schema)
