"""What the user's message brings to mind, from memory and the past life. Never from the diary."""

from inner_life.server.briefing.part import Digests, Draft, Part, sentence_draft
from inner_life.server.briefing.recollected import record_successors, what_is_gone
from inner_life.server.briefing.request import BriefingRequest


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    notice, digests = what_is_gone(request, heard) if heard else ("", heard)
    digests = record_successors(request, digests, request.successors)
    if request.message.strip() and request.character.settings.associate:
        draft = _recollections(request, digests, notice)
        if draft:
            return draft
    if digests == heard:
        return None
    return sentence_draft(notice, digests=digests, speaks_alone=bool(notice))


def _recollections(request: BriefingRequest, heard: Digests, notice: str) -> Draft | None:
    # The hook is a new process on every turn, so each stage is loaded only if the turn gets that far.
    from inner_life.storage.search.markup import visible_text
    from inner_life.storage.search.remarks import read_remark
    from inner_life.storage.search.times import Today

    remark = read_remark(visible_text(request.message), Today.on(request.clock))
    if not (remark.has_a_subject or remark.asks_about_a_time):
        return None
    from inner_life.server.briefing.recollecting import draft_recollections

    return draft_recollections(request, remark, heard, after=notice)


PARTS = [Part("recollections", _draft, weight=4, needs="see memory", toolset="memory", drafts_last=True)]
