"""The story so far: the reflections on each year and on the latest months, and whether one is due."""

from inner_life.server.briefing.budget import Claim, share_out
from inner_life.server.briefing.chores import is_left_to_the_model
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft, short_digest, with_problems
from inner_life.server.briefing.reflections import due_period
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import labelled, tr
from inner_life.storage.memory.notes import parse_notes
from inner_life.storage.problems import Problem
from inner_life.storage.text import byte_size, first_bytes, one_line

_MOST_BYTES = 6000
_MOST_YEARS = 30
_MOST_MONTHS = 3
_SHORTEST_WORTH_SHOWING = 60


def _story(request: BriefingRequest, heard: Digests) -> Draft | None:
    problems: list[Problem] = []
    story = request.character.memory.story(problems)
    years = [period for period in story.periods() if not period.month]
    months = [period for period in story.periods() if period.month]
    reflections = story.of(years[-_MOST_YEARS:] + months[-_MOST_MONTHS:])
    digests = {period: short_digest(text) for period, text in reflections}
    lines = [
        "\n- " + labelled(period, one_line(text))
        for period, text in reflections
        if heard.get(period) != digests[period]
    ]
    if not lines:
        return with_problems(None, problems)
    heading = "# {}\n\n{}\n".format(
        tr("Your story so far"), tr("As you wrote it then. Later notes and events come first.")
    )
    cut_notice = "\n\n" + (tr("[… shortened: recall has the rest …]") if request.has_tools else tr("[… shortened …]"))

    def render(room: int) -> Shown:
        room = min(room, _MOST_BYTES) - byte_size(heading)
        whole = "".join(lines)
        if byte_size(whole) > room:
            return Shown(heading + _shortened(lines, room - byte_size(cut_notice)) + cut_notice, digests, is_cut=True)
        given = [note.key for reflection in reflections for note in parse_notes(reflection.text)]
        return Shown(heading + whole, digests, given=given)

    return Draft(render, problems=tuple(problems))


def _shortened(lines: list[str], room: int) -> str:
    """Return the start of each line. Where the room is too small for that, the earliest are left out."""
    count = min(max(room, 0) // _SHORTEST_WORTH_SHOWING, len(lines))
    kept = lines[len(lines) - count :]
    shares = share_out(room, {line: Claim(byte_size(line)) for line in kept})
    return "".join(_within(line, shares[line]) for line in kept)


def _within(line: str, most: int) -> str:
    return line if byte_size(line) <= most else first_bytes(line, most - byte_size("…")) + "…"


def _reflection_due(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.is_news and not request.is_new_day:
        return None
    if not is_left_to_the_model("reflect", request.character):
        return None
    period = due_period(request.character, request.notes, skip_summed_up_years=True)
    digests = {"period": str(period)}
    if not period or heard == digests:
        return None
    text = tr(
        "A reflection on {period} is due. In a quiet moment, call reflect_brief and then reflect_write.", period=period
    )
    return sentence_draft(text, digests=digests)


PARTS = [
    Part("story", _story, weight=2, needs="see memory", toolset="memory", half="persona"),
    Part("reflection due", _reflection_due, needs="see memory", toolset="memory"),
]
