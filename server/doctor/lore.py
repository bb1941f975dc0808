"""What `doctor` says of lore."""

from collections.abc import Iterator

from inner_life.server.briefing.parts.lore import STANDING_BYTES
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import listed, tr
from inner_life.server.operations.turn import preview
from inner_life.server.settings import HOOK_BUDGET
from inner_life.storage.lore.patterns import compile_key, is_pattern
from inner_life.storage.text import one_line

_MOST_NAMED = 5


def lore_facts(character: Character) -> Iterator[str]:
    """Yield a line on how much lore there is, and one on each kind of entry that may not arrive as expected."""
    entries = character.lore.entries([])
    if not entries:
        yield tr("none; `inner-life import FILE` takes a lorebook")
        return
    live = [entry for entry in entries if entry.is_live]
    keyed = [entry for entry in live if not entry.is_standing]
    yield tr(
        "in {folder}: {standing:,} in every briefing, {keyed:,} waiting for a key, {off:,} switched off or empty",
        folder=character.lore.folder(),
        standing=len(live) - len(keyed),
        keyed=len(keyed),
        off=len(entries) - len(live),
    )
    keyless = [entry.title or entry.text for entry in keyed if not entry.keys]
    if keyless:
        yield tr("without keys, so only recall finds them: {entries}", entries=_some(keyless))
    unusable = [key for entry in keyed for key in entry.all_keys if is_pattern(key) and compile_key(key) is None]
    if unusable:
        yield tr("not usable as regular expressions, so taken as plain text: {keys}", keys=_some(unusable))
    budget = character.settings.budget or HOOK_BUDGET
    shown = preview(Caller(character, character.settings.audience), budget).shown.get("lore")
    if shown and shown.value:
        yield tr(
            "past the hook's budget of {budget:,} bytes, unless connect raised it: {count:,} of the entries. "
            "They follow on later turns, up to {most:,} bytes in all",
            budget=budget,
            count=shown.value,
            most=STANDING_BYTES,
        )


def _some(names: list[str]) -> str:
    shown = [one_line(name, 40) for name in names[:_MOST_NAMED]]
    return listed([*shown, "…"] if len(names) > _MOST_NAMED else shown)
