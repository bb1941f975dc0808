"""The tools of the toolset `memory` that keep notes."""

from inner_life.schemas import memory as models
from inner_life.server.briefing.budget import cut_middle
from inner_life.server.caller import Caller
from inner_life.server.language import listed, phrase, run_on, tr, tr_count
from inner_life.server.mcp.tools.tool import Tool, budget_of
from inner_life.server.operations.forget import ForgottenText, forget
from inner_life.server.operations.notes import NoteRequest, RememberedNote, correct, remember
from inner_life.server.operations.similar import MOST_SIMILAR
from inner_life.storage.search.documents import Hit
from inner_life.storage.text import one_line

_LONGEST_SIMILAR = 300
_MOST_TO_FORGET = 5


def _remember(caller: Caller, given: models.Remember) -> models.Remembered:
    note = NoteRequest(
        text=given.text,
        lasting=given.where == "memory" if "where" in given.model_fields_set else None,
        pin=given.pin,
        due=given.due,
        yearly=given.yearly,
        cues=given.cues,
    )
    remembered = correct(caller, given.replaces, note) if given.replaces else remember(caller, note)
    kept, similar, twins = remembered
    twins_first = [*twins, *(each for each in similar if each not in twins)]
    return models.Remembered(
        file=kept.file,
        ref=str(kept.ref),
        duplicate=kept.is_duplicate,
        due=str(kept.note.marks.due or ""),
        similar=[_similar_model(each) for each in twins_first[:MOST_SIMILAR]],
        hint=_hint_after_remembering(remembered, note),
    )


def _similar_model(found: Hit) -> models.Similar:
    return models.Similar(
        ref=str(found.ref),
        text=one_line(found.text, _LONGEST_SIMILAR),
        under=one_line(found.speaker or found.labels, 60),
    )


def _hint_after_remembering(remembered: RememberedNote, request: NoteRequest) -> str:
    kept = remembered.kept
    hints = []
    if kept.replaced:
        hints.append(tr("Done: the old note is now outdated."))
        old, new = kept.replaced.marks, kept.note.marks
        if old.due and new.due == old.due and not request.due:
            hints.append(tr('It is still due {day}. If it no longer is, replace it with due="none".', day=old.due))
        if old.yearly and new.yearly == old.yearly and not request.yearly:
            hints.append(
                tr('It is still yearly {day}. If it no longer is, replace it with yearly="none".', day=old.yearly)
            )
    if kept.was_unpinned:
        hints.append(tr("It was pinned, and now it isn't."))
    if kept.note.marks.unreadable:
        hints.append(
            tr(
                '"{mark}" in the text sets no reminder. For one, replace the note and give due or yearly.',
                mark=one_line(kept.note.marks.unreadable, 60),
            )
        )
    if remembered.twins:
        hints.append(
            tr("The old words still stand in the first similar note. Send this again with its ref as replaces.")
        )
    if remembered.similar and not kept.replaced:
        hints.append(
            tr("If this makes a similar note untrue, send the same text again with that note's ref as replaces.")
        )
    return run_on(*hints)


def _forget(caller: Caller, given: models.Forget) -> models.Forgotten:
    forgotten = forget(caller, given.ref)
    return models.Forgotten(
        text=cut_middle(forgotten.text, budget_of(caller) // 2, lambda _: tr("it is gone")),
        similar=[
            _similar_model(hit) for hit in (*forgotten.notes[:_MOST_TO_FORGET], *forgotten.messages[:_MOST_TO_FORGET])
        ],
        hint=_hint_after_forgetting(forgotten),
    )


def _hint_after_forgetting(forgotten: ForgottenText) -> str:
    hints = []
    if forgotten.repeats:
        hints.append(
            tr_count(
                "{count} other note said the same, and is gone too.",
                "{count} other notes said the same, and are gone too.",
                forgotten.repeats,
            )
        )
    if forgotten.notes or forgotten.messages:
        hints.append(tr("If a similar note or message says the same, forget it too."))
    if forgotten.items_left:
        hints.append(tr("The items that stood under it are still there. If they are part of it, forget them too."))
    if forgotten.reflections:
        hints.append(
            tr(
                "Your reflection on {periods} seems to hold it, and is withheld until you write it again without that.",
                periods=listed(map(str, forgotten.reflections)),
            )
        )
    if forgotten.events:
        hints.append(
            tr(
                "These events may hold it too ({refs}), and you can't erase them. Tell the user so.",
                refs=listed(str(event.ref) for event in forgotten.events),
            )
        )
    if forgotten.diary_entries:
        days = listed(dict.fromkeys(entry.ref.unit for entry in forgotten.diary_entries))
        hints.append(tr("Your diary may hold it too ({days}), and you can't erase that. Tell the user so.", days=days))
    if len(forgotten.messages) > _MOST_TO_FORGET:
        hints.append(
            tr(
                "{count} messages seem to hold it. They are still stored, but will no longer come to mind.",
                count=len(forgotten.messages),
            )
        )
    hints.append(
        tr('Don\'t bring it up again. To erase words from every file, the user can run `inner-life forget "WORDS"`.')
    )
    return run_on(*hints)


TOOLS = (
    Tool(
        name="persona_remember",
        description=phrase(
            "Note a fact, promise or date that you should know in later conversations. The user may read it. "
            "When something has changed, pass the old note's ref (from recall or `similar`) as `replaces`."
        ),
        arguments=models.Remember,
        result=models.Remembered,
        handle=_remember,
        read_only=False,
        idempotent=False,
        needs="write memory",
    ),
    Tool(
        name="persona_forget",
        description=phrase(
            "Erase a note or a message for good, when the user asks you to forget it. Find its ref with recall."
        ),
        arguments=models.Forget,
        result=models.Forgotten,
        handle=_forget,
        read_only=False,
        idempotent=False,
        destructive=True,
        needs="write memory",
    ),
)
