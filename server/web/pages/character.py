"""The page "Character", and its switches."""

from starlette.responses import Response

from inner_life.server.keeping import keeps_conversations
from inner_life.server.language.problems import explain
from inner_life.server.operations.editing import list_lore, read_whole
from inner_life.server.operations.switches import set_keeping, set_switch
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.server.web.pages.texts import TEXTS
from inner_life.storage.problems import Refusal
from inner_life.storage.text import one_line

_EXCERPT_CHARACTERS = 130


def _show(request: PageRequest) -> Response:
    return request.show(
        "character.html",
        texts=TEXTS,
        excerpts={name: _excerpt(request, name) for name in TEXTS},
        lore_count=len(list_lore(request.caller)),
        is_keeping=keeps_conversations(request.character),
        speaks_first=request.character.settings.speak_first,
    )


def _excerpt(request: PageRequest, name: str) -> str:
    """Return the start of a text without its headings, or else why it can't be read."""
    try:
        text = read_whole(request.caller, name)
    except Refusal as refusal:
        return explain(refusal)
    lines = [line.removeprefix("- ") for line in text.split("\n") if not line.startswith("#")]
    return one_line(" ".join(lines).strip() or text, _EXCERPT_CHARACTERS)


def _set_keeping(request: PageRequest) -> Response:
    set_keeping(request.caller, request.form.get("state") == "on")
    return request.go("/character#switches")


def _set_speaking_first(request: PageRequest) -> Response:
    set_switch(request.caller, "speak_first", request.form.get("state") == "on")
    return request.go("/character#switches")


VIEWS = [
    View("GET", "/character", _show),
    View("POST", "/character/keeping", _set_keeping),
    View("POST", "/character/speaking-first", _set_speaking_first),
]
