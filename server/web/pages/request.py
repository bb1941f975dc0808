"""One request for a page, and the ways to answer it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.responses import RedirectResponse, Response

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import phrase, tr
from inner_life.server.language.dates import age, time_since
from inner_life.server.web.pages.portrait import portrait_of
from inner_life.server.web.pages.rendering import render

# An address names one of these, so that no link can put its own words on a page.
_NOTICES = {
    "saved": phrase("Saved. It counts from the next message on."),
    "known": phrase("That was known already."),
    "restored": phrase("The earlier note holds again."),
    "forgotten": phrase("Forgotten."),
    "deleted": phrase("Deleted, with what was learnt from it."),
    "gone": phrase("That has changed, or is gone. Nothing was done."),
}


class PageRequest(NamedTuple):
    caller: Caller
    base: str
    """What the character's addresses start with: "" or "/c/NAME"."""
    query: Mapping[str, str]
    form: Mapping[str, str]
    form_token: str

    @property
    def character(self) -> Character:
        return self.caller.character

    def address(self, path: str, **query: object) -> str:
        """Return the address of one of this character's pages. Empty values are left out."""
        given = urlencode({name: value for name, value in query.items() if value})
        return f"{self.base}{path}?{given}" if given else f"{self.base}{path}"

    def show(self, template: str, status: int = 200, /, **values: object) -> Response:
        clock = self.character.clock
        notice = _NOTICES.get(self.query.get("done", ""))
        usual = {
            "portrait": portrait_of(self.character, self.base),
            "to": self.address,
            "has_neighbours": bool(self.base),
            "form_token": self.form_token,
            "notice": tr(notice) if notice else "",
            "error": "",
            "age": partial(age, today=clock.today()),
            "time_since": partial(time_since, clock=clock),
            "local": clock.local,
        }
        return render(template, status, **(usual | values))

    def go(self, path: str, **query: object) -> Response:
        return RedirectResponse(self.address(path, **query), 303)


class View(NamedTuple):
    method: str
    path: str
    answer: Callable[..., Response]
    """Takes the request, and then the path's parameters by name. It runs in a worker thread."""
