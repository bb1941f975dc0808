"""Due and yearly notes, around their day."""

from datetime import timedelta

from inner_life.server.briefing.budget import latest_that_fit
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, with_problems
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import labelled, tr, tr_count
from inner_life.server.language.dates import age, weekday
from inner_life.storage.problems import Problem
from inner_life.storage.text import byte_size, one_line

_AHEAD, _BEHIND = timedelta(days=7), timedelta(days=3)
# A conversation that is taken up again also hears of what came due while it lay still.
_LONGEST_ABSENCE = timedelta(days=30)


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    character, today = request.character, request.clock.today()
    if (request.is_news and not request.is_new_day) or not (character.has("persona") or character.has("memory")):
        return None
    first, last = today - _BEHIND, today + _AHEAD
    if request.is_news and request.last_day:
        first = min(first, max(request.last_day + timedelta(days=1), today - _LONGEST_ABSENCE))
    problems: list[Problem] = []
    items = {}
    for note in character.memory.dated_notes(problems):
        due, yearly = note.marks.due, note.marks.yearly
        for day in (*([due] if due and first <= due <= last else []), *(yearly.between(first, last) if yearly else [])):
            when = tr("{age}, {weekday} {day}", age=age(day, today), weekday=weekday(day), day=day)
            subjects = [each.text for each in note.subjects() if not (each.is_top_heading and note.marks.noted)]
            about = f"[{one_line(subjects[-1], 60)}] " if subjects else ""
            items[day, note.key, about] = "- " + labelled(when, about + one_line(note.text, 200))
    if not items:
        return with_problems(None, problems)
    heading = f"# {tr('Coming up')}\n\n{tr('From your notes. Bring one up when it fits, or ask how it went.')}\n"
    nearest_last = sorted(items, key=lambda item: abs(item[0] - today), reverse=True)

    def more(count: int) -> str:
        return (
            "\n" + tr_count("({count} more is in your notes.)", "({count} more are in your notes.)", count)
            if count
            else ""
        )

    def render(room: int) -> Shown:
        chosen = nearest_last
        if byte_size(heading + "".join(f"\n{line}" for line in items.values())) > room:
            room -= byte_size(heading + more(len(items)))
            chosen = latest_that_fit(nearest_last, room, lambda item: byte_size(items[item]) + 1)
        text = heading + "".join(f"\n{items[item]}" for item in sorted(chosen)) + more(len(items) - len(chosen))
        return Shown(text, {}, given=[key for _, key, _ in chosen])

    return Draft(render, in_items=True, problems=tuple(problems))


PARTS = [Part("coming up", _draft, weight=3, needs="see memory")]
