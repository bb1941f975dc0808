"""The page "Life and diary": a month's calendar beside one of its days, and the story."""

from datetime import date

from starlette.responses import Response

from inner_life.server.export.page import template_values
from inner_life.server.export.page_contents import Contents, Day
from inner_life.server.language import tr
from inner_life.server.language.problems import first_sentences
from inner_life.server.operations import story
from inner_life.server.operations.diary import read_day
from inner_life.server.web.pages.request import PageRequest, View
from inner_life.server.web.pages.slices import asked_number, nearest, slice_by_count, slices_by_length
from inner_life.storage.clock import date_in_name
from inner_life.storage.diary.days import Page
from inner_life.storage.diary.format import Entry
from inner_life.storage.life.events import Event
from inner_life.storage.memory.periods import Period
from inner_life.storage.problems import Problem, Refusal

_CHAPTERS_A_PAGE = 12
_MOST_MILESTONES = 30


def _show_day(request: PageRequest, when: str = "") -> Response:
    """`when` is a day, a month or a year. Of the last two, the latest day is shown."""
    today = request.character.clock.today()
    months = story.months_lived(request.caller)
    month, asked_day = _month_and_day(when, months, today)
    problems: list[Problem | str] = []
    pages = _diary_of(request, month, problems)
    # Even a mood is the diary's text, so the calendar is given none.
    wordless = [page._replace(entries=[Entry("", entry.kind, "", (), "") for entry in page.entries]) for page in pages]
    contents = Contents(request.character, lambda: wordless, month.first, min(month.last, today), problems.append)
    days = {day.date: day for chapter in contents.chapters() for day in chapter.days}
    chosen = asked_day or max(days, default=min(month.last, today))
    day = days.get(chosen, Day(chosen))

    is_diary_open = request.query.get("diary") == "open"
    entries = [entry for page in pages if page.day == chosen for entry in page.entries] if is_diary_open else []
    items: list[Event | Entry] = [*day.events, *entries]
    shown = nearest(slices_by_length(items, _text_of), asked_number(request.query))
    return request.show(
        "life.html",
        **template_values(request.character),
        contents=contents,
        months=months,
        month=month,
        day=day,
        earlier=_before(chosen, days, months),
        later=_after(chosen, days, months),
        shown=shown,
        events=[each for each in shown.items if isinstance(each, Event)],
        entries=[each for each in shown.items if isinstance(each, Entry)],
        is_diary_open=is_diary_open,
        problems=first_sentences(problems),
    )


def _month_and_day(when: str, months: list[Period], today: date) -> tuple[Period, date | None]:
    if not when:
        return months[-1] if months else Period(today.year, today.month), None
    period = Period.parse(when)
    day = None if period else date_in_name(when)
    if day and Period.parse(str(day.year)) and day <= today:
        return Period(day.year, day.month), day
    within = [month for month in months if period and period.first <= month.first <= period.last]
    if not within:
        raise Refusal(tr("There is no such page."), kind="not_found")
    return within[-1], None


def _diary_of(request: PageRequest, month: Period, problems: list[Problem | str]) -> list[Page]:
    last = min(month.last, request.character.clock.today())
    pages = []
    for number in range(1, last.day + 1):
        try:
            if page := read_day(request.caller, month.first.replace(day=number)):
                pages.append(page)
        except Refusal as refusal:
            problems.append(refusal.reason)
    return pages


def _text_of(item: Event | Entry) -> str:
    if isinstance(item, Entry):
        return item.text
    return "\n".join((item.title, item.description, item.impact, *item.react.values()))


def _before(day: date, days: dict[date, Day], months: list[Period]) -> date | Period | None:
    """Return the previous day of this month, or else the previous month."""
    earlier_month = max((month for month in months if month.last < day), default=None)
    return max((each for each in days if each < day), default=earlier_month)


def _after(day: date, days: dict[date, Day], months: list[Period]) -> date | None:
    """Return the next day of this month, or else the first of the next month."""
    later_month = min((month.first for month in months if month.first > day), default=None)
    return min((each for each in days if each > day), default=later_month)


def _show_story(request: PageRequest) -> Response:
    caller = request.caller
    shown = slice_by_count(story.story_periods(caller)[::-1], asked_number(request.query), _CHAPTERS_A_PAGE)
    return request.show(
        "story.html",
        **template_values(request.character),
        shown=shown,
        chapters=story.read_reflections(caller, shown.items),
        milestones=story.milestones(caller, _MOST_MILESTONES)[::-1],
    )


VIEWS = [
    View("GET", "/life", _show_day),
    View("GET", "/life/story", _show_story),
    View("GET", "/life/{when}", _show_day),
]
