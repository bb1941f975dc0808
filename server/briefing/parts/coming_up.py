"""Due and yearly notes, around their day."""

from datetime import date, timedelta
from typing import NamedTuple

from inner_life.server.briefing.budget import latest_that_fit
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, with_problems
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import labelled, tr, tr_count, with_aside
from inner_life.server.language.dates import age, weekday
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.text import byte_size, encodable, one_line

_AHEAD = timedelta(days=7)
_BEHIND = timedelta(days=3)
_LONGEST_ABSENCE = timedelta(days=350)  # Any longer, and a birthday could come twice.


class _Reminder(NamedTuple):
    day: date
    key: str
    line: str


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    character, today = request.character, request.clock.today()
    if (request.is_news and not request.is_new_day) or not (character.has("persona") or character.has("memory")):
        return None
    notes = request.notes
    problems = notes.unreadable_marks()
    reminders = {_reminder(day, filed, today) for day, filed in notes.due_between(_first_day(request), today + _AHEAD)}
    if not reminders:
        return with_problems(None, problems)
    heading = f"# {tr('Coming up')}\n\n{tr('From your notes. Bring one up when it fits, or ask how it went.')}\n"
    nearest_last = sorted(reminders, key=lambda reminder: (abs(reminder.day - today), reminder), reverse=True)

    def render(room: int) -> Shown:
        chosen = nearest_last
        if byte_size(heading + "".join(reminder.line for reminder in chosen)) > room:
            room -= byte_size(heading + _notice_of_more(len(reminders)))
            chosen = latest_that_fit(nearest_last, room, lambda reminder: byte_size(reminder.line))
        lines = "".join(reminder.line for reminder in sorted(chosen))
        text = heading + lines + _notice_of_more(len(reminders) - len(chosen))
        return Shown(text, {}, given=[reminder.key for reminder in chosen])

    return Draft(render, in_items=True, problems=tuple(problems))


def _first_day(request: BriefingRequest) -> date:
    """Return the first day to tell of: a few days back, or the day after the last talk if that is longer ago."""
    today = request.clock.today()
    if request.is_news:
        last_talk = request.last_day
    else:
        moments = (moment for moment in (request.last_visit, request.last_turn) if moment)
        last_talk = max((request.clock.local(moment).date() for moment in moments), default=None)
    if not last_talk:
        return today - _BEHIND
    return min(today - _BEHIND, max(last_talk + timedelta(days=1), today - _LONGEST_ABSENCE))


def _reminder(day: date, filed: FiledNote, today: date) -> _Reminder:
    when = tr("{age}, {weekday} {day}", age=age(day, today), weekday=weekday(day), day=day)
    text = one_line(filed.note.text, 200)
    innermost = filed.subject.rpartition(" · ")[2]
    if innermost and any(innermost in context.text for context in filed.note.subjects()):
        text = f"[{one_line(innermost, 60)}] {text}"
    elif innermost:  # Only its file's name says whose it is.
        text = with_aside(text, encodable(filed.file))
    return _Reminder(day, filed.note.key, "\n- " + labelled(when, text))


def _notice_of_more(count: int) -> str:
    if not count:
        return ""
    return "\n" + tr_count("({count} more is in your notes.)", "({count} more are in your notes.)", count)


PARTS = [Part("coming up", _draft, weight=3, needs="see memory")]
