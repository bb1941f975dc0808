"""The persona's sections, a part each."""

from functools import partial

from inner_life.server.briefing.long_text import long_text_draft
from inner_life.server.briefing.notes import draft_notes
from inner_life.server.briefing.part import (
    Digests,
    Draft,
    Part,
    sentence_draft,
    short_digest,
    text_draft,
    with_problems,
)
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.briefing.sections import how_to_read, joined, section_heading, sheets
from inner_life.server.language import tr
from inner_life.server.roles import right_to_see
from inner_life.storage.persona.sections import SECTIONS, Section
from inner_life.storage.problems import Problem

_WEIGHTS = {"soul": 4, "memory": 2}


def _draft_file(section: Section, request: BriefingRequest, heard: Digests) -> Draft:
    problems: list[Problem] = []
    text = request.character.persona.read(section, problems)
    lead = section_heading(section, changed=request.is_news) + "\n\n"
    if heard and not text:
        return with_problems(sentence_draft(lead + tr("(Now empty.)")), problems)
    how = request.note_of_a_cut(partial(how_to_read, section))
    # Only a hook has a next turn. A half is asked for afresh each time, for a system prompt.
    if text and request.route == "hook" and not request.half:
        continued = tr("{heading}, continued", heading=section_heading(section, changed=False)) + "\n\n"
        draft = long_text_draft(text, heard, lead=lead, continued_lead=continued, how_to_read=how)
    else:
        draft = text_draft(text, heard, lead=lead, how_to_read=how)
    return with_problems(draft, problems)


def _draft_memory(section: Section, request: BriefingRequest, heard: Digests) -> Draft:
    problems: list[Problem] = []
    files = sheets(request.character, section, problems)
    draft = None
    if files and heard.get("text") != short_digest(joined(files)):
        draft = draft_notes(section, files, request, heard)
    elif heard and not files and not problems:  # A file that can't be read just now hasn't been forgotten.
        emptied = tr("(Now empty: what it held was forgotten. Don't bring it up.)")
        draft = sentence_draft(section_heading(section, changed=request.is_news) + "\n\n" + emptied)
    return with_problems(draft, problems)


PARTS = [
    Part(
        section.key,
        partial(_draft_memory if section.private else _draft_file, section),
        needs=right_to_see(section),
        weight=_WEIGHTS.get(section.key, 1),
        toolset="persona",
        half="persona",
    )
    for section in SECTIONS
]
