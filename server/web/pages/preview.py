"""The page "What the model sees"."""

from typing import NamedTuple

from starlette.responses import Response

from inner_life.server.briefing.layout import Delivery
from inner_life.server.briefing.parts import PARTS
from inner_life.server.language import phrase, tr
from inner_life.server.operations.turn import preview
from inner_life.server.settings import CONTEXT_BUDGET, HOOK_BUDGET
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.server.web.pages.texts import TEXTS
from inner_life.storage.text import byte_size, tidy

_SMALLEST_BUDGET = 200
_TITLES = {name: text.title for name, text in TEXTS.items()} | {
    "clock": phrase("The time"),
    "memory": phrase("Lasting notes"),
    "daily": phrase("Daily notes"),
    "lore": phrase("Lore"),
    "called-up lore": phrase("Lore that the message calls up"),
    "opening": phrase("The opening"),
    "pins": phrase("Pinned notes"),
    "spare notes": phrase("Older notes"),
    "story": phrase("The story so far"),
    "reflection due": phrase("A request to look back"),
    "last time": phrase("Last time"),
    "coming up": phrase("Coming up"),
    "summary": phrase("The world today"),
    "events": phrase("Recent events"),
    "milestones": phrase("Milestones"),
    "intentions": phrase("Its plans"),
    "missing days": phrase("A request to write its days"),
    "recollections": phrase("What the message brings to mind"),
    "diary": phrase("Diary"),
    "problems": phrase("Problems"),
}


class _Piece(NamedTuple):
    """One part of the briefing."""

    name: str
    title: str
    text: str
    missing: str
    """The lines that a larger budget would have brought."""

    @property
    def size(self) -> int:
        return byte_size(self.text)

    @property
    def missing_size(self) -> int:
        return byte_size(self.missing)


def _show(request: PageRequest) -> Response:
    message = tidy(request.form.get("text", ""))
    budget = _budget(request)
    as_the_model = request.caller._replace(role="main")
    delivery = preview(as_the_model, budget, route="hook", message=message)
    uncut = preview(as_the_model, CONTEXT_BUDGET, route="hook", message=message)
    return request.show(
        "preview.html",
        message=message,
        unfolds="unfold" in request.form,
        budget=budget,
        budgets=(_SMALLEST_BUDGET, CONTEXT_BUDGET),
        size=byte_size(delivery.text),
        pieces=_pieces(delivery, uncut),
    )


def _budget(request: PageRequest) -> int:
    typed = request.form.get("budget", "")
    usual = request.character.settings.budget or HOOK_BUDGET
    budget = int(typed) if typed.isdecimal() and len(typed) < 9 else usual
    return min(max(budget, _SMALLEST_BUDGET), CONTEXT_BUDGET)


def _pieces(delivery: Delivery, uncut: Delivery) -> list[_Piece]:
    """Return the briefing in its parts. A heading that several parts share goes with the first of them."""
    given_lines = set(delivery.text.split("\n"))
    pieces = []
    rest = delivery.text
    for name in (part.name for part in PARTS):
        shown = delivery.shown[name].text if name in delivery.shown else ""
        # A budget that is too small even for the notes of its cuts ends the text in the middle of a part.
        before, found, rest = rest.partition(shown) if shown else ("", "", rest)
        whole = uncut.shown[name].text if name in uncut.shown else ""
        missing = "\n".join(line for line in whole.split("\n") if line and line not in given_lines)
        if before or found or missing:
            pieces.append(_Piece(name, tr(_TITLES.get(name, name)), (before + found).strip(), missing))
    return pieces


VIEWS = [View("GET", "/preview", _show), View("POST", "/preview", _show)]
