"""Turns each request to the API into work on a thread, and every failure into JSON."""

from collections import defaultdict
from functools import partial

import anyio.to_thread
from anyio import CapacityLimiter
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inner_life.schemas.api import MAX_ID_CHARACTERS
from inner_life.server.language import tr
from inner_life.server.web.access import body_is_too_large, declares_too_much
from inner_life.server.web.api import chats, jobs
from inner_life.server.web.api.bodies import BadBody, read_body
from inner_life.server.web.api.endpoint import Endpoint
from inner_life.server.web.api.openapi import describe
from inner_life.server.web.errors import STATUS_BY_KIND, error_response, failure_response
from inner_life.server.web.visit import Visit, visit_of

ENDPOINTS = [*chats.ENDPOINTS, *jobs.ENDPOINTS]
_THREADS_OF_A_CHARACTER = 4


def api_app() -> Starlette:
    # Each character has threads of its own, so one that is slow keeps no other waiting.
    limiters: dict[str, CapacityLimiter] = defaultdict(lambda: CapacityLimiter(_THREADS_OF_A_CHARACTER))

    async def answer(endpoint: Endpoint, request: Request) -> Response:
        visit = visit_of(request)
        if declares_too_much(request, endpoint.most_bytes):
            return body_is_too_large(endpoint.most_bytes)
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            if len(data) > endpoint.most_bytes:
                return body_is_too_large(endpoint.most_bytes)
        work = partial(_answer, endpoint, visit, request.path_params.get("id"), bytes(data))
        return await anyio.to_thread.run_sync(work, limiter=limiters[visit.name])

    routes = [
        # A chat's id may hold a slash.
        Route(each.path.replace("{id}", "{id:path}"), partial(answer, each), methods=[each.method])
        for each in ENDPOINTS
    ]
    routes.append(Route("/api/openapi.json", _description))
    app = Starlette(
        routes=routes, exception_handlers={404: _no_such_route, 405: _wrong_method, ClientDisconnect: _client_left}
    )
    app.router.redirect_slashes = False
    return app


def _answer(endpoint: Endpoint, visit: Visit, id: str | None, data: bytes) -> Response:
    try:
        caller = visit.caller(visit.characters.settings.audience)
        arguments: dict[str, object] = {}
        if id is not None:
            arguments["id"] = _checked(id)
        if endpoint.body:
            arguments["body"] = read_body(data, endpoint.body)
        return JSONResponse(endpoint.handle(caller, **arguments).model_dump(by_alias=True))
    except BadBody as bad:
        return error_response(STATUS_BY_KIND["invalid"], "invalid", str(bad), field=bad.field)
    except Exception as error:
        return failure_response(error)


def _checked(id: str) -> str:
    if not id:
        raise BadBody(tr("is required"), field="id")
    if len(id) > MAX_ID_CHARACTERS:
        raise BadBody(tr("should have at most {max_length} characters", max_length=MAX_ID_CHARACTERS), field="id")
    return id


def _description(request: Request) -> Response:
    return JSONResponse(describe(ENDPOINTS, base=visit_of(request).base))


async def _no_such_route(request: Request, error: Exception) -> Response:
    return error_response(404, "not_found", tr("The API has no such route. api/openapi.json lists them."))


async def _wrong_method(request: Request, error: Exception) -> Response:
    sentence = tr("This route doesn't take {method}. api/openapi.json lists the methods.", method=request.method)
    return error_response(405, "invalid", sentence)


async def _client_left(request: Request, error: Exception) -> Response:
    return Response(status_code=400)
