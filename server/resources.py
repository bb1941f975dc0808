"""The resources: each persona section, all of them, and the life's window. Reading one changes nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.delivery.briefing import UNLIMITED
from inner_life.server.delivery.courier import Courier


class Readable(NamedTuple):
    uri: str
    name: str
    title: str
    text: str
    meta: dict[str, object] | None = None


def readables(character: Character, *, shared: bool) -> Iterator[Readable]:
    """Those that have content, in order."""
    courier = Courier(character, shared=shared, part="persona")
    for section, text in courier.persona.texts.items():
        meta: dict[str, object] = {"role": section.role, "order": section.order}
        yield Readable(f"persona://{section.key}", f"openclaw:{section.key}", section.file, text, meta)
    if text := courier.preview(UNLIMITED):
        yield Readable("persona://all", "openclaw:all", "The whole persona", text)
    if text := Courier(character, shared=shared, part="life").window_alone():
        yield Readable("life://window", "life:window", "What has lately happened", text)
