"""The job `reach_out`: the character writes to its owner first. The message goes to the outbox, which sends it."""

from collections.abc import Iterator
from itertools import islice

from inner_life.schemas import jobs as answers
from inner_life.server.character import Character
from inner_life.server.jobs.answers import BadAnswer, require_real_text
from inner_life.server.jobs.causes import causes_to_speak
from inner_life.server.jobs.job import Job, JobContext, Task
from inner_life.server.jobs.material import (
    day_in_words,
    event_line,
    latest_gists,
    persona_section,
    said_line,
    us_section,
)
from inner_life.server.jobs.outbox import has_waiting_message, is_today, may_speak
from inner_life.server.jobs.prompts import PromptSection, lay_out
from inner_life.server.jobs.talks import character_name, last_said, last_talk_time
from inner_life.server.language import labelled, phrase, tr
from inner_life.server.language.dates import time_since
from inner_life.storage.jobs.done import DoneList
from inner_life.storage.jobs.outbox import Outbox
from inner_life.storage.text import byte_size, one_line, tidy
from inner_life.storage.word_files import lines_of

# The lowest limits among the usual notification services.
_MOST_CHARACTERS = 1000
_MOST_BYTES = 2000
_LAST_MESSAGES = 8
_LAST_GISTS = 3
_NOT_SAID_TO_THE_USER = ("{", "```", "the user", "用户", "用戶")
_WRAPPING = " \n\u200b\ufeff`*_-.。…\"'“”()（）[]【】<>"

_INSTRUCTIONS = phrase("""\
You are {name}. It is {day}, {time}. {last_talk}
You may send the user one short text message, because of what stands in <cause>. Write it as a friend would: one \
to three sentences of plain text, in your own voice and in the language that you two speak. Invent nothing about \
them, and mind the hour: what is due today may not have happened yet. Others may see it on their phone, so give \
away no secret. Never plead, never remark on their silence, and never make them feel guilty for being away. If you \
have talked it over already, if it would jar with what they are going through, or if it isn't worth disturbing \
them, give null.""")


def _due(context: JobContext) -> Iterator[Task]:
    character = context.character
    if not character.settings.speak_first:
        return
    state = Outbox(character.persona).read()
    if is_today(state.asked, character) or has_waiting_message(character, state) or not may_speak(character, state):
        return
    used = DoneList(character.persona, "reach_out").read()
    cause = next((cause for cause in causes_to_speak(character) if cause.key not in used), None)
    if cause:
        yield Task("reach_out", "", (cause.key,))


def _prompt(context: JobContext, task: Task) -> str:
    character = context.character
    now = character.clock.now()
    last_talk = last_talk_time(character)
    instructions = tr(
        _INSTRUCTIONS,
        name=character_name(character),
        day=day_in_words(now.date()),
        time=f"{now:%H:%M}",
        last_talk=tr("You last talked {when}.", when=time_since(last_talk, character.clock)) if last_talk else "",
    )
    events = reversed(character.life.window(12).events) if character.has("life") else []
    sections = [
        persona_section(character),
        us_section(character),
        PromptSection("your_day", [event_line(event, character) for event in events], is_reversed=True),
        PromptSection("recent_talks", _last_gists(character), is_reversed=True),
        PromptSection("last_messages", _last_messages(character), weight=2, is_reversed=True),
        PromptSection(
            "cause", [cause.text for cause in causes_to_speak(character) if cause.key in task.keys], weight=8
        ),
    ]
    return lay_out(instructions, sections, {"message": tr("<the message>")}, context.room)


def _last_gists(character: Character) -> list[str]:
    return [labelled(gist.day, gist.text) for gist in islice(latest_gists(character), _LAST_GISTS)]


def _last_messages(character: Character) -> list[str]:
    """Return them newest first, each with its time."""
    messages = reversed(last_said(character, _LAST_MESSAGES))
    return [f"{said.time:%m-%d %H:%M} {said_line(said, one_line(said.text, 300))}" for said in messages if said.time]


def _apply(context: JobContext, task: Task, answer: answers.ReachOutAnswer) -> str:
    character = context.character
    message = tidy(answer.message or "")
    if _means_silence(message):
        message = ""
    require_real_text("message", message)
    if message.lower().startswith(_NOT_SAID_TO_THE_USER):
        raise BadAnswer(tr("message must be plain text, said to the user."))
    if len(message) > _MOST_CHARACTERS or byte_size(message) > _MOST_BYTES:
        raise BadAnswer(tr("message is too long. Write at most three short sentences."))

    with Outbox(character.persona).editing() as state:
        DoneList(character.persona, "reach_out").add(task.keys)
        state.waiting = message
        state.asked = character.clock.instant().timestamp()
    return tr("a message is ready") if message else tr("chose to stay silent")


def _means_silence(message: str) -> bool:
    words = message.strip(_WRAPPING).lower()
    return not words or words in lines_of("silences.txt", beside=__file__)


REACH_OUT = Job("reach_out", None, "main", answers.ReachOutAnswer, _due, _prompt, _apply)
