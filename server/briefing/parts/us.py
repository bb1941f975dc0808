"""The relationship as it stands, from `memory/between-us.md`."""

from inner_life.server.briefing.part import Digests, Draft, Part, text_draft
from inner_life.server.briefing.quoting import as_text
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import tr
from inner_life.storage.relationship.us import Us


def _us(request: BriefingRequest, heard: Digests) -> Draft | None:
    text = Us(request.character.persona).text()
    if not text:
        return None
    heading = tr("Between you and the user")
    caution = tr("How things stood after your last talks. What the user says now comes first.")
    return text_draft(
        as_text(text),
        heard,
        lead=f"# {heading}\n\n{caution}\n\n",
        how_to_read=lambda _: tr("the whole is in memory/between-us.md"),
    )


PARTS = [Part("us", _us, needs="see memory", weight=6, toolset="memory", half="persona")]
