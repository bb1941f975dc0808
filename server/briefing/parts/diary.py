"""Whether today has a page. The diary's text is never delivered unasked."""

from inner_life.server.briefing.part import Digests, Draft, Part, sentence_draft, with_problems
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.is_news:
        return None
    has_page = request.character.diary.has_page(request.clock.today())
    if has_page is None:
        return with_problems(None, [tr("Your diary can't be opened just now. Its owner can run `inner-life doctor`.")])
    if has_page:
        return sentence_draft(tr("You have written in your diary today."), speaks_alone=False)
    return sentence_draft(tr("Today's diary page is still blank."), speaks_alone=False)


PARTS = [Part("diary", _draft, needs="see diary", toolset="diary")]
