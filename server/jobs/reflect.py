"""The job `reflect`: the character sums up a finished month or year."""

from collections.abc import Iterator

from inner_life.schemas import jobs as answers
from inner_life.server.briefing.reflections import due_period
from inner_life.server.jobs.answers import require_real_text
from inner_life.server.jobs.job import Job, JobContext, Task
from inner_life.server.jobs.material import persona_section
from inner_life.server.jobs.prompts import PromptSection, lay_out
from inner_life.server.jobs.talks import character_name
from inner_life.server.language import labelled, phrase, tr
from inner_life.server.operations.reflection import Keepsake, look_back, reflect
from inner_life.storage.jobs.done import DoneList, key_for
from inner_life.storage.life.events import Event
from inner_life.storage.memory.files import REFLECTIONS_FOLDER
from inner_life.storage.memory.reflections import Reflection
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.text import one_line

_LONGEST_ITEM = 300

_INSTRUCTIONS = phrase("""\
You are {name}. Look back on {period}, in four to eight sentences of your own voice and language. Say what \
changed, who mattered and what is still open, both in your life and in the user's, with names and without a list. \
Keep the two lives apart. Begin with what matters most, since later you may be shown only the start. It is read \
years from now, so write in the past tense, and leave out details that may change, such as an address. The user \
may read it, so leave out what they asked to drop.""")


def _due(context: JobContext) -> Iterator[Task]:
    character = context.character
    period = due_period(character, character.memory.current_notes(), skip_summed_up_years=True)
    # A reflection that holds a forgotten matter stays due. It is tried once a day.
    if period and key_for(period, character.clock.today()) not in DoneList(character.persona, "reflect").read():
        yield Task("reflect", str(period))


def _prompt(context: JobContext, task: Task) -> str:
    retrospect = look_back(context.caller, task.topic)
    keepsakes = retrospect.keepsakes if retrospect else []
    months = [each for each in keepsakes if isinstance(each.item, Reflection)]
    events = [each for each in keepsakes if isinstance(each.item, Event)]
    notes = [each for each in keepsakes if not isinstance(each.item, Reflection | Event)]
    sections = [
        persona_section(context.character, weight=1),
        PromptSection("your_reflections", [_line(each) for each in months], weight=6, is_sorted=True),
        PromptSection("your_life", [_line(each) for each in events], weight=3, is_sorted=True),
        PromptSection("notes_and_talks", [_line(each) for each in notes], weight=3, is_sorted=True),
    ]
    instructions = tr(_INSTRUCTIONS, name=character_name(context.character), period=task.topic)
    return lay_out(instructions, sections, {"text": tr("<the reflection>")}, context.room)


def _line(keepsake: Keepsake) -> str:
    item = keepsake.item
    if isinstance(item, Event):
        text = " / ".join(filter(None, (item.title, item.description, item.impact, item.react.get("thought"))))
    else:
        text = item.text
    return labelled(keepsake.when, one_line(text, _LONGEST_ITEM))


def _apply(context: JobContext, task: Task, answer: answers.ReflectAnswer) -> str:
    require_real_text("text", answer.text)
    # It retells the conversations, and nobody was there to see it written.
    PrivateFiles(context.character.persona).keep_from_git(f"{REFLECTIONS_FOLDER}/{task.topic}.md")
    stored = reflect(context.caller, task.topic, answer.text)
    DoneList(context.character.persona, "reflect").add([key_for(task.topic, context.character.clock.today())])
    return stored.file


REFLECT = Job("reflect", "memory", "main", answers.ReflectAnswer, _due, _prompt, _apply)
