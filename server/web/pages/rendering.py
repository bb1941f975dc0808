"""The templates and the style sheet, which build on those of the exported page."""

from datetime import date, datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse, Response

from inner_life.server import export
from inner_life.server.export.page_prose import prose
from inner_life.server.export.page_words import full_date, month_name
from inner_life.server.language import spoken, tr, tr_count
from inner_life.server.language.dates import weekday
from inner_life.storage.memory.yearly import Yearly
from inner_life.storage.text import encodable, one_line

_OURS = Path(__file__).with_name("templates")
_EXPORTS = Path(export.__file__).parent
_STYLES = (_EXPORTS / "page_base.css", _EXPORTS / "page_calendar.css", _OURS / "frame.css", _OURS / "contents.css")
ASSETS = {"/style.css": ("text/css", _STYLES), "/icon.svg": ("image/svg+xml", (_OURS / "icon.svg",))}
"""Files that hold nothing of any character, by their addresses."""


def render(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(encodable(_environment().get_template(template).render(values)), status)


def asset(address: str) -> Response:
    """Return one of `ASSETS`."""
    media_type, paths = ASSETS[address]
    content = b"\n".join(path.read_bytes() for path in paths)
    return Response(content, media_type=media_type, headers={"Cache-Control": "max-age=600"})


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rstrip() + "…"


def _date_in_words(day: date | datetime | None) -> str:
    return full_date(day) if day else tr("undated")


def _yearly_in_words(day: Yearly) -> str:
    if day.is_lunar:
        return tr("lunar {month:02}-{day:02}", month=day.month, day=day.day)
    return tr("{day} {month}", day=day.day, month=month_name(day.month))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([_OURS, _EXPORTS]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        prose=prose, clip=clip, one_line=one_line, date=_date_in_words, weekday=weekday, yearly=_yearly_in_words
    )
    environment.globals.update(tr=tr, tr_count=tr_count, spoken=spoken)
    return environment
