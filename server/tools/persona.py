"""Toolset `persona`."""

from inner_life.schemas import persona as models
from inner_life.server.delivery.budget import shrink_to
from inner_life.server.tools.tool import Call, Tool, size_of
from inner_life.storage.errors import Refusal
from inner_life.storage.persona.sections import SECTIONS


def _read(call: Call, given: models.Read) -> models.Passage:
    section = next(section for section in SECTIONS if section.key == given.section)
    if section.private and call.shared:
        raise Refusal(f'The section "{section.key}" is not for a sub-agent or a group chat. Go on without it.')
    persona = call.stores.persona.load(shared=call.shared, sections=[section])
    text = persona.texts.get(section, "")
    if given.offset > len(text):
        raise Refusal(f'offset: "{section.key}" has {len(text):,} characters. Use a smaller offset.')

    def passage(length: int) -> models.Passage:
        end = given.offset + max(length, 1)
        more = end if end < len(text) else None
        return models.Passage(section=section.key, next=more, problems=persona.problems, text=text[given.offset : end])

    return shrink_to(call.budget, passage, size_of)


TOOLS = (
    Tool(
        "persona_read",
        "Read a section of your persona, such as one that was cut. If `next` is given, pass it as `offset` for more.",
        models.Read,
        models.Passage,
        _read,
    ),
)
