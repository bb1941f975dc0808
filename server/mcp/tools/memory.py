"""The tools of the toolset `memory` that keep notes."""

from datetime import date

from inner_life.schemas import memory as models
from inner_life.server.briefing.budget import cut_middle
from inner_life.server.caller import Caller
from inner_life.server.language import listed, phrase, run_on, tr
from inner_life.server.mcp.tools.tool import Tool, budget_of
from inner_life.server.operations.notes import NoteRequest, correct, forget, remember
from inner_life.server.operations.similar import MOST_SIMILAR, SimilarText
from inner_life.storage.memory.keeper import Kept
from inner_life.storage.text import one_line

_LONGEST_SIMILAR = 300


def _remember(caller: Caller, given: models.Remember) -> models.Remembered:
    note = NoteRequest(
        text=given.text,
        lasting=given.where == "memory" if "where" in given.model_fields_set else None,
        pin=given.pin,
        due=given.due,
        yearly=given.yearly,
        cues=given.cues,
    )
    kept, similar, twins = correct(caller, given.replaces, note) if given.replaces else remember(caller, note)
    twins_first = [*twins, *(each for each in similar if each not in twins)]
    return models.Remembered(
        file=kept.file,
        ref=str(kept.ref),
        duplicate=kept.is_duplicate,
        similar=[_similar_model(each) for each in twins_first[:MOST_SIMILAR]],
        hint=_hint(kept, caller.character.clock.today(), has_similar=bool(similar), has_twins=bool(twins)),
    )


def _similar_model(found: SimilarText) -> models.Similar:
    return models.Similar(
        ref=str(found.ref), text=one_line(found.text, _LONGEST_SIMILAR), under=one_line(found.labels, 60)
    )


def _hint(kept: Kept, today: date, *, has_similar: bool, has_twins: bool) -> str:
    hints = [tr("Done: the old note is now outdated.")] if kept.replaced else []
    if kept.replaced and (yearly := kept.replaced.marks.yearly) and not kept.note.marks.yearly:
        hints.append(
            tr(
                "The old note was yearly {day}, and this one isn't. To keep that, send it again with yearly.",
                day=yearly,
            )
        )
    if kept.replaced and (due := kept.replaced.marks.due) and due >= today and not kept.note.marks.due:
        hints.append(
            tr("The old note was due {day}, and this one isn't. To keep that, send it again with due.", day=due)
        )
    if kept.was_unpinned:
        hints.append(tr("It was pinned, and now it isn't."))
    if has_twins:
        hints.append(
            tr("The old words still stand in the first similar note. Send this again with its ref as replaces.")
        )
    if has_similar and not kept.replaced:
        hints.append(
            tr("If this makes a similar note untrue, send the same text again with that note's ref as replaces.")
        )
    return run_on(*hints)


def _forget(caller: Caller, given: models.Forget) -> models.Forgotten:
    forgotten = forget(caller, given.ref)
    hints = [tr("If a similar note says the same, forget it too.")] if forgotten.notes else []
    if forgotten.items_left:
        hints.append(tr("The items that stood under it are still there. If they are part of it, forget them too."))
    if forgotten.events:
        hints.append(
            tr(
                "These events may hold it too: {refs}. Read each with recall. If your reaction holds it, overwrite "
                "that with life_react, passing the ref as eventId.",
                refs=listed(str(event.ref) for event in forgotten.events),
            )
        )
    if forgotten.diary_entries:
        days = listed(dict.fromkeys(entry.ref.unit for entry in forgotten.diary_entries))
        hints.append(tr("Your diary may hold it too ({days}), and you can't erase that. Tell the user so.", days=days))
    if forgotten.messages:
        hints.append(
            tr(
                "Old chats may hold it too ({refs}), and you can't erase those. Tell the user so.",
                refs=listed(str(message.ref) for message in forgotten.messages),
            )
        )
    hints.append(
        tr('Don\'t bring it up again. To erase words from every file, the user can run `inner-life forget "WORDS"`.')
    )
    return models.Forgotten(
        text=cut_middle(forgotten.note.text, budget_of(caller) // 2, lambda _: tr("it is gone")),
        similar=[_similar_model(note) for note in forgotten.notes],
        hint=run_on(*hints),
    )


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
        description=phrase("Erase one note for good, when the user asks you to forget it. Find its ref with recall."),
        arguments=models.Forget,
        result=models.Forgotten,
        handle=_forget,
        read_only=False,
        idempotent=False,
        destructive=True,
        needs="write memory",
    ),
)
