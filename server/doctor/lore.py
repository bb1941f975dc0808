"""What `doctor` says of lore."""

from collections.abc import Iterator

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import listed, tr
from inner_life.server.operations.turn import preview
from inner_life.server.settings import HOOK_BUDGET
from inner_life.storage.lore.patterns import compile_key, is_pattern
from inner_life.storage.text import one_line

_MOST_NAMED = 5


def lore_facts(character: Character) -> Iterator[str]:
    if not (entries := character.lore.entries([])):
        yield (tr("none; `inner-life import FILE` takes a lorebook"))
        return
    live = [entry for entry in entries if entry.is_live]
    keyed = [entry for entry in live if not entry.is_standing]
    yield (
        tr(
            "in {folder}: {standing:,} in every briefing, {keyed:,} waiting for a key, {off:,} switched off or empty",
            folder=character.lore.folder(),
            standing=len(live) - len(keyed),
            keyed=len(keyed),
            off=len(entries) - len(live),
        )
    )
    if keyless := [entry.title or entry.text for entry in keyed if not entry.keys]:
        yield (tr("without keys, so only recall finds them: {entries}", entries=_some(keyless)))
    keys = (key for entry in keyed for key in entry.all_keys)
    if plain := [key for key in keys if is_pattern(key) and compile_key(key) is None]:
        yield (tr("not usable as regular expressions, so taken as plain text: {keys}", keys=_some(plain)))
    settings = character.settings
    budget = settings.budget or HOOK_BUDGET
    shown = preview(Caller(character, settings.audience), budget).shown.get("lore")
    if shown and shown.value:
        yield (
            tr(
                "left out of the hook, unless connect raised its budget of {budget:,} bytes: {count:,} of the entries",
                budget=budget,
                count=shown.value,
            )
        )


def _some(names: list[str]) -> str:
    return listed([*(one_line(name, 40) for name in names[:_MOST_NAMED]), *(["…"] if names[_MOST_NAMED:] else [])])
