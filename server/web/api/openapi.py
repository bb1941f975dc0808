"""The API's description in OpenAPI 3.1."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from inner_life.schemas.api import Error
from inner_life.server import version
from inner_life.server.web.api.endpoint import Endpoint

_REFERENCE = "#/components/schemas/{model}"


def describe(endpoints: Sequence[Endpoint], base: str) -> dict[str, Any]:
    """Return the description. `base` is what the character's addresses start with."""
    models: list[type[BaseModel]] = [Error]
    models += [each.result for each in endpoints]
    models += [each.body for each in endpoints if each.body]
    _, schemas = models_json_schema([(model, "validation") for model in models], ref_template=_REFERENCE)
    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint)
    return {
        "openapi": "3.1.0",
        "info": {"title": "inner-life", "version": version()},
        "servers": [{"url": base or "/"}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(endpoint: Endpoint) -> dict[str, Any]:
    operation: dict[str, Any] = {
        "operationId": endpoint.handle.__name__.removeprefix("_"),
        "summary": endpoint.summary,
        "responses": {
            "200": {"description": "Done", "content": _json_of(endpoint.result)},
            "default": {"description": "Refused or failed", "content": _json_of(Error)},
        },
    }
    if "{id}" in endpoint.path:
        operation["parameters"] = [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]
    if endpoint.body:
        is_required = any(field.is_required() for field in endpoint.body.model_fields.values())
        operation["requestBody"] = {"required": is_required, "content": _json_of(endpoint.body)}
    return operation


def _json_of(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=model.__name__)}}}
