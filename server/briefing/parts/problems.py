"""What the other parts couldn't read."""

from inner_life.server.briefing.part import Digests, Draft, Part, Shown, short_digest
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr
from inner_life.server.language.problems import more_problems, sentences
from inner_life.storage.text import byte_size, one_line

_MOST_SHOWN = 3
_MOST_TRACKED = 200


def _draft(request: BriefingRequest, heard: Digests) -> Draft | None:
    everything = sentences(request.problems)
    tracked, untracked = everything[:_MOST_TRACKED], everything[_MOST_TRACKED:]
    was_asked = request.route == "life_context"
    new = [problem for problem in tracked if was_asked or short_digest(problem) not in heard]
    if not new:
        return None

    def listing(count: int) -> str:
        lines = [tr("Note: {problem}", problem=one_line(problem, 320)) for problem in new[:count]]
        if left_out := len(new[count:]) + len(untracked):
            lines.append(more_problems(left_out))
        return "\n".join(lines)

    def render(room: int) -> Shown:
        count = _MOST_SHOWN
        while count and byte_size(listing(count)) > room:
            count -= 1
        return Shown(listing(count), {short_digest(problem): "" for problem in tracked}, value=everything)

    return Draft(render, in_items=True)


PARTS = [Part("problems", _draft, needs="see problems", weight=4, half=None, drafts_last=True)]
