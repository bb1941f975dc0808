"""Editing a text of the character's, or an entry of its lore."""

import difflib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from starlette.responses import Response

from inner_life.server.language import tr
from inner_life.server.language.problems import explain
from inner_life.server.operations.editing import TextChanged, list_lore, read_whole, save_lore, save_whole, version_of
from inner_life.server.web.errors import STATUS_BY_KIND
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.server.web.pages.slices import asked_number, slice_by_count
from inner_life.server.web.pages.texts import TEXTS
from inner_life.storage.problems import Refusal
from inner_life.storage.search.folding import fold
from inner_life.storage.text import tidy

_ENTRIES_A_PAGE = 40
_MOST_CHANGED_LINES = 60


class _Editor(NamedTuple):
    title: str
    hint: str
    file: str
    back: str
    """The path of the page that leads here."""


def _text_editor(name: str) -> _Editor:
    if name not in TEXTS:
        raise Refusal(tr("There is no such page."), kind="not_found")
    text = TEXTS[name]
    return _Editor(tr(text.title), tr(text.hint), text.file, back="/character")


def _lore_editor() -> _Editor:
    hint = tr("The model is told this when your message holds one of its keys. To delete the entry, empty it.")
    return _Editor(tr("Lore"), hint, "lore/", back="/lore")


def _show_text(request: PageRequest, name: str) -> Response:
    editor, text = _text_editor(name), read_whole(request.caller, name)
    return _show(request, editor, text=text, stored=text, version=version_of(text))


def _save_text(request: PageRequest, name: str) -> Response:
    return _save(request, _text_editor(name), partial(save_whole, request.caller, name))


def _list_lore(request: PageRequest) -> Response:
    words = request.query.get("q", "")
    found = list_lore(request.caller)
    for word in set(fold(words).split()):
        found = [each for each in found if word in fold(each.text)]
    shown = slice_by_count(found, asked_number(request.query), _ENTRIES_A_PAGE)
    return request.show("lore.html", words=words, shown=shown)


def _show_lore(request: PageRequest, id: str) -> Response:
    stored = next((tidy(each.text) for each in list_lore(request.caller) if each.id == id), "")
    if not stored and id != "new":
        return request.go("/lore", done="gone")
    blank = tr("## A title\n\n- keys: a word, another word\n\nWhat is known about it.")
    return _show(request, _lore_editor(), text=stored or blank, stored=stored, version=version_of(stored))


def _save_lore(request: PageRequest, id: str) -> Response:
    return _save(request, _lore_editor(), partial(save_lore, request.caller, id))


def _save(request: PageRequest, editor: _Editor, save: Callable[..., None]) -> Response:
    form = request.form
    text, stored, version = tidy(form.get("text", "")), tidy(form.get("stored", "")), form.get("version", "")
    show_again = partial(_show, request, editor, text=text, stored=stored, version=version)
    if not text and version != version_of("") and "erase" not in form:
        return show_again(asks_to_erase=True)
    try:
        save(text, version=version)
    except TextChanged as changed:
        return show_again(
            status=STATUS_BY_KIND[changed.kind],
            error=explain(changed),
            changes=_changed_lines(stored, changed.current),
            stored=changed.current,
            version=version_of(changed.current),
        )
    except Refusal as refusal:
        return show_again(status=STATUS_BY_KIND[refusal.kind], error=explain(refusal))
    return request.go(editor.back, done="saved")


def _show(request: PageRequest, editor: _Editor, *, status: int = 200, **values: object) -> Response:
    """`stored` is the text that the owner began from. It comes back with the form, so that we can say what changed."""
    return request.show("editor.html", status, editor=editor, **({"changes": [], "asks_to_erase": False} | values))


def _changed_lines(before: str, after: str) -> list[tuple[bool, str]]:
    """Return the lines that differ, each with whether it was added."""
    old, new = before.split("\n"), after.split("\n")
    lines = []
    for kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            lines += [(False, line) for line in old[old_start:old_end] if line]
            lines += [(True, line) for line in new[new_start:new_end] if line]
    return lines[:_MOST_CHANGED_LINES]


VIEWS = [
    View("GET", "/character/edit/{name}", _show_text),
    View("POST", "/character/edit/{name}", _save_text),
    View("GET", "/lore", _list_lore),
    View("GET", "/lore/{id}", _show_lore),
    View("POST", "/lore/{id}", _save_lore),
]
