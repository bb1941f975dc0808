"""The sentence for each kind of problem with events files, with changes to the life, and with forgetting."""

from inner_life.server.language import phrase

SENTENCES = {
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
    "forgotten_record_damaged": phrase(
        "{file} is damaged. Restore it from a backup, or delete it and run `inner-life forget` again."
    ),
    "chat_record_damaged": phrase(
        "{file} is damaged, so this chat can't be kept. Restore it from a backup. If you delete it, the app's messages "
        "are stored again, even forgotten ones."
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
}
