"""The conversation's id, for a model that has to ask for its news."""

from inner_life.server.briefing.part import Digests, Draft, Part, sentence_draft
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.route == "wake_up":
        return sentence_draft(
            tr('For news later on, call life_context with conversation "{id}".', id=request.conversation)
        )
    if request.route == "life_context":
        return sentence_draft(tr('Next time, pass conversation "{id}".', id=request.conversation))
    return None


PARTS = [Part("conversation", _draft, needs="see events", toolset="life")]
