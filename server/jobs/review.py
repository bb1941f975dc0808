"""The job `review`: takes a gist, notes and the character's own plans from a conversation that has gone quiet."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby, islice

from inner_life.schemas import jobs as answers
from inner_life.server.character import Character
from inner_life.server.jobs.answers import BadAnswer, require_real_text
from inner_life.server.jobs.dropping import texts_to_drop
from inner_life.server.jobs.job import Job, JobContext, Task
from inner_life.server.jobs.material import (
    day_in_words,
    latest_gists,
    most_related_first,
    note_line,
    said_line,
    us_section,
)
from inner_life.server.jobs.pieces import Passage, passages_of
from inner_life.server.jobs.plans import store_plans
from inner_life.server.jobs.prompts import PromptSection, count_tokens, lay_out, room_for_material
from inner_life.server.jobs.quotes import message_quoted
from inner_life.server.jobs.talks import Said, Talk, character_name, talks_in_file, talks_of
from inner_life.server.language import labelled, listed, phrase, tr, tr_count, with_aside
from inner_life.server.language.dates import weekday
from inner_life.server.operations.notes import NoteRequest, remember
from inner_life.server.operations.withholding import withhold_texts
from inner_life.storage.jobs.done import DoneList, key_for
from inner_life.storage.memory.given_dates import read_due, read_yearly
from inner_life.storage.memory.marks import cues_that_fit
from inner_life.storage.problems import Refusal
from inner_life.storage.relationship.gists import Gist, Gists
from inner_life.storage.text import one_line, tidy

_QUIET = timedelta(minutes=30)
# The rest of the room is for what is known already.
_SHARE_FOR_THE_TALK = 0.7
# However large the context, a model that is given more than this overlooks things.
_MOST_TOKENS_A_PIECE = 12_000
_MOST_KNOWN_NOTES = 80
_MESSAGES_BEFORE = 4
_GISTS_BEFORE = 3

_INSTRUCTIONS = phrase("""\
Take notes for {name} on a conversation. "User" is a real person. "Character" is {name}, whose life is imagined.
- gist: one or two sentences, in the user's language, on what the two talked about, what either promised, and how \
it ended. Call a role-play a role-play. cues: a few words to find it by.
- notes: each fact of the user's own life that a close friend would remember next month: people and pets, work, \
home, health, tastes, dates, news, how they like to be called and treated, nicknames and code words between the \
two. Most conversations have few or none. Skip small talk, passing moods, what is known already, and what is only \
pretended in a role-play, joke or story.
- Leave what they asked to forget out of the gist and the notes. In drop, quote a few words from each message or \
known note that tells it. If a known note does, add a note under its subject that says only that they asked to \
drop what they said on that date.
- A note is one fact that stands alone, in the user's own language and spelling. Say whom it is about: a name or \
"the user", never "she". Give dates, never "tomorrow". Its quote is a few words copied exactly from one message of \
the user's.
- Its subject is the person or pet that it is about, by name, or else a word such as work, home, health, tastes or \
us. Reuse a known subject. A change goes under the same subject as what it changes.
- Its cues are about 8 words for situations in which it matters, as the user would say them, and not words of the \
note, such as "baking" and "menu" for an allergy. due is YYYY-MM-DD, for something coming up. yearly is MM-DD or \
"lunar MM-DD", for a birthday or an anniversary.
- plans: what {name} firmly means to do in {name}'s own life and not in a role-play, with its date, and with \
nothing about the user. Its quote is copied from a message of the character's.""")


def _due(context: JobContext) -> Iterator[Task]:
    character = context.character
    reviewed = DoneList(character.persona, "review").read()
    latest_end = character.clock.instant() - _QUIET
    for talk in talks_of(character, imported=context.includes_imported, skip_versions=reviewed):
        if not any(said.is_user for said in talk.messages) or (talk.ended and talk.ended > latest_end):
            continue
        waiting = [passage for passage in passages_of(talk.messages) if passage.key not in reviewed]
        for piece in _pieces(context, talk, waiting) if waiting else ():
            time = piece[0].said.time
            topic = f"{time:%Y-%m-%d %H:%M}" if time else ""
            yield Task("review", topic, tuple(passage.key for passage in piece), (talk.file,), version=_version(piece))


def _version(piece: list[Passage]) -> str:
    return key_for(*(passage.text for passage in piece))


def _pieces(context: JobContext, talk: Talk, passages: list[Passage]) -> Iterator[list[Passage]]:
    room = room_for_material(_instructions(context.character, talk), [], _example(), context.room)
    most = min(room * _SHARE_FOR_THE_TALK, _MOST_TOKENS_A_PIECE)
    piece: list[Passage] = []
    used = 0
    for passage in passages:
        cost = count_tokens(said_line(passage.said, passage.text)) + 1
        if piece and _heading(passage.said) != _heading(piece[-1].said):
            cost += count_tokens(_heading(passage.said)) + 1
        if piece and used + cost > most:
            yield piece
            piece, used = [], 0
        piece.append(passage)
        used += cost
    yield piece


def _instructions(character: Character, talk: Talk) -> str:
    speaker = next((said.speaker for said in talk.messages if said.is_user), "")
    instructions = tr(_INSTRUCTIONS, name=character_name(character))
    if speaker in ("", "User", tr("User")):
        return instructions
    return instructions + "\n" + tr("The user is called {name}.", name=one_line(speaker, 40))


def _prompt(context: JobContext, task: Task) -> str:
    character = context.character
    talk, piece = _find_piece(character, task)
    lines = _as_lines(piece)
    before = talk.messages[: talk.messages.index(piece[0].said)][-_MESSAGES_BEFORE:]
    notes = character.memory.current_notes()
    words = " ".join(passage.text for passage in piece)
    known = most_related_first(notes.newest_first(), words)[:_MOST_KNOWN_NOTES]
    sections = [
        us_section(character),
        PromptSection("last_talks", _gists_before(character, piece[0].said), weight=2, is_reversed=True),
        PromptSection("known_subjects", [listed(notes.subjects())], weight=2),
        PromptSection("known_notes", [note_line(filed) for filed in known], weight=3),
        PromptSection(
            "already_noted", [said_line(said, one_line(said.text, 200)) for said in before[::-1]], is_reversed=True
        ),
        PromptSection("week_ahead", [_week_ahead(piece[-1].said)], weight=4),
        PromptSection("conversation", lines, is_whole=True),
    ]
    return lay_out(_instructions(character, talk), sections, _example(), context.room)


def _gists_before(character: Character, said: Said) -> list[str]:
    """Return the gists of the last few talks, newest first. They tell who is meant by "I drove to see her"."""
    earlier = (gist for gist in latest_gists(character) if gist.day and said.day and gist.day <= said.day)
    return [labelled(gist.day, gist.text) for gist in islice(earlier, _GISTS_BEFORE)]


def _find_piece(character: Character, task: Task) -> tuple[Talk, list[Passage]]:
    keys = set(task.keys)
    for talk in talks_in_file(character, task.background[0]):
        piece = [passage for passage in passages_of(talk.messages) if passage.key in keys]
        if keys == {passage.key for passage in piece} and _version(piece) == task.version:
            return talk, piece
    raise Refusal(tr("The conversation changed meanwhile, and will be reviewed as it now is."), kind="conflict")


def _as_lines(piece: list[Passage]) -> list[str]:
    """Return a line for each message, under a line for each day."""
    lines = []
    for heading, of_the_day in groupby(piece, key=lambda passage: _heading(passage.said)):
        lines.append(heading)
        for said, passages in groupby(of_the_day, key=lambda passage: passage.said):
            lines.append(said_line(said, "".join(passage.text for passage in passages)))
    return lines


def _week_ahead(said: Said) -> str:
    """Return the dates of the seven days after a message, so that a model needn't work out "on Friday"."""
    if not said.day:
        return ""
    days = (said.day + timedelta(days=ahead) for ahead in range(1, 8))
    return listed(f"{weekday(day)} {day:%m-%d}" for day in days)


def _heading(said: Said) -> str:
    if not said.time:
        return tr("undated")
    heading = day_in_words(said.time.date())
    if said.waking_day != said.time.date():
        return with_aside(heading, tr('in the small hours, so "tomorrow" is this same date'))
    return heading


def _example() -> object:
    note: dict[str, object] = {
        "quote": tr("<the user's words>"),
        "text": tr("<the fact>"),
        "subject": tr("<a name or a word>"),
        "cues": [],
        "due": None,
        "yearly": None,
    }
    plan = {"quote": tr("<the character's words>"), "text": tr("<the plan>")}
    return {"gist": tr("<the gist>"), "cues": [], "notes": [note], "plans": [plan], "drop": []}


def _apply(context: JobContext, task: Task, answer: answers.ReviewAnswer) -> str:
    character = context.character
    require_real_text("gist", answer.gist)
    talk, piece = _find_piece(character, task)
    # The same words may stand twice, so the piece's own messages are tried first.
    messages = [*(passage.said for passage in piece), *talk.messages]
    notes = _notes_with_evidence(character, answer.notes, [said for said in messages if said.is_user])

    stored = [remember(context.caller, note).kept for note in notes]
    new_notes = len([kept for kept in stored if not kept.is_duplicate])
    plans = store_plans(context.caller, answer.plans, messages)
    last = piece[-1].said
    gist = Gist(answer.gist, last.day, last.ref, tuple(answer.cues))
    Gists(character.persona).add(gist, character.clock.today())
    _mark_as_reviewed(character, task)
    # Last, since the piece can't be found again once a message of it is withheld.
    if unwanted := texts_to_drop(character, answer.drop, talk.messages):
        withhold_texts(context.caller, unwanted)

    counts = [tr_count("{count} note", "{count} notes", new_notes), tr_count("{count} plan", "{count} plans", plans)]
    if dropped := len(answer.notes) - len(notes):
        counts.append(tr("{count} dropped for lack of evidence", count=dropped))
    return listed(counts)


def _notes_with_evidence(
    character: Character, notes: list[answers.NoteAnswer], by_user: list[Said]
) -> list[NoteRequest]:
    """Return the notes whose quote the user really said, each dated by its message and linked to it."""
    proven = []
    for note in notes:
        if said := message_quoted(note.quote, by_user):
            due, yearly = _checked_dates(character, note, said)
            request = NoteRequest(tidy(note.text), due=due, yearly=yearly, cues=cues_that_fit(note.cues))
            proven.append(request._replace(subject=note.subject, noted=said.day, source=said.ref))
    return proven


def _checked_dates(character: Character, note: answers.NoteAnswer, said: Said) -> tuple[str, str]:
    """Return the note's due date and yearly day, or raise BadAnswer, so that no note fails once others are stored."""
    clock = character.clock
    try:
        due = read_due(note.due, said.waking_day or clock.today(), clock) if note.due else None
        yearly = read_yearly(note.yearly) if note.yearly else None
    except Refusal:
        raise BadAnswer(tr('due must be YYYY-MM-DD, and yearly MM-DD or "lunar MM-DD". Otherwise give null.')) from None
    return f"{due.day} {due.time}".strip() if due else "", str(yearly or "")


def _mark_as_reviewed(character: Character, task: Task) -> None:
    """Record the piece. Once its file holds nothing more to review, record that too, so that it isn't read again."""
    done = DoneList(character.persona, "review")
    done.add(task.keys)
    reviewed = done.read()
    talks = talks_in_file(character, task.background[0])
    if all(passage.key in reviewed for talk in talks for passage in passages_of(talk.messages)):
        done.add({talk.version for talk in talks})


REVIEW = Job("review", "memory", "main", answers.ReviewAnswer, _due, _prompt, _apply, can_resume=True)
