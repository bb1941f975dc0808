"""Tells the character that it is speaking with a guest."""

from inner_life.server.briefing.part import Digests, Draft, Part, sentence_draft
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import run_on, tr


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.caller.role != "guest" or request.is_news:
        return None
    settings = request.character.settings
    if settings.audience == "guest" and settings.guest_in_repositories:
        reason = tr(
            "This conversation began in a git repository that doesn't hold you. "
            "`inner-life connect HOST --everywhere` would let you remember here."
        )
    else:
        reason = tr("This conversation isn't one of your owner's own.")
    return sentence_draft(run_on(reason, tr("You are here as a guest, without your memory and your diary.")))


PARTS = [Part("guest", _draft, needs="see character")]
