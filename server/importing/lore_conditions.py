"""Switches off the lore that holds only sometimes, by a condition that we can't honour. Pure.

Left on, such an entry would be a standing fact: a one-in-a-hundred ambush in every briefing.
"""

import math
import re
from typing import Any

from inner_life.server.importing.decorators import decorators_in_force
from inner_life.server.importing.fields import Fields, first_given, switch_in, without
from inner_life.server.importing.lorebook import DECORATORS, IS_CONDITIONAL, BookEntry
from inner_life.server.language import tr


def switch_off_conditional(entries: list[BookEntry], character_name: str) -> list[BookEntry]:
    """Return the entries, with each that holds only sometimes switched off and told why."""
    entries = [_switched_off(each, _condition_of(each, character_name)) for each in entries]
    rivals = _rivals(entries)
    return [
        _switched_off(each, tr("another entry of its group is on")) if place in rivals else each
        for place, each in enumerate(entries)
    ]


def has_timers(each: BookEntry) -> bool:
    """Return whether the entry lingers or rests after it fires. We ignore that, as it makes nothing untrue."""
    settings = _settings_of(each)
    return bool(settings.get("sticky") or settings.get("cooldown"))


def _switched_off(each: BookEntry, reason: str) -> BookEntry:
    if not reason or not each.entry.is_live:
        return each
    return each._replace(
        entry=each.entry._replace(enabled=False, off_because=reason),
        other_fields=each.other_fields | {IS_CONDITIONAL: True},
    )


def _settings_of(each: BookEntry) -> Fields:
    """Return the entry's other fields and its extensions as one, since apps put a setting in either."""
    extensions = each.other_fields.get("extensions") or {}
    given = {name: value for name, value in extensions.items() if value is not None}
    return without(each.other_fields, "extensions") | given


def _condition_of(each: BookEntry, character_name: str) -> str:
    """Return why the entry holds only sometimes, or nothing if it holds whenever it fires."""
    settings = _settings_of(each)
    decorators = decorators_in_force(settings.get(DECORATORS, []))
    chance = _chance_of(settings, decorators)
    if chance < 100:
        return tr("it holds by a chance of {percent:g}%", percent=chance)
    if _number(decorators.get("is_greeting"), 0) != 0:  # The card opens with its first greeting.
        return tr("it belongs to another greeting")
    waits = (decorators.get("activate_only_after"), decorators.get("activate_only_every"), settings.get("delay"))
    if any(_number(messages, 0) > 1 for messages in waits):
        return tr("it depends on the number of messages")
    if "is_user_icon" in decorators or not _is_for(character_name, settings):
        return tr("it is for another character or user")
    triggers = settings.get("triggers")
    is_for_special_turns = isinstance(triggers, list) and triggers and "normal" not in triggers
    waits_for_other_lore = first_given(settings, "delay_until_recursion", "delayUntilRecursion")[1]
    needs_keys = each.entry.always and (each.entry.additional_keys or each.entry.exclude_keys)
    if "if" in decorators or is_for_special_turns or waits_for_other_lore or needs_keys:
        return tr("it has a condition that only another app can decide")
    return ""


def _chance_of(settings: Fields, decorators: dict[str, str]) -> float:
    """Return the percentage of times that the entry fires when it could."""
    _, risu_chance = first_given(settings, "activationPercent", "activation_percent", "risu_activationPercent")
    chances = [decorators.get("probability"), risu_chance]
    if switch_in(settings, "useProbability", default=True):
        chances.append(settings.get("probability"))
    # A chance that is given but is no number must not pass for a certainty.
    return min((_number(chance, 0) for chance in chances if chance not in (None, "")), default=100)


def _is_for(character_name: str, settings: Fields) -> bool:
    """Return whether SillyTavern's filter lets the entry through for this character. We can't know its tags."""
    _, character_filter = first_given(settings, "character_filter", "characterFilter")
    if not isinstance(character_filter, dict):
        return True
    names = character_filter.get("names") or []
    is_named = isinstance(names, list) and any(_is_file_of(character_name, str(name)) for name in names)
    if switch_in(character_filter, "isExclude"):
        return not is_named
    return is_named or not (names or character_filter.get("tags"))


def _is_file_of(character_name: str, file_name: str) -> bool:
    """A filter names a card's file, such as `Mara`, `default_Mara` or `Mara2.png`."""
    name = re.sub(r"[\W_]", "", character_name.casefold())
    stem = re.sub(r"[\W_]", "", file_name.casefold().removeprefix("default_").removesuffix(".png"))
    return name in (stem, stem.rstrip("0123456789"))


def _rivals(entries: list[BookEntry]) -> set[int]:
    """Return the places of the entries that lose to another of their group. Only one of a group may hold."""
    live = [place for place, each in enumerate(entries) if each.entry.is_live]
    live.sort(key=lambda place: _rank_in_group(entries[place]), reverse=True)
    settled: set[str] = set()
    rivals = set()
    for place in live:
        groups = _groups_of(entries[place])
        if groups & settled:
            rivals.add(place)
        else:
            settled |= groups
    return rivals


def _groups_of(each: BookEntry) -> set[str]:
    names = str(_settings_of(each).get("group") or "").split(",")
    return {name.strip() for name in names if name.strip()}


def _rank_in_group(each: BookEntry) -> tuple[bool, float]:
    """An entry that overrides its group wins by its priority. Among the others, the likeliest wins."""
    settings = _settings_of(each)
    if switch_in(settings, "group_override", "groupOverride"):
        return True, each.entry.priority
    return False, _number(first_given(settings, "group_weight", "groupWeight")[1], 100)


def _number(value: Any, default: float) -> float:
    try:
        number = float(str(value).removesuffix("%"))
    except ValueError:
        return default
    return number if math.isfinite(number) else default
