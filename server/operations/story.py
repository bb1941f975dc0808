"""Reading the character's life and its story, as far as they have happened."""

from collections.abc import Sequence

from inner_life.server.briefing.window import visible_window
from inner_life.server.caller import Caller
from inner_life.server.operations.operation import operation
from inner_life.storage.life.events import Event
from inner_life.storage.life.window import Window, empty_window
from inner_life.storage.memory.periods import Period
from inner_life.storage.relationship.us import Us


@operation(needs="see events")
def recent_life(caller: Caller) -> Window:
    return visible_window(caller) if caller.character.has_past() else empty_window()


@operation(needs="see reactions")
def milestones(caller: Caller, most: int) -> list[Event]:
    """Return life-changing events of any age, and recent important ones. Oldest first."""
    character = caller.character
    return character.life.milestones(recent_life(caller), most) if character.has_past() else []


@operation(needs="see diary")
def months_lived(caller: Caller) -> list[Period]:
    """Return the months up to this one that have events or diary, oldest first."""
    character = caller.character
    today = character.clock.today()
    months = {(day.year, day.month) for day in character.diary.day_files()}
    if character.has_past():
        months |= character.life.written_months()
    return [Period(*month) for month in sorted(months) if month <= (today.year, today.month)]


@operation(needs="see memory")
def story_periods(caller: Caller) -> list[Period]:
    """Return the years that were reflected on, and the months that no such year covers. Oldest first."""
    periods = caller.character.memory.reflected()
    years = {period.year for period in periods if not period.month}
    return [period for period in periods if not period.month or period.year not in years]


@operation(needs="see memory")
def read_reflections(caller: Caller, periods: Sequence[Period]) -> dict[Period, str]:
    """Return the reflections on those periods. One that holds something forgotten is left out."""
    reflections = caller.character.memory.story([])
    return {period: text for period in periods if (text := reflections.text_of(period))}


@operation(needs="see memory")
def read_us(caller: Caller) -> str:
    """Return how things stand between the character and the user."""
    return Us(caller.character.persona).text()
