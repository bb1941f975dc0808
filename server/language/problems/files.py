"""The sentence for each kind of problem with any file, and with arguments."""

from inner_life.server.language import phrase

SENTENCES = {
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
    "changed_meanwhile": phrase(
        "{file} is being edited by someone else, so it was left as they have it. Try again once they have saved it."
    ),
    "folder_gone": phrase(
        "The workspace or the diary was moved or deleted while this server ran. "
        "Its owner can put it back, or restart the server with the new place."
    ),
    "left_unchanged": phrase("{because} Nothing was changed: repair the file first."),
    "bad_line": phrase('{file}: line {line}, "{text}", is not understood, and is ignored.'),
    "blank_text": phrase("text: is blank once control characters are removed. Give the words to keep."),
    "not_a_date": phrase('{argument}: "{text}" is not a date. Use YYYY-MM-DD, "today" or "yesterday".'),
    "range_reversed": phrase("from ({first}) is after to ({last}). Swap them."),
}
