"""Every word of ours on the page. The template and the scripts have none."""

from datetime import date

from inner_life.server.export.page_contents import Contents
from inner_life.server.language import phrase, tr, tr_count
from inner_life.storage.diary.format import CORRECTION, Entry
from inner_life.storage.memory.periods import Period

_MONTHS = (
    phrase("January"),
    phrase("February"),
    phrase("March"),
    phrase("April"),
    phrase("May"),
    phrase("June"),
    phrase("July"),
    phrase("August"),
    phrase("September"),
    phrase("October"),
    phrase("November"),
    phrase("December"),
)
_COLUMNS = (phrase("Mon"), phrase("Tue"), phrase("Wed"), phrase("Thu"), phrase("Fri"), phrase("Sat"), phrase("Sun"))


def labels() -> dict[str, str]:
    return {
        # The kinds of entry.
        "diary": tr("diary"),
        "mood": tr("mood"),
        "wish": tr("wish"),
        "thought": tr("thought"),
        "joy": tr("joy"),
        "sad": tr("sad"),
        "note": tr("note"),
        "amend": tr("amendment"),
        # The rest of a reaction's fields.
        "feeling": tr("feeling"),
        "action": tr("action"),
        "done": tr("done"),
        "milestone": tr("milestone"),
        "events_only": tr("a day without diary"),
        "story": tr("The story so far"),
        "milestones": tr("Milestones"),
        "looking_back": tr("Looking back"),
        "calendar": tr("Calendar"),
        "latest": tr("Latest day"),
        "keys": tr("Arrow keys move through the calendar. In the text, ← and → turn the days, and / searches."),
        "search": tr("Search"),
        "search_hint": tr("Word, mood or date"),
        "open_day": tr("Open the day"),
        "back": tr("Results"),
        "no_match": tr("Nothing holds all of these words."),
        # The script fills this in.
        "found": tr("{count} found"),
    }


def title(name: str) -> str:
    return tr("{name} · diary", name=name)


def columns() -> list[str]:
    return [tr(column) for column in _COLUMNS]


def month_name(month: int) -> str:
    return tr(_MONTHS[month - 1])


def period_name(period: Period) -> str:
    if not period.month:
        return str(period.year)
    return tr("{month} {year}", month=month_name(period.month), year=period.year)


def full_date(day: date) -> str:
    return tr("{day} {month} {year}", day=day.day, month=month_name(day.month), year=day.year)


def correction_mark(entry: Entry) -> str:
    """Return the mark that opens an amendment, translated, or "" if the entry has none. It is stored in English."""
    return tr("〔correction〕") if entry.kind == "amend" and entry.text.startswith(CORRECTION) else ""


def entry_text(entry: Entry) -> str:
    """Return an entry's text, with an amendment's mark translated."""
    if mark := correction_mark(entry):
        return mark + entry.text.removeprefix(CORRECTION)
    return entry.text


def day_count(count: int) -> str:
    return tr_count("{count} day", "{count} days", count)


def earlier(count: int) -> str:
    return tr_count("{count} earlier one", "{count} earlier ones", count)


def cell(day: date, contents: Contents) -> str:
    """Return the label of a day in the calendar."""
    facts = [full_date(day)]
    if entries := contents.entry_counts[day]:
        facts.append(_entry_count(entries))
    if events := contents.event_counts[day]:
        facts.append(_event_count(events))
    if day in contents.milestone_days:
        facts.append(tr("milestone"))
    return " · ".join(facts)


def extent(contents: Contents) -> list[str]:
    """Return the facts under the title: the dates that the page spans, and how much it holds."""
    first, last = full_date(contents.days()[0]), full_date(contents.days()[-1])
    facts = [first if first == last else tr("{first} to {last}", first=first, last=last)]
    if entries := contents.entry_counts.total():
        days = sum(1 for count in contents.entry_counts.values() if count)
        facts.append(tr("{entries} on {days}", entries=_entry_count(entries), days=day_count(days)))
    if events := contents.event_counts.total():
        facts.append(_event_count(events))
    return facts


def nothing_between(first: date | None, last: date | None) -> str:
    if first and last and first == last:
        return tr("Nothing was written on {day}.", day=full_date(first))
    if first and last:
        return tr("Nothing was written from {first} to {last}.", first=full_date(first), last=full_date(last))
    if first:
        return tr("Nothing was written on or after {day}.", day=full_date(first))
    if last:
        return tr("Nothing was written on or before {day}.", day=full_date(last))
    return tr("No diary entries yet.")


def _entry_count(count: int) -> str:
    return tr_count("{count} entry", "{count} entries", count)


def _event_count(count: int) -> str:
    return tr_count("{count} event", "{count} events", count)
