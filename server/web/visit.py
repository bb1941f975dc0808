"""Which character a request is for. The app notes that in the request, and the API and the pages read it here."""

from typing import NamedTuple
from urllib.parse import quote

from starlette.requests import HTTPConnection

from inner_life.server.caller import Caller
from inner_life.server.roles import Role
from inner_life.server.web.characters import Characters

SCOPE_KEY = "inner_life.visit"


class Visit(NamedTuple):
    characters: Characters
    name: str
    """As the address gives it, so there may be no such character. Empty for an address that isn't under `/c/`."""

    @property
    def base(self) -> str:
        """What the character's addresses start with: "" or "/c/NAME"."""
        return f"/c/{quote(self.name, safe='')}" if self.name else ""

    def caller(self, role: Role) -> Caller:
        """Return a caller of the character, and speak its language from here on. Refuses an unknown or broken one.

        This reads files, so call it in the worker thread that does the request's work.
        """
        return Caller(self.characters.find(self.name).get_unless_broken(), role)


def visit_of(request: HTTPConnection) -> Visit:
    visit: Visit = request.scope[SCOPE_KEY]
    return visit
