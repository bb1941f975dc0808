"""Which month or year is waiting for a reflection."""

from inner_life.server.character import Character
from inner_life.storage.memory.current import CurrentNotes
from inner_life.storage.memory.periods import Period


def due_period(character: Character, notes: CurrentNotes, *, skip_summed_up_years: bool = False) -> Period | None:
    """Return the latest finished period that has notes or events, and no reflection that can be shown.

    A year waits for its December. `skip_summed_up_years` passes over the months of a year that has its reflection.
    """
    today = character.clock.today()
    story = character.memory.story([])
    noted = _with_their_years({(day.year, day.month) for day in notes.days()})
    lived = _with_their_years(character.life.written_months()) if character.has_past() else set()

    for period in sorted(noted | lived, key=lambda period: (period.last, period.month), reverse=True):
        if period.last >= today:
            continue
        if (skip_summed_up_years and story.text_of(Period(period.year))) or story.text_of(period):
            continue
        if any(notes.between(period.first, period.last)):
            return period
        if character.has_past() and character.life.has_events(period.first, period.last):
            return period
    return None


def _with_their_years(months: set[tuple[int, int]]) -> set[Period]:
    return {period for year, month in months for period in (Period(year, month), Period(year))}
