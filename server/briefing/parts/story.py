"""The story so far: the reflections on each year and on the latest months, and whether one is due."""

from inner_life.server.briefing.budget import Claim, share_out
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft, short_digest, with_problems
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import labelled, tr
from inner_life.storage.memory.memory import Reflection
from inner_life.storage.problems import Problem
from inner_life.storage.text import byte_size, first_bytes, one_line

_MOST_BYTES = 6000
_YEARS, _MONTHS = 30, 3
_SHORTEST_WORTH_SHOWING = 60


def _story(request: BriefingRequest, heard: Digests) -> Draft | None:
    memory, problems = request.character.memory, list[Problem]()
    periods = memory.reflected()
    years, months = [each for each in periods if not each.month], [each for each in periods if each.month]
    found = memory.reflections(years[-_YEARS:] + months[-_MONTHS:], problems) if periods else []
    digests = {period: short_digest(text) for period, text in found}
    if not (new := {period: one_line(text) for period, text in found if heard.get(period) != digests[period]}):
        return with_problems(None, problems)
    heading = "# {}\n\n{}\n".format(
        tr("Your story so far"), tr("As you wrote it then. Later notes and events come first.")
    )
    cut_notice = "\n\n" + tr("[… shortened: recall has the rest …]")

    def render(room: int) -> Shown:
        room = min(room, _MOST_BYTES) - byte_size(heading)
        lines = {period: "\n- " + labelled(period, text) for period, text in new.items()}
        if byte_size(whole := "".join(lines.values())) <= room:
            return Shown(heading + whole, digests, given=_keys(found))
        room -= byte_size(cut_notice)
        kept = list(lines)[len(lines) - min(max(room, 0) // _SHORTEST_WORTH_SHOWING, len(lines)) :]
        shares = share_out(room, {period: Claim(byte_size(lines[period])) for period in kept})
        text = "".join(_within(lines[period], shares[period]) for period in kept)
        return Shown(heading + text + cut_notice, digests, is_cut=True)

    return Draft(render, problems=tuple(problems))


def _keys(reflections: list[Reflection]) -> list[str]:
    from inner_life.storage.memory.notes import read_notes  # A quiet turn reads no note.

    return [note.key for reflection in reflections for note in read_notes(reflection.text)]


def _within(line: str, most: int) -> str:
    return line if byte_size(line) <= most else first_bytes(line, most - byte_size("…")) + "…"


def _due(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.is_news and not request.is_new_day:
        return None
    from inner_life.server.briefing.reflections import due_period

    period = due_period(request.character, skip_summed_up_years=True)
    if not period or heard == {"period": str(period)}:
        return None
    text = tr(
        "A reflection on {period} is due. In a quiet moment, call reflect_brief and then reflect_write.", period=period
    )
    return sentence_draft(text, digests={"period": str(period)})


PARTS = [
    Part("story", _story, weight=2, needs="see memory", toolset="memory", half="persona"),
    Part("reflection due", _due, needs="see memory", toolset="memory"),
]
