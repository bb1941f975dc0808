"""What the user's message brings to mind, from memory and the past life. Never from the diary."""

from inner_life.server.briefing.part import Digests, Draft, Part, sentence_draft
from inner_life.server.briefing.request import BriefingRequest


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    notice, digests = "", heard
    if heard:
        from inner_life.server.briefing.recollected import what_is_gone

        notice, digests = what_is_gone(request, heard)
    if request.message.strip() and request.character.settings.associate:
        from inner_life.server.briefing.recollecting import draft_recollections  # It loads the search engine.

        if draft := draft_recollections(request, digests, after=notice):
            return draft
    return sentence_draft(notice, digests=digests, speaks_alone=bool(notice)) if digests != heard else None


PARTS = [Part("recollections", _draft, weight=4, needs="see memory", toolset="memory", drafts_last=True)]
