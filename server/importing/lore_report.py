"""What an import says of a lorebook."""

from collections import defaultdict

from inner_life.server.importing.plan import Plan
from inner_life.server.language import listed, tr, tr_count
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.text import one_line

_MOST_NAMED = 8


def report_written(plan: Plan, entries: list[LoreEntry]) -> None:
    if not entries:
        return
    live = [entry for entry in entries if entry.enabled]
    standing = sum(entry.is_standing for entry in live)
    plan.taken.append(
        tr(
            "Lore: {standing:,} in every briefing, {keyed:,} waiting for a key, {off:,} switched off",
            standing=standing,
            keyed=len(live) - standing,
            off=len(entries) - len(live),
        )
    )
    by_reason = defaultdict(list)
    for entry in entries:
        if entry.off_because:
            by_reason[entry.off_because].append(entry)
    for reason, its_entries in by_reason.items():
        plan.left_out.append(
            tr("Lore that is switched off, since {reason}: {titles}", reason=reason, titles=_titles(its_entries))
        )


def report_edition(plan: Plan, *, updated: int, retired: int, kept_edits: list[LoreEntry]) -> None:
    if updated:
        plan.taken.append(
            tr_count(
                "{count} lore entry replaces its earlier edition",
                "{count} lore entries replace their earlier editions",
                updated,
            )
        )
    if retired:
        plan.taken.append(
            tr_count(
                "{count} lore entry that this edition lacks is now switched off",
                "{count} lore entries that this edition lacks are now switched off",
                retired,
            )
        )
    if kept_edits:
        titles = _titles(kept_edits, most=len(kept_edits))
        plan.left_out.append(tr("This edition's changes to lore that you have edited: {titles}", titles=titles))


def report_left_out(plan: Plan, *, known: int, idle: int, timed: int) -> None:
    if known:
        plan.left_out.append(
            tr_count("{count} lore entry that is here already", "{count} lore entries that are here already", known)
        )
    if idle:
        plan.left_out.append(
            tr_count("{count} lore entry that is empty or a repeat", "{count} empty or repeated lore entries", idle)
        )
    if timed:
        plan.left_out.append(tr_count("The timers of {count} lore entry", "The timers of {count} lore entries", timed))


def _titles(entries: list[LoreEntry], most: int = _MOST_NAMED) -> str:
    titles = [one_line(entry.title or entry.text, 40) for entry in entries[:most]]
    return listed([*titles, "…"] if len(entries) > most else titles)
