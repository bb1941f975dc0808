"""The sentence for each kind of problem with memory."""

from inner_life.server.language import phrase

SENTENCES = {
    "would_hide_persona": phrase(
        "A new persona folder would hide the SOUL.md at the root. Its owner can pass --workspace."
    ),
    "conflict_copy": phrase(
        "{file} is a copy of {original}, as sync services make in a conflict, and is not loaded. Its owner should move "
        "what it adds into {original}, and delete it."
    ),
    "cannot_add_to_encoding": phrase(
        "{file} is not UTF-8, and changing it would garble it. Nothing was changed. Its owner can open it in an "
        'editor, choose "Save as", and pick the encoding UTF-8.'
    ),
    "not_a_ref": phrase('"{ref}" is not a ref. Find the note with recall, and pass its ref.'),
    "not_a_note": phrase(
        'That ref is from "{source}", but only a note can be replaced, and only a note or a message forgotten. For an '
        "event, pass the ref as eventId: life_react replaces a reaction, and world_remove_event takes the event out. "
        'inner_amend corrects the diary. Only the user can erase from those, with `inner-life forget "WORDS"`.'
    ),
    "note_changed": phrase("That note has changed or is gone. Nothing was changed: find it again with recall."),
    "note_already_replaced": phrase(
        "That note is already outdated. Find the current one with recall, and replace that."
    ),
    "note_swallowed": phrase(
        "{file} has a code block that is never closed, which would swallow the note. Nothing was changed."
    ),
    "bad_mark": phrase('{file}: the mark "{mark}" is ignored. Write a date as YYYY-MM-DD, and a yearly one as MM-DD.'),
    "not_a_due_date": phrase('due: "{text}" is not a date. Use YYYY-MM-DD or "tomorrow".'),
    "not_a_yearly_day": phrase('yearly: "{text}" is not a day of the year. Use MM-DD, or "lunar MM-DD".'),
    "message_is_gone": phrase("That message is gone. Nothing was changed: find it again with recall."),
    "note_not_outdated": phrase("That note is current already. Nothing was changed."),
    "note_is_pinned": phrase("That note is pinned, so it can only be corrected or forgotten. Nothing was changed."),
    "too_many_cues": phrase("cues: over the limit of {most:,} characters in all. Nothing was stored: send fewer."),
    "reflection_still_holds_it": phrase(
        "text: one paragraph still holds what the user asked you to forget. Write that one again without it."
    ),
}
