"""The page "What it knows"."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from starlette.responses import Response

from inner_life.server.language import tr
from inner_life.server.language.dates import iso
from inner_life.server.language.problems import explain
from inner_life.server.operations import knowledge, notes
from inner_life.server.operations.forget import forget
from inner_life.server.web.errors import STATUS_BY_KIND
from inner_life.server.web.pages.quotes import quote_for
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.server.web.pages.slices import asked_number, slice_by_count
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.problems import Refusal
from inner_life.storage.text import tidy

_NOTES_A_PAGE = 30
_MOST_REPLACED = 20
_LONGEST_SEARCH = 200


class _Card(NamedTuple):
    """A note as a list shows it."""

    filed: FiledNote
    quote: str
    is_withheld: bool
    is_new: bool = False


class _Fields(NamedTuple):
    """What the form for a note holds."""

    text: str = ""
    pin: bool = False
    due: str = ""
    yearly: str = ""

    @classmethod
    def typed(cls, form: Mapping[str, str]) -> "_Fields":
        return cls(tidy(form.get("text", "")), "pin" in form, tidy(form.get("due", "")), tidy(form.get("yearly", "")))

    @classmethod
    def stored(cls, filed: FiledNote) -> "_Fields":
        marks = filed.note.marks
        return cls(filed.note.text, marks.pinned, iso(marks.due), str(marks.yearly or ""))


def _list(request: PageRequest) -> Response:
    caller = request.caller
    words, only = request.query.get("q", "")[:_LONGEST_SEARCH], request.query.get("only", "")
    found = knowledge.list_notes(caller, words, outdated=only == "outdated")
    if only == "pinned":
        found = [filed for filed in found if filed.note.is_pinned]
    elif only == "dated":
        found = [filed for filed in found if filed.note.marks.dates()]
    learnt = None if words or only else knowledge.last_learnt(caller)
    new = {filed.ref for filed in learnt.notes} if learnt else set()
    new_first = sorted(found, key=lambda filed: filed.ref not in new)
    shown = slice_by_count(new_first, asked_number(request.query), _NOTES_A_PAGE)
    cards = [card._replace(is_new=card.filed.ref in new) for card in _cards(request, shown.items)]
    return request.show("notes.html", words=words, only=only, total=len(found), shown=shown, cards=cards, learnt=learnt)


def _cards(request: PageRequest, filed_notes: Sequence[FiledNote]) -> list[_Card]:
    origins = knowledge.origins_of(request.caller, filed_notes)
    withheld = request.character.memory.withheld()
    cards = []
    for filed in filed_notes:
        origin = origins.get(filed.note.marks.source)
        quote = quote_for(filed.note.text, origin.text) if origin else ""
        cards.append(_Card(filed, quote, is_withheld=withheld.holds(filed.note.text)))
    return cards


def _show_blank(request: PageRequest) -> Response:
    return _show_form(request, None, _Fields())


def _show_one(request: PageRequest, ref: str) -> Response:
    filed = knowledge.find_note(request.caller, ref)
    return _show_form(request, filed, _Fields.stored(filed)) if filed else _go_to_successor(request, ref)


def _show_form(
    request: PageRequest,
    filed: FiledNote | None,
    fields: _Fields,
    failure: Refusal | None = None,
    closest: Sequence[FiledNote] = (),
) -> Response:
    is_current = filed and not filed.note.is_outdated
    replaced = knowledge.list_replaced_by(request.caller, filed)[:_MOST_REPLACED] if filed and is_current else []
    return request.show(
        "note.html",
        STATUS_BY_KIND[failure.kind] if failure else 200,
        error=explain(failure) if failure else "",
        card=_cards(request, [filed])[0] if filed else None,
        replaced=_cards(request, replaced),
        closest=_cards(request, closest),
        fields=fields,
    )


def _add(request: PageRequest) -> Response:
    fields = _Fields.typed(request.form)
    note = notes.NoteRequest(fields.text, lasting=True, pin=fields.pin or None, due=fields.due, yearly=fields.yearly)
    try:
        kept = notes.remember(request.caller, note).kept
    except Refusal as refusal:
        return _show_form(request, None, fields, refusal)
    return request.go(f"/notes/{kept.ref}", done="known" if kept.is_duplicate else "saved")


def _correct(request: PageRequest, ref: str) -> Response:
    fields = _Fields.typed(request.form)
    old = knowledge.find_note(request.caller, ref)
    if not old:
        return _show_conflict(request, ref, fields)
    note = notes.NoteRequest(
        fields.text,
        pin=fields.pin,
        due=_date_or_none(fields.due, had_one=bool(old.note.marks.due)),
        yearly=_date_or_none(fields.yearly, had_one=bool(old.note.marks.yearly)),
        noted=old.day if fields.text == old.note.text else None,  # A pin doesn't change when it was learnt.
    )
    try:
        kept = notes.correct(request.caller, ref, note).kept if fields != _Fields.stored(old) else old
    except Refusal as refusal:
        if refusal.kind == "conflict":
            return _show_conflict(request, ref, fields)
        return _show_form(request, old, fields, refusal)
    return request.go(f"/notes/{kept.ref}", done="saved")


def _date_or_none(typed: str, *, had_one: bool) -> str:
    """Return the word that clears a date, if its field was emptied."""
    return "none" if had_one and not typed else typed


def _show_conflict(request: PageRequest, ref: str, fields: _Fields) -> Response:
    if successor := knowledge.successor_of(request.caller, ref):
        reason = tr(
            "This note changed while you were editing, so nothing was saved. Below is what it says now, and then your "
            "version. Save again to replace it."
        )
        return _show_form(request, successor, fields, Refusal(reason, kind="conflict"))
    reason = tr(
        "This note was reworded in its file or removed while you were editing, so nothing was saved. Save again to "
        "add your version as a new note."
    )
    closest = knowledge.closest_in_file(request.caller, ref, fields.text)
    return _show_form(request, None, fields, Refusal(reason, kind="conflict"), closest)


def _bring_back(request: PageRequest, ref: str) -> Response:
    if not knowledge.find_note(request.caller, ref, afresh=True):
        return _go_to_successor(request, ref)
    return request.go(f"/notes/{notes.bring_back(request.caller, ref).ref}", done="restored")


def _ask_to_forget(request: PageRequest, ref: str) -> Response:
    filed = knowledge.find_note(request.caller, ref)
    if not filed:
        return _go_to_successor(request, ref)
    return request.show("forget_note.html", card=_cards(request, [filed])[0])


def _forget(request: PageRequest, ref: str) -> Response:
    if not knowledge.find_note(request.caller, ref, afresh=True):
        return _go_to_successor(request, ref)
    forgotten = forget(request.caller, ref)
    if forgotten.messages or forgotten.notes or forgotten.diary_entries or forgotten.events:
        return request.show("forgotten.html", forgotten=forgotten)
    return request.go("/notes", done="forgotten")


def _go_to_successor(request: PageRequest, ref: str) -> Response:
    successor = knowledge.successor_of(request.caller, ref)
    return request.go(f"/notes/{successor.ref}" if successor else "/notes", done="gone")


VIEWS = [
    View("GET", "/notes", _list),
    View("GET", "/notes/new", _show_blank),
    View("POST", "/notes/new", _add),
    View("GET", "/notes/{ref}", _show_one),
    View("POST", "/notes/{ref}", _correct),
    View("POST", "/notes/{ref}/bring-back", _bring_back),
    View("GET", "/notes/{ref}/forget", _ask_to_forget),
    View("POST", "/notes/{ref}/forget", _forget),
]
