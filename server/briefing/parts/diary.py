"""Whether today has a page. The diary's text is never delivered unasked."""

from inner_life.server.briefing.part import Digests, Draft, Part, sentence_draft, with_problems
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.default_diary import notice_for_model
from inner_life.server.language import tr


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.is_news:
        return None
    diary = request.character.diary
    has_page = diary.has_page(request.clock.today())
    if has_page is None:
        return with_problems(None, [tr("Your diary can't be opened just now. Its owner can run `inner-life doctor`.")])
    sentence = tr("You have written in your diary today.") if has_page else tr("Today's diary page is still blank.")
    notice = notice_for_model(request.character.settings, has_found_nothing=not diary.looks_written())
    return with_problems(sentence_draft(sentence, speaks_alone=False), [notice] if notice else [])


PARTS = [Part("diary", _draft, needs="see diary", toolset="diary")]
