"""The diary and the life as one self-contained web page."""

import calendar
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from inner_life.server.character import Character
from inner_life.server.export import page_words
from inner_life.server.export.page_contents import Contents
from inner_life.server.export.page_prose import prose
from inner_life.server.language import spoken
from inner_life.server.language.dates import weekday
from inner_life.server.naming import name_of
from inner_life.storage.diary.days import Page
from inner_life.storage.diary.format import KINDS
from inner_life.storage.life.events import REACTION_FIELDS
from inner_life.storage.problems import Problem

_STYLES = ("page_base.css", "page.css", "page_calendar.css")
# They share one scope, in this order.
_SCRIPTS = (
    "page_elements.js",
    "page_place.js",
    "page_focus.js",
    "page_dates.js",
    "page_query.js",
    "page_search.js",
    "page_marks.js",
    "page_views.js",
    "page_keys.js",
)


def as_html(
    character: Character,
    pages: Callable[[], Iterable[Page]],
    first: date | None,
    last: date | None,
    report: Callable[[Problem], object],
) -> Iterator[str]:
    """Yield the page in pieces. `pages` is called twice, and `report` is told of each file that can't be read."""
    contents = Contents(character, pages, first or date.min, last or date.max, report)
    script = _assets(*_SCRIPTS)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = prose
    stream = environment.get_template("page.html").stream(
        name=name_of(character, report),
        language=spoken(),
        style=Markup(_assets(*_STYLES)),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        contents=contents,
        nothing=page_words.nothing_between(first, last),
        **template_values(character),
    )
    stream.enable_buffering(500)
    return stream


def template_values(character: Character) -> dict[str, object]:
    """Return the values that the macros of `page_parts.html` use."""
    return {
        "words": page_words,
        "label": page_words.labels(),
        "kinds": KINDS,
        "reaction_fields": REACTION_FIELDS,
        "local": character.clock.local,
        "weekday": weekday,
        "days_of": _days_of,
    }


def _assets(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


def _days_of(year: int, month: int) -> list[date]:
    _, length = calendar.monthrange(year, month)
    return [date(year, month, number) for number in range(1, length + 1)]
