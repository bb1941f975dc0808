"""The recent life, as far as a caller may see it."""

from inner_life.server.caller import Caller
from inner_life.storage.life.events import Event
from inner_life.storage.life.window import Window


def visible_window(caller: Caller) -> Window:
    character = caller.character
    window = character.life.window(character.settings.window_hours).hiding(character.memory.withheld().holds)
    if not caller.may("see problems"):
        window = window._replace(problems=[])
    if not caller.may("see reactions"):
        window = window._replace(events=[_without_reaction(event) for event in window.events], intentions=[])
    return window


def _without_reaction(event: Event) -> Event:
    # `raw` decides whether an event is news, so a reaction left in it would send the event again.
    raw = {name: value for name, value in event.raw.items() if "react" not in name.lower()}
    return event._replace(react={}, is_done=False, raw=raw)
