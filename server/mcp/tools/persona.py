"""Toolset `persona`."""

from inner_life.schemas import persona as models
from inner_life.server.briefing.budget import shrink_to
from inner_life.server.caller import Caller
from inner_life.server.language import phrase, tr
from inner_life.server.language.problems import sentences
from inner_life.server.mcp.tools.tool import Tool, budget_of, size_of
from inner_life.server.operations.persona import read_section
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.problems import Refusal


def _read(caller: Caller, given: models.ReadSection) -> models.ShownSection:
    section = next(section for section in SECTIONS if section.key == given.section)
    text, problems = read_section(caller, section)
    if given.offset > len(text):
        raise Refusal(
            tr(
                'offset: "{section}" has {count:,} characters. Use a smaller offset.',
                section=section.key,
                count=len(text),
            )
        )

    def passage(length: int) -> models.ShownSection:
        end = given.offset + max(length, 1)
        more = end if end < len(text) else None
        return models.ShownSection(
            section=section.key, next=more, problems=sentences(problems), text=text[given.offset : end]
        )

    return shrink_to(budget_of(caller), passage, size_of)


TOOLS = (
    Tool(
        name="persona_read",
        description=phrase(
            "Read a section of your persona, such as one that was cut. "
            "If `next` is given, pass it as `offset` for more."
        ),
        arguments=models.ReadSection,
        result=models.ShownSection,
        handle=_read,
        needs="see character",
    ),
)
