"""The page "Conversations". A conversation's address is the ref of any of its messages."""

from starlette.responses import Response

from inner_life.server.export.page_words import period_name
from inner_life.server.keeping import keeps_conversations
from inner_life.server.language import tr
from inner_life.server.operations import recall, transcripts
from inner_life.server.operations.learnt import learnt_from
from inner_life.server.web.errors import STATUS_BY_KIND
from inner_life.server.web.pages.rendering import clip
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.server.web.pages.slices import asked_number, nearest, slice_by_count, slices_by_length
from inner_life.storage.chats.browsing import FiledMessage, Transcript
from inner_life.storage.chats.source import NAME as CHAT
from inner_life.storage.memory.periods import Period
from inner_life.storage.text import digest

_CONVERSATIONS_A_PAGE = 40
_MOST_HITS = 30
_LONGEST_SEARCH = 200
_LONGEST_MESSAGE = 20_000


def _list(request: PageRequest) -> Response:
    caller = request.caller
    if words := request.query.get("q", "").strip()[:_LONGEST_SEARCH]:
        found = recall.search(caller, words, filters=recall.Filters(source=CHAT), limit=_MOST_HITS).found
        return request.show("messages_found.html", words=words, hits=found.hits)

    months = transcripts.months_with_talk(caller)
    month, listed = request.query.get("month", ""), []
    # Unless a month is asked for, take the latest that still has a conversation.
    for candidate in [month] if month in months else months:
        month, listed = candidate, transcripts.list_transcripts(caller, candidate)
        if listed:
            break
    shown = slice_by_count(listed, asked_number(request.query), _CONVERSATIONS_A_PAGE)
    return request.show(
        "conversations.html",
        months={each: _month_name(each) for each in months},
        month=month,
        shown=shown,
        rows=list(zip(shown.items, transcripts.gists_of(caller, shown.items), strict=True)),
        is_keeping=keeps_conversations(request.character),
    )


def _month_name(month: str) -> str:
    period = Period.parse(month)
    return period_name(period) if period else tr("undated")


def _text_of(filed: FiledMessage) -> str:
    return clip(filed.message.text, _LONGEST_MESSAGE)


def _show_one(request: PageRequest, ref: str) -> Response:
    transcript = transcripts.find_transcript(request.caller, ref)
    if not transcript:
        return request.go("/conversations", done="gone")
    slices = slices_by_length(transcript.said, _text_of)
    holding = next((each.number for each in slices if any(filed.ref == ref for filed in each.items)), 1)
    return request.show(
        "conversation.html",
        ref=ref,
        transcript=transcript,
        gists=transcripts.gists_of(request.caller, [transcript])[0],
        shown=nearest(slices, asked_number(request.query) if "page" in request.query else holding),
        text_of=_text_of,
    )


def _delete(request: PageRequest, ref: str, extent: str) -> Response:
    """Ask first, and delete once the answer is about the messages as they now are."""
    transcript = transcripts.find_transcript(request.caller, ref)
    if not transcript:
        return request.go("/conversations", done="gone")
    going = transcript.said if extent == "all" else [each for each in transcript.said if each.ref == ref]
    version = digest(repr([each.message for each in going]))[:16]
    if request.form.get("version") == version:
        transcripts.delete(request.caller, transcript, going)
        return _go_to_what_is_left(request, transcript, going)

    is_stale = bool(request.form)
    return request.show(
        "delete_messages.html",
        STATUS_BY_KIND["conflict"] if is_stale else 200,
        error=tr("The conversation changed meanwhile, so nothing was deleted. This is how it is now.")
        if is_stale
        else "",
        ref=ref,
        going=going,
        version=version,
        notes=learnt_from(request.caller, {each.ref for each in going if each.message.side != "character"}),
    )


def _go_to_what_is_left(request: PageRequest, transcript: Transcript, gone: list[FiledMessage]) -> Response:
    said = transcript.said
    if len(gone) == len(said):
        return request.go("/conversations", month=transcript.month, done="deleted")
    place = said.index(gone[0])
    neighbour = said[place - 1] if place else said[1]
    return request.go(f"/conversations/{neighbour.ref}", done="deleted")


VIEWS = [
    View("GET", "/conversations", _list),
    View("GET", "/conversations/{ref}", _show_one),
    View("GET", "/conversations/{ref}/delete/{extent}", _delete),
    View("POST", "/conversations/{ref}/delete/{extent}", _delete),
]
