"""From a lorebook to the changes under `lore/`: new files, and entries that a newer edition replaces."""

from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.importing.editions import Edition, compare, entry_digest, stored_entries
from inner_life.server.importing.lore_conditions import has_timers
from inner_life.server.importing.lore_entries import portrait_ids, resolve_entries
from inner_life.server.importing.lore_files import new_files, rewritten_files
from inner_life.server.importing.lore_report import report_edition, report_left_out, report_written
from inner_life.server.importing.lorebook import Book, BookEntry
from inner_life.server.importing.macros import Macros
from inner_life.server.importing.plan import Plan
from inner_life.server.importing.records import ImportRecord, all_records
from inner_life.server.language import tr
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.problems import Problem, Refusal

_HARMLESS_PROBLEMS = ("bad_line", "some_bytes_not_utf8", "conflict_copy")


def add_lore(
    plan: Plan, character: Character, book: Book, macros: Macros, *, name: str, is_undescribed: bool = False
) -> ImportRecord:
    """Add a book's changes to the plan, and return the record of the entries that it writes.

    `name` is the character's. `is_undescribed` says that only the lore describes it.
    """
    file_of = _present_entries(character)
    records = all_records(character)
    offered, idle = resolve_entries(book, macros, name)
    if is_undescribed:
        offered = _with_portraits(offered, name)
    stems = {entry: path.name.partition(".")[0] for entry, path in file_of.items()}
    edition = compare(book, offered, stored_entries(stems, records))

    new = [each for each in offered if each.entry.id not in edition.predecessors]
    updates, kept_edits = _updates(offered, edition)
    retired = _retired(edition)
    known = len(offered) - len(new) - len(updates) - len(kept_edits)
    kept_edits += [each.entry for each in edition.dropped if each.is_edited and each.entry.enabled]
    plan.files.update(new_files(character.lore.folder(), book.title, [each.entry for each in new]))
    replacements = {old: each.entry for old, each in updates.items()} | retired
    plan.rewrites += rewritten_files(character, replacements, file_of)

    written = [*new, *updates.values()]
    report_written(plan, [each.entry for each in written])
    report_edition(plan, updated=len(updates), retired=len(retired), kept_edits=kept_edits)
    report_left_out(plan, known=known, idle=idle, timed=sum(map(has_timers, written)))
    return ImportRecord(
        number=records[-1].number + 1,
        book_name=book.title,
        book_fields=book.other_fields,
        entry_fields={each.entry.id: each.other_fields for each in written},
        ids_in_book={each.entry.id: each.id_in_book for each in written},
        entry_digests={
            entry.id: entry_digest(entry) for entry in (*retired.values(), *(each.entry for each in written))
        },
    )


def _present_entries(character: Character) -> dict[LoreEntry, Path]:
    """Return the character's entries, each with its file. Refuse if a file can't be read, as it may hold the same."""
    problems: list[Problem] = []
    lore = character.lore
    file_of = {entry: path for path in lore.files(problems) for entry in lore.entries_in(path, problems)}
    for problem in problems:
        if problem.kind not in _HARMLESS_PROBLEMS:
            raise Refusal(Problem("left_unchanged", because=problem), kind="broken")
    return file_of


def _with_portraits(offered: list[BookEntry], name: str) -> list[BookEntry]:
    ids = portrait_ids([each.entry for each in offered], name)
    return [
        each._replace(entry=each.entry._replace(portrait=True)) if each.entry.id in ids else each for each in offered
    ]


def _updates(offered: list[BookEntry], edition: Edition) -> tuple[dict[LoreEntry, BookEntry], list[LoreEntry]]:
    """Return the new entry for each stored one that it supersedes, and the stored ones that an edit protects."""
    updates, kept_edits = {}, []
    for each in offered:
        stored = edition.predecessors.get(each.entry.id)
        if not stored:
            continue
        old, new = stored.entry, each.entry
        if new.id == old.id:
            # It says the same, perhaps under another name for the user. Only its other settings can have changed.
            new = new._replace(title=old.title, text=old.text, keys=old.keys, second_keys=old.second_keys)
            if old.off_because and not new.enabled:
                new = new._replace(off_because=old.off_because)
        if old.portrait and new.enabled:
            new = new._replace(portrait=True)
        if new == old:
            continue
        if not stored.is_edited:
            updates[old] = each._replace(entry=new)
        elif new.id != old.id:
            kept_edits.append(old)
    return updates, kept_edits


def _retired(edition: Edition) -> dict[LoreEntry, LoreEntry]:
    """Return each entry that the new edition lacks, with its copy that is switched off."""
    reason = tr("a newer edition of its lorebook lacks it")
    entries = [each.entry for each in edition.dropped if each.entry.enabled and not each.is_edited]
    return {entry: entry._replace(enabled=False, off_because=reason) for entry in entries}
