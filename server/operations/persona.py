"""Reading the persona's files."""

from typing import NamedTuple

from inner_life.server.briefing.sections import section_text
from inner_life.server.caller import Caller
from inner_life.server.language import tr
from inner_life.server.operations.operation import operation
from inner_life.server.roles import right_to_see
from inner_life.storage.persona.sections import Section
from inner_life.storage.problems import Problem


class SectionText(NamedTuple):
    text: str
    problems: list[Problem]


@operation(needs="see character")
def read_section(caller: Caller, section: Section) -> SectionText:
    """Return one section whole. Each section needs a right of its own."""
    caller.require(right_to_see(section), tr('The section "{section}"', section=section.key))
    problems: list[Problem] = []
    text = section_text(caller.character, section, problems)
    return SectionText(text, problems if caller.may("see problems") else [])
