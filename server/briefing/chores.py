"""Whether a briefing should ask the model for a chore, or `inner-life live` sees to it."""

from typing import Literal

from inner_life.server.character import Character


def is_left_to_the_model(job: Literal["narrate", "reflect"], character: Character) -> bool:
    from inner_life.storage.state.runs import runs_take_care_of  # Few turns have a chore.

    settings = character.settings
    return not runs_take_care_of(job, settings.state_folder, settings.workspace, character.clock)
