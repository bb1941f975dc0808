"""Failures as HTTP responses."""

from collections.abc import Mapping

from starlette.responses import JSONResponse

from inner_life.server.language.problems import explain
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal, RefusalKind
from inner_life.storage.text import encodable

STATUS_BY_KIND: dict[RefusalKind, int] = {
    "invalid": 422,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "busy": 503,
    "broken": 500,
}


def error_response(
    status: int, kind: str, sentence: str, *, field: str = "", headers: Mapping[str, str] | None = None
) -> JSONResponse:
    body = {"error": encodable(sentence), "kind": kind}
    if field:
        body["field"] = encodable(field)
    return JSONResponse(body, status, headers)


def failure_response(error: Exception) -> JSONResponse:
    """Return the response for any exception. Only a refusal's own words are shown, and the others are logged."""
    if isinstance(error, Refusal):
        return error_response(STATUS_BY_KIND[error.kind], error.kind, explain(error))
    log_failure("A request failed", error)
    return error_response(STATUS_BY_KIND["broken"], "broken", explain(error))
