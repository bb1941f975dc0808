"""The page "Today", and the character's picture."""

from datetime import timedelta

from starlette.responses import FileResponse, Response

from inner_life.server.export.page import template_values
from inner_life.server.language import tr
from inner_life.server.operations.knowledge import coming_up, last_learnt
from inner_life.server.operations.story import read_us, recent_life
from inner_life.server.operations.transcripts import last_said
from inner_life.server.web.pages.portrait import PICTURE_TYPES, picture_file
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.storage.problems import Refusal

_AHEAD = timedelta(days=30)
_MOST_EVENTS = 20
_MOST_COMING_UP = 12
_MOST_INTENTIONS = 5
_SKY_FROM_HOUR = {21: "night", 17: "dusk", 9: "daylight", 5: "dawn", 0: "night"}


def _show(request: PageRequest) -> Response:
    caller, clock = request.caller, request.character.clock
    now = clock.now()
    window = recent_life(caller)
    of_today = [event for event in window.events if clock.local(event.time).date() == now.date()]
    return request.show(
        "today.html",
        now=now,
        sky=next(sky for hour, sky in _SKY_FROM_HOUR.items() if now.hour >= hour),
        summary=window.summary if window.summary_day == now.date() else "",
        has_begun=bool(of_today),
        events=(of_today or window.events)[-_MOST_EVENTS:],
        intentions=window.intentions[-_MOST_INTENTIONS:],
        coming_up=coming_up(caller, now.date(), now.date() + _AHEAD)[:_MOST_COMING_UP],
        last_said=last_said(caller, 2),
        us=read_us(caller),
        learnt=last_learnt(caller),
        label=template_values(request.character)["label"],
    )


def _picture(request: PageRequest) -> Response:
    path = picture_file(request.character)
    if not path:
        raise Refusal(tr("There is no such page."), kind="not_found")
    headers = {"Cache-Control": "private, max-age=86400"}
    return FileResponse(path, media_type=PICTURE_TYPES[path.suffix.lower()], headers=headers)


VIEWS = [View("GET", "/", _show), View("GET", "/picture", _picture)]
