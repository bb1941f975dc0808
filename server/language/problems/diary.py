"""The sentence for each kind of problem with the diary. No fact of these is a path."""

from inner_life.server.language import phrase

SENTENCES = {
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
    "day_to_come": phrase("{day} has not begun, so it can't have an entry yet."),
    "nothing_to_amend": phrase(
        "Nothing was written on {day}, so there is nothing to amend. Use inner_write for today."
    ),
}
