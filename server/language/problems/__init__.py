"""The sentence for each kind of problem. Each names the cause and, where there is one, the remedy."""

import errno
from collections.abc import Iterable

from inner_life.server.language import listed, phrase, run_on, tr, tr_count
from inner_life.storage.problems import Kind, Problem, Refusal

SENTENCES: dict[Kind, str] = {
    "link_leaves": phrase("{file}: skipped, a link that leaves the workspace. Set follow_links to use it."),
    "unlistable": phrase("{file}: can't be listed ({cause})."),
    "unreadable": phrase("{file}: can't be read ({cause})."),
    "not_a_file": phrase("{file}: skipped, not a regular file."),
    "too_large": phrase("{file}: skipped, over the limit of {mib} MiB. Split or shorten it."),
    "would_be_too_large": phrase(
        "{file} would pass the limit of {mib} MiB. Nothing was changed: write less, or ask its owner to split it."
    ),
    "not_utf8": phrase("{file}: not UTF-8. Save it as UTF-8."),
    "some_bytes_not_utf8": phrase("{file}: some bytes are not UTF-8 and show as \ufffd. Save the file as UTF-8."),
    "lock_timeout": phrase("Another writer has held the lock for {seconds} seconds. Try again."),
    "folder_gone": phrase(
        "The workspace or the diary was moved or deleted while this server ran. "
        "Its owner can put it back, or restart the server with the new place."
    ),
    "left_unchanged": phrase("{because} Nothing was changed: repair the file first."),
    "bad_line": phrase('{file}: line {line}, "{text}", is not understood, and is ignored.'),
    "blank_text": phrase("text: is blank once control characters are removed. Give the words to keep."),
    "not_a_date": phrase('{argument}: "{text}" is not a date. Use YYYY-MM-DD, "today" or "yesterday".'),
    "range_reversed": phrase("from ({first}) is after to ({last}). Swap them."),
    "diary_not_a_folder": phrase(
        "The diary's place is not a folder, or is a link to a missing one. Its owner can mend it."
    ),
    "diary_unlistable": phrase("A folder of the diary can't be listed ({cause}), so days may be missing."),
    "diary_link_leaves": phrase(
        "The diary holds a link that leaves it. To use it, pass --workspace or --follow-links."
    ),
    "page_not_a_file": phrase("The diary's page for {day} is not a regular file. Ask its owner to repair it."),
    "page_unreadable": phrase("The diary's page for {day} can't be read ({cause}). Check its permissions."),
    "page_not_utf8": phrase("The page for {day} has bytes that are not UTF-8 and show as \ufffd. Save it as UTF-8."),
    "page_full": phrase("{day} has reached the limit of {most:,} entries in one day."),
    "nothing_to_amend": phrase(
        "Nothing was written on {day}, so there is nothing to amend. Use inner_write for today."
    ),
    "not_json": phrase("{file}: not valid JSON at line {line}, column {column} ({cause})."),
    "number_too_long": phrase("{file}: holds a number too long to read."),
    "too_deep": phrase("{file}: nested deeper than the limit of {most} levels."),
    "not_events": phrase('{file}: should be an object with a list of "events".'),
    "no_event_list": phrase('{file}: has no list of "events".'),
    "event_not_an_object": phrase("{file}: event {number} skipped, it is not an object."),
    "event_lacks": phrase('{file}: event {number} skipped, it has no "{field}".'),
    "event_bad_time": phrase(
        '{file}: event {number} skipped, its "time" is neither like 08:15 nor like 2026-10-06T08:15:00+08:00.'
    ),
    "event_bad_zone": phrase(
        '{file}: event {number} skipped, its "time" has no offset and the file\'s "timezone" is not an IANA name '
        "like Asia/Shanghai."
    ),
    "event_misfiled": phrase(
        "{file}: event {number} ({id}) is filed too far from its time to be delivered. Move it to {folder}."
    ),
    "no_such_event": phrase('No event "{id}" has happened yet.'),
    "event_just_changed": phrase("That event was changed just now. Call life_context, then try again."),
    "year_out_of_range": phrase("date: {day} is outside 2000 to 2099, the years that a day folder's name can hold."),
    "draft_bad_time": phrase('Event {number} ("{title}"): "{time}" is not a time. Use HH:MM. Nothing was written.'),
    "draft_outside_day": phrase(
        'Event {number} ("{title}"): its time is outside {day}. Write each day with a call of its own. '
        "Nothing was written."
    ),
    "draft_follows_nothing": phrase(
        'Event {number} ("{title}"): follows "{follows}", which is no past event. Take the id from world_brief. '
        "Nothing was written."
    ),
    "draft_follows_later": phrase(
        'Event {number} ("{title}"): it must come later than "{follows}", which it follows. Nothing was written.'
    ),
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
_NO_ROOM = phrase("Free some disk space and try again.")
_NOT_ALLOWED = phrase("Check the permissions, close any program that holds the file, and try again.")
_REMEDIES = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.EROFS: phrase("Make the folder writable and try again."),
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
}


def sentence(problem: Problem | str) -> str:
    if isinstance(problem, str):
        return problem
    if problem.kind == "no_such_event":
        return _no_such_event(**problem.facts)
    facts = {name: sentence(fact) if isinstance(fact, Problem) else fact for name, fact in problem.facts.items()}
    if "cause" in facts:
        from inner_life.server.language.causes import in_our_words  # A quiet turn has no use for it.

        facts["cause"] = in_our_words(facts["cause"])
    return tr(SENTENCES[problem.kind], **facts)


def sentences(problems: Iterable[Problem | str]) -> list[str]:
    return list(dict.fromkeys(map(sentence, problems)))


def first_sentences(problems: Iterable[Problem | str], most: int = 5) -> list[str]:
    """With a count of the others."""
    said = sentences(problems)
    return said if len(said) <= most else [*said[:most], more_problems(len(said) - most)]


def more_problems(count: int) -> str:
    return tr_count(
        "`inner-life doctor` lists {count} more problem.", "`inner-life doctor` lists {count} more problems.", count
    )


def explain(error: Exception) -> str:
    """Any failure as one line that is safe to show."""
    if isinstance(error, Refusal):
        return sentence(error.reason)
    if isinstance(error, OSError):
        from inner_life.server.language.causes import cause_of

        remedy = _REMEDIES.get(error.errno or 0, phrase("Run `inner-life doctor` to check the files."))
        return tr("A file could not be read or written: {cause}. {remedy}", cause=cause_of(error), remedy=tr(remedy))
    return tr(
        "Unexpected {error}. Run `inner-life doctor`, or repeat with --debug for details.", error=type(error).__name__
    )


def _no_such_event(id: str, day: object, recent: list[str], flaws: list[Problem]) -> str:
    missing = (
        tr('No event "{id}" has happened on {day}.', id=id, day=day) if day else tr(SENTENCES["no_such_event"], id=id)
    )
    known = (
        tr("Recent ids: {ids}.", ids=listed(recent))
        if recent
        else tr("There are no past events in .life/ to react to.")
    )
    return run_on(missing, known, *sentences(flaws))
