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
        'That ref is from "{source}", and only a note in memory can be replaced or forgotten. For an event, pass the '
        "ref as eventId: life_react overwrites a reaction, and world_remove_event takes the event out. inner_amend "
        'corrects the diary, but only the user can erase from it, with `inner-life forget "WORDS"`.'
    ),
    "note_changed": phrase("That note has changed or is gone. Nothing was changed: find it again with recall."),
    "note_already_replaced": phrase(
        "That note is already outdated. Find the current one with recall, and replace that."
    ),
    "note_swallowed": phrase(
        "{file} has a code block that is never closed, which would swallow the note. Nothing was changed."
    ),
    "bad_mark": phrase('{file}: the mark "{mark}" is ignored. Write a date as YYYY-MM-DD, and a yearly one as MM-DD.'),
    "mark_out_of_place": phrase(
        "{file} has a pinned, due or yearly note that briefings will miss. Move it to MEMORY.md."
    ),
    "named_for_the_future": phrase(
        "{file} can't be recalled until {day}. To change that, take the date out of its name."
    ),
}
