"""The front page of a server with many characters."""

from collections.abc import Mapping

from starlette.responses import Response

from inner_life.server.language import speaking, spoken
from inner_life.server.web.characters import Characters
from inner_life.server.web.pages.portrait import Portrait, portrait_of
from inner_life.server.web.pages.rendering import render
from inner_life.server.web.pages.slices import asked_number, slice_by_count
from inner_life.server.web.visit import Visit
from inner_life.storage.problems import Refusal

_CHARACTERS_A_PAGE = 24


def show_characters(characters: Characters, query: Mapping[str, str]) -> Response:
    shown = slice_by_count(characters.names(), asked_number(query), _CHARACTERS_A_PAGE)
    visits = [Visit(characters, name) for name in shown.items]
    return render("characters.html", shown=shown, doors=[(visit, _portrait(visit)) for visit in visits])


def _portrait(visit: Visit) -> Portrait:
    with speaking(spoken()):  # Opening a character would leave us speaking its language.
        try:
            return portrait_of(visit.caller("owner").character, visit.base)
        except (Refusal, OSError):  # Its own page gives the cause.
            return Portrait(visit.name)
