"""The time, and how long it has been."""

from datetime import timedelta

from inner_life.server.briefing.part import Digests, Draft, Part, sentence_draft
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import run_on, tr
from inner_life.server.language.dates import time_since, weekday

_PAUSE = timedelta(minutes=30)


def _draft(request: BriefingRequest, heard: Digests) -> Draft:
    clock, last_turn = request.clock, request.last_turn
    now = clock.now()
    offset = now.isoformat(timespec="minutes").removeprefix(f"{now:%Y-%m-%dT%H:%M}")
    text = tr("It is {weekday} {now:%Y-%m-%d, %H:%M} (UTC{offset}).", weekday=weekday(now), now=now, offset=offset)

    # Guests are different people, so one guest's visit means nothing to the next.
    if request.last_visit and not request.is_news and request.caller.role != "guest":
        text = run_on(text, tr("Your last conversation was {when}.", when=time_since(request.last_visit, clock)))

    has_paused = bool(last_turn and clock.instant() - last_turn >= _PAUSE)
    time_is_news = request.route == "hook" and request.is_news and (has_paused or request.is_new_day)
    if last_turn and (time_is_news or (has_paused and not request.is_news)):
        text = run_on(text, tr("The last message in this conversation was {when}.", when=time_since(last_turn, clock)))
    return sentence_draft(text, speaks_alone=time_is_news)


PARTS = [Part("clock", _draft, needs="see character")]
