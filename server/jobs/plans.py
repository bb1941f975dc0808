"""Stores what the character said that it would do in its own life."""

from datetime import timedelta

from inner_life.schemas import jobs as answers
from inner_life.server.caller import Caller
from inner_life.server.importing.names import names_in_user_file
from inner_life.server.jobs.quotes import message_quoted
from inner_life.server.jobs.talks import Said
from inner_life.server.language import tr
from inner_life.server.operations.life import add_plan
from inner_life.storage.memory.subjects import names

_LAPSE_AFTER = timedelta(days=30)


def store_plans(caller: Caller, plans: list[answers.PlanAnswer], messages: list[Said]) -> int:
    """Store the plans that the character really spoke of, and return their number.

    One that names the user is left out, since the narrator and guests can read it.
    """
    character = caller.character
    by_character = [said for said in messages if not said.is_user]
    speakers = (said.speaker for said in messages if said.is_user and said.speaker)
    words_for_the_user = {"user", tr("User"), *speakers, *names_in_user_file(character)}
    stored = 0
    for plan in plans if character.has_past() else ():
        if any(names(plan.text, word) for word in words_for_the_user):
            continue
        said = message_quoted(plan.quote, by_character)
        if said and said.time and character.clock.instant() - said.time < _LAPSE_AFTER:
            add_plan(caller, plan.text, said.time)
            stored += 1
    return stored
