"""Lets the owner in, turns each request for a page into work on a thread, and every failure into a page."""

from functools import partial
from urllib.parse import parse_qsl

import anyio.to_thread
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inner_life.server.language import tr
from inner_life.server.language.problems import explain
from inner_life.server.web.errors import STATUS_BY_KIND
from inner_life.server.web.pages import backup, character, conversations, editors, life, notes, preview, today
from inner_life.server.web.pages.characters import show_characters
from inner_life.server.web.pages.gate import HEADERS, Gate, is_a_followed_link, is_from_another_site
from inner_life.server.web.pages.health import HealthPage
from inner_life.server.web.pages.rendering import ASSETS, asset, render
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.server.web.visit import visit_of
from inner_life.storage.life.folders import without_grace
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal

_PAGES = (today, notes, conversations, character, editors, backup, preview, life)


class Pages:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        views = [view for page in _PAGES for view in page.VIEWS]
        views.append(View("GET", "/health", HealthPage().show))
        self._routes = Starlette(
            routes=[Route(view.path, partial(self._receive, view), methods=[view.method]) for view in views],
            exception_handlers={404: _no_such_page, 405: _no_such_page, ClientDisconnect: _no_such_page},
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._choose(Request(scope))(scope, receive, send_with_headers)

    def _choose(self, request: Request) -> ASGIApp:
        """Return the app that is to answer, which may be just a refusal."""
        path, front = request.scope["path"], f"{request.scope['root_path']}/"
        if path in ASSETS:  # A refusal needs them too.
            return asset(path)
        key = request.query_params.get("key")
        if key is not None and (self._gate.is_opened_by(key) or self._gate.knows(request)):
            response = RedirectResponse(f"{visit_of(request).base}/", 303)
            self._gate.give_cookie(request, response)
            return response
        if not self._gate.knows(request):
            return render("locked.html", 401, has_wrong_key=key is not None)
        if is_from_another_site(request) and not (path == front and is_a_followed_link(request)):
            return _plain_page(403, tr("Another site sent you here, so the page was not opened."))
        return self._routes

    async def _receive(self, view: View, request: Request) -> Response:
        body = await request.body() if view.method == "POST" else b""
        form = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
        if view.method == "POST" and not self._gate.is_own_form(form.get("token", "")):
            return _plain_page(
                403, tr("That form is not from these pages, or is from an earlier link. Nothing was done.")
            )
        return await anyio.to_thread.run_sync(self._answer, view, request, form)

    def _answer(self, view: View, request: Request, form: dict[str, str]) -> Response:
        visit = visit_of(request)
        if visit.characters.is_many and not visit.name:
            is_front = request.scope["path"] == "/"
            return show_characters(visit.characters, request.query_params) if is_front else _no_such_page(request)
        page = None
        try:
            page = PageRequest(visit.caller("owner"), visit.base, request.query_params, form, self._gate.form_token)
            with without_grace():
                return view.answer(page, **request.path_params)
        except Exception as error:
            return _failure(page, error)


def _failure(page: PageRequest | None, error: Exception) -> Response:
    if not isinstance(error, Refusal):
        log_failure("A page failed", error)
    status = STATUS_BY_KIND[error.kind if isinstance(error, Refusal) else "broken"]
    if not page:
        return _plain_page(status, explain(error))
    return page.show("failure.html", status, error=explain(error), typed=page.form.get("text", ""))


def _no_such_page(request: Request, error: Exception | None = None) -> Response:
    return _plain_page(404, tr("There is no such page."))


def _plain_page(status: int, sentence: str) -> Response:
    return render("plain.html", status, sentence=sentence)
