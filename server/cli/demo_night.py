"""The end of `inner-life demo`: an evening's talk, the night's jobs, and the morning after, on a clock that we move."""

import json
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.jobs.agenda import Agenda
from inner_life.server.jobs.models.model import Question, Reply
from inner_life.server.jobs.outbox import note_sent, take_message
from inner_life.server.jobs.prompts import LARGE_CONTEXT, Room
from inner_life.server.jobs.runner import Run
from inner_life.server.language import tr
from inner_life.server.operations.conversations import keep_reply
from inner_life.server.operations.turn import Turn, take_turn
from inner_life.server.settings import HOOK_BUDGET, load_settings
from inner_life.storage.clock import Clock


class Night(NamedTuple):
    message: str
    reply: str
    job_lines: list[str]
    first_message: str
    next_briefing: str


def play_a_night(workspace: Path, environment: Mapping[str, str], day: date) -> Night:
    """Take an example character from the evening of `day` to the next morning."""
    flags = {"workspace": str(workspace), "keep_conversations": "true", "speak_first": "true"}
    settings = load_settings(flags, environment=environment)
    next_day = day + timedelta(days=1)

    def character_at(when: date, hour: int) -> Character:
        moment = datetime.combine(when, time(hour), settings.timezone)
        return Character(settings, Clock(settings.timezone, lambda: moment))

    message = tr("My driving test is tomorrow, and my dog Pickle ate the booking letter.")
    reply = tr("Pickle has views. I'll patch the loft window tomorrow, and we can compare results.")
    evening = Caller(character_at(day, 20), "main")
    take_turn(evening, Turn("evening", HOOK_BUDGET, message))
    keep_reply(evening, "evening", reply)

    morning = character_at(next_day, 8)
    answers = _scripted_answers(message, reply, day)
    lines = [*_run_jobs(character_at(day, 22), answers), *_run_jobs(morning, answers)]
    first_message = take_message(morning) or ""
    note_sent(morning, first_message)
    briefing = take_turn(Caller(character_at(next_day, 11), "main"), Turn("morning", HOOK_BUDGET))
    return Night(message, reply, lines, first_message, briefing)


def _run_jobs(character: Character, answers: Mapping[str, object]) -> list[str]:
    """Do what is due, and return the lines that `inner-life live` would print."""

    def model(question: Question) -> Reply:
        return Reply(json.dumps(answers[question.job]))

    lines: list[str] = []
    agenda = Agenda(character, Room(LARGE_CONTEXT))
    with agenda.held():
        Run(agenda, model, None, lines.append).do_what_is_due()
    return lines


def _scripted_answers(message: str, reply: str, day: date) -> dict[str, object]:
    """Return what a model might answer to each job."""
    notes = [
        {"quote": message, "text": tr("The user has a driving test."), "subject": tr("driving"), "due": "tomorrow"},
        {"quote": message, "text": tr("The user has a dog called Pickle."), "subject": tr("Pickle")},
    ]
    event = {
        "time": "09:30",
        "title": tr("The loft window is patched"),
        "description": tr("Ferro holds the ladder, and says that it would have lasted another winter."),
        "follows": f"plan-{day:%y%m%d}-001",
    }
    return {
        "review": {
            "gist": tr("The user was nervous about a driving test, and Wren promised to compare results."),
            "notes": notes,
            "plans": [{"quote": reply, "text": tr("Patch the loft window tomorrow")}],
        },
        "reconcile": {"us": tr("Pickle is their dog, and eats letters. They are learning to drive.")},
        "narrate": {"events": [event], "worldSummary": tr("Bright, with a cold wind off the water.")},
        "diary": {"entry": {"text": tr("More lanterns. Fewer of them lean.")}},
        "reflect": {"text": tr("Mostly lamps and lanterns.")},
        "reach_out": {"message": tr("Good luck today. Tell the examiner that Pickle has read the letter.")},
    }
