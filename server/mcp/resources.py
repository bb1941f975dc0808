"""The resources: each persona section, all of them, and the life's window. Reading one changes nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from inner_life.server.briefing.budget import UNLIMITED
from inner_life.server.caller import Caller
from inner_life.server.language import tr
from inner_life.server.operations.persona import read_section
from inner_life.server.operations.turn import preview, preview_life
from inner_life.server.roles import right_to_see
from inner_life.storage.persona.sections import SECTIONS


class Readable(NamedTuple):
    uri: str
    name: str
    title: str
    text: str
    meta: dict[str, object] | None = None


def readables(caller: Caller) -> Iterator[Readable]:
    """Yield the resources that the caller may see and that have content, in order."""
    sections = SECTIONS if caller.character.has("persona") else ()
    for section in sections:
        if caller.may(right_to_see(section)) and (text := read_section(caller, section).text):
            yield Readable(
                uri=f"persona://{section.key}",
                name=f"openclaw:{section.key}",
                title=section.file,
                text=text,
                meta={"role": section.role, "order": section.order},
            )
    if text := preview(caller, UNLIMITED, route="resource", half="persona").text:
        yield Readable(uri="persona://all", name="openclaw:all", title=tr("The whole persona"), text=text)
    if text := preview_life(caller):
        yield Readable(uri="life://window", name="life:window", title=tr("What has lately happened"), text=text)
