"""The job `reconcile`: retires the notes that newer ones have made untrue, and rewrites `us`."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from inner_life.schemas import jobs as answers
from inner_life.server.character import Character
from inner_life.server.jobs import comparing
from inner_life.server.jobs.answers import BadAnswer, require_real_text
from inner_life.server.jobs.job import Job, JobContext, Task
from inner_life.server.jobs.material import day_in_words, latest_gists, lines_of
from inner_life.server.jobs.prompts import PromptSection, count_tokens, lay_out, room_for_material
from inner_life.server.jobs.talks import character_name
from inner_life.server.language import labelled, listed, phrase, tr, tr_count
from inner_life.server.operations.notes import set_aside
from inner_life.storage.jobs.done import DoneList, key_for
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.problems import Refusal
from inner_life.storage.relationship.us import MOST_CHARACTERS, Us
from inner_life.storage.text import one_line, tidy

OPEN_THREAD = phrase("Open thread")
"""What begins each line of `us` that can be a cause to speak first."""
# A note that no review took counts as new for this long, so that the first run doesn't go through years of them.
_NEW_FOR = timedelta(days=14)
# The rest of the room is for the last `us` and the gists.
_SHARE_FOR_NOTES = 0.5
_SHARE_OF_ANSWER_FOR_US = 0.6
_MOST_GISTS = 10
_SHORTEST_ALLOWANCE = 200
# A text that shrinks to less than this share of the last one is a refusal or an accident.
_LEAST_SHARE_KEPT = 0.25

_OUTDATED = phrase("""\
You keep what {name} remembers of the user. Today is {today}. Each note has a ref, the day it was learnt, and its \
text.
- outdated: the refs of notes that a later note has made untrue, even in part, such as "works at a bank" once they \
were laid off, something coming up whose outcome is now known, a small errand whose day has passed, or what they \
asked to drop. Of two notes that say the same, give the poorer one. A note that is merely old, or that tells of \
something that did happen, stays. If in doubt, it stays.""")
_US = phrase("""\
- us: rewrite <us>, the relationship as it stands, in at most {most} characters. {name} reads it before every \
conversation, and must understand "she's sick again" from it. Write as {name}, in the user's language, in short \
lines: what the user likes to be called; each person and pet who matters, with their name, who they are and what \
is going on with them; the user's work, home and health; nicknames, jokes and promises; how things are between \
you. Begin each thing to ask about later with "{open_thread}:", on a line of its own. Keep the lines that still \
hold word for word, keep what is still true of an outdated note, drop what is settled or untrue, and give dates, \
never "tomorrow". Use only the material, and nothing that they asked to drop. The lines in <owners_lines> stay by \
themselves: don't repeat them.""")


def _due(context: JobContext) -> Iterator[Task]:
    """Yield the next call. A subject that is too large for one is gone through in several, against the same batch."""
    character = context.character
    done = DoneList(character.persona, "reconcile").read()
    current = character.memory.current_notes()
    notes = list(current.newest_first())
    new_notes = [filed for filed in notes if _is_new(character, filed) and _key(filed) not in done]
    if not new_notes:
        return

    instructions = _instructions(context, MOST_CHARACTERS)
    tokens = int(room_for_material(instructions, [], _example(), context.room) * _SHARE_FOR_NOTES)
    batch = comparing.next_batch(new_notes, tokens * 2 // 3)
    tokens -= comparing.tokens_of(batch)
    refs = tuple(filed.ref for filed in batch)

    subjects = {filed.subject for filed in batch if filed.subject}
    of_subjects = {filed.ref for subject in subjects for filed in current.about(subject)}
    unseen = [filed for filed in notes if filed.ref not in refs and key_for(refs, filed.ref) not in done]
    required = [filed for filed in unseen if filed.ref in of_subjects]
    optional = comparing.loosely_related(batch, (filed for filed in unseen if filed.ref not in of_subjects))
    older = comparing.first_that_fit([*required, *optional], tokens) or required[:1]
    older_refs = tuple(filed.ref for filed in older)
    version = _version(Us(character.persona).parts().written)
    yield Task("reconcile", "", refs, older_refs, is_partial=len(older) < len(required), version=version)


def _version(us: str) -> str:
    return key_for(one_line(us))


def _is_new(character: Character, filed: FiledNote) -> bool:
    return bool(filed.note.marks.source) or character.clock.today() - comparing.day_of(filed) <= _NEW_FOR


def _key(filed: FiledNote) -> str:
    return key_for(filed.identity)


def _instructions(context: JobContext, allowance: int | None) -> str:
    """Return the instructions. With no `allowance` of characters, they don't ask for `us`."""
    name = character_name(context.character)
    outdated = tr(_OUTDATED, name=name, today=day_in_words(context.character.clock.today()))
    if allowance is None:
        return outdated
    return outdated + "\n" + tr(_US, name=name, most=allowance, open_thread=tr(OPEN_THREAD))


def _prompt(context: JobContext, task: Task) -> str:
    character = context.character
    new, older = _notes_of(character, task)
    by_subject = sorted(older, key=lambda filed: (filed.subject, comparing.day_of(filed)))
    sections = [
        PromptSection("notes", [comparing.line_with_ref(filed) for filed in by_subject], is_whole=True),
        PromptSection("new_notes", [comparing.line_with_ref(filed) for filed in new], is_whole=True),
    ]
    if task.is_partial:
        return lay_out(_instructions(context, None), sections, {"outdated": [], "us": None}, context.room)

    us = Us(character.persona).parts()
    gists = islice(latest_gists(character), _MOST_GISTS)
    sections += [
        PromptSection("recent_talks", [labelled(gist.day, gist.text) for gist in gists], is_reversed=True),
        PromptSection("owners_lines", lines_of(us.typed)),
        PromptSection("us", lines_of(us.written), weight=8),
    ]
    return lay_out(_instructions(context, _allowance(context, new)), sections, _example(), context.room)


def _notes_of(character: Character, task: Task) -> tuple[list[FiledNote], list[FiledNote]]:
    """Return the task's new notes and its older ones, of those that are still current."""
    by_ref = {filed.ref: filed for filed in character.memory.current_notes().newest_first()}
    new = [by_ref[ref] for ref in task.keys if ref in by_ref]
    older = [by_ref[ref] for ref in task.background if ref in by_ref]
    return new, older


def _most_characters(character: Character) -> int:
    """Return how long a job's part of `us` may be, beside the owner's lines."""
    typed = Us(character.persona).parts().typed
    return max(MOST_CHARACTERS - len(typed) - len("\n\n\n"), _SHORTEST_ALLOWANCE)


def _allowance(context: JobContext, notes: list[FiledNote]) -> int:
    """Return how many characters to ask for: what the model has room to write in the language of the notes."""
    sample = " ".join([Us(context.character.persona).text(), *(filed.note.text for filed in notes)]) or " "
    characters_a_token = len(sample) / count_tokens(sample)
    has_room_for = context.room.answer_tokens * _SHARE_OF_ANSWER_FOR_US * characters_a_token
    # Models can't count characters, so we ask for fewer than we take.
    return int(min(has_room_for, _most_characters(context.character) * 0.9)) // 10 * 10


def _example() -> object:
    return {"outdated": [], "us": tr("<the lines>")}


def _apply(context: JobContext, task: Task, answer: answers.ReconcileAnswer) -> str:
    character = context.character
    new, older = _notes_of(character, task)
    us = "" if task.is_partial else tidy(answer.us or "")
    named = {ref.strip("[]") for ref in answer.outdated}
    _require_unchanged(character, task, us, accounted_for=named | {filed.ref for filed in [*new, *older]})
    if us:
        _check_us(context, us, new)

    new_that_stay = [filed for filed in new if filed.ref not in named]
    all_that_stay = [filed for filed in [*new, *older] if filed.ref not in named]
    retired = [filed for filed in older if filed.ref in named and comparing.may_retire(filed, new_that_stay)]
    retired += [filed for filed in new if filed.ref in named and comparing.may_retire(filed, all_that_stay)]
    for filed in retired:
        set_aside(context.caller, filed.ref, comparing.successor_of(filed, new_that_stay))
    if us:
        Us(character.persona).replace(us, character.clock.today())

    done = DoneList(character.persona, "reconcile")
    if task.is_partial:
        done.add(key_for(task.keys, ref) for ref in task.background)
    else:
        done.add(map(_key, new))
    counted = tr_count("{count} note set aside", "{count} notes set aside", len(retired))
    return listed([counted, tr("between-us.md rewritten")]) if us else counted


def _require_unchanged(character: Character, task: Task, new_us: str, accounted_for: set[str]) -> None:
    """Refuse if something was forgotten while the model wrote, since its `us` would bring that back.

    What this same answer changed before a crash is accounted for.
    """
    has_its_notes = accounted_for.issuperset([*task.keys, *task.background])
    has_its_us = _version(Us(character.persona).parts().written) in (task.version, _version(new_us))
    if not (has_its_notes and has_its_us):
        raise Refusal(tr("The notes changed meanwhile, and will be compared as they now are."), kind="conflict")


def _check_us(context: JobContext, text: str, notes: list[FiledNote]) -> None:
    require_real_text("us", text)
    most = _most_characters(context.character)
    if len(text) > most:
        raise BadAnswer(tr("us has {count} characters. It must have at most {most}.", count=len(text), most=most))
    last_length = min(len(Us(context.character.persona).parts().written), _allowance(context, notes))
    if last_length > _SHORTEST_ALLOWANCE and len(text) < last_length * _LEAST_SHARE_KEPT:
        raise BadAnswer(tr("us has lost most of its last version. Keep what still holds."))


RECONCILE = Job("reconcile", "memory", "main", answers.ReconcileAnswer, _due, _prompt, _apply, can_resume=True)
