"""A text that may be too long for one delivery. Its start and end come first, and its middle on the next turns."""

from collections.abc import Callable

from inner_life.server.briefing.budget import find_cut
from inner_life.server.briefing.part import Digests, Draft, Shown, short_digest
from inner_life.server.language import tr
from inner_life.storage.text import byte_size, first_bytes

_MOST_THAT_FOLLOWS = 60_000
"""Bytes. More would crowd the conversation itself out of the model's context."""
_WORTH_SENDING = 100


def long_text_draft(
    text: str, heard: Digests, *, lead: str, continued_lead: str, how_to_read: Callable[[int], str]
) -> Draft | None:
    """Return a draft of the text if it is new to the conversation, or else of what it is still owed of it."""
    digests = {"text": short_digest(text)}
    if heard.get("text") != digests["text"]:
        return _beginning(text, digests, lead, how_to_read)
    if "owed" in heard:
        start, stop = map(int, heard["owed"].split())
        return _continuation(text, range(start, stop), digests, continued_lead)
    return None


def _beginning(text: str, digests: Digests, lead: str, how_to_read: Callable[[int], str]) -> Draft:
    def where(offset: int) -> str:
        return tr("the next turns bring more, or {how}", how=how_to_read(offset))

    def render(room: int) -> Shown:
        body, missing = find_cut(text, room - byte_size(lead), where)
        follows = len(first_bytes(text[missing.start : missing.stop], _MOST_THAT_FOLLOWS))
        return Shown(lead + body, _owing(digests, missing[:follows]), is_cut=bool(missing))

    return Draft(render)


def _continuation(text: str, owed: range, digests: Digests, lead: str) -> Draft:
    rest = text[owed.start : owed.stop]

    def render(room: int) -> Shown:
        piece = _whole_lines(rest, room - byte_size(lead))
        if piece != rest and byte_size(piece) < _WORTH_SENDING:
            return Shown("", _owing(digests, owed))
        return Shown(lead + piece, _owing(digests, owed[len(piece) :]))

    return Draft(render, in_items=True, has_priority=True)


def _whole_lines(text: str, most: int) -> str:
    """Return the start of the text, ending at a line's end if one is near."""
    piece = first_bytes(text, most)
    line_end = piece.rfind("\n") + 1
    return piece[:line_end] if piece != text and line_end > len(piece) * 0.8 else piece


def _owing(digests: Digests, owed: range) -> Digests:
    return digests | {"owed": f"{owed.start} {owed.stop}"} if owed else digests
