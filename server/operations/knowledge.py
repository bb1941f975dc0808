"""Reading all that the character knows, with where each note came from."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.operations.operation import operation
from inner_life.storage.chats.format import Message, parse
from inner_life.storage.chats.source import message_id
from inner_life.storage.jobs.last_learnt import LastLearnt
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.search.documents import Ref


class Learnt(NamedTuple):
    time: datetime
    notes: list[FiledNote]


@operation(needs="see memory")
def list_notes(caller: Caller, words: str = "", *, outdated: bool = False) -> list[FiledNote]:
    """Return the current notes or the outdated ones, the latest first. With `words`, only those that hold them all."""
    return caller.character.memory.catalog.notes(words, outdated=outdated)


@operation(needs="see memory")
def find_note(caller: Caller, ref: str, *, afresh: bool = False) -> FiledNote | None:
    """Return the current or outdated note at `ref`. Unless `afresh`, an edit by hand may take five seconds to show."""
    if afresh:
        caller.character.memory.catalog.look_again()
    every_note = [*list_notes(caller), *list_notes(caller, outdated=True)]
    return next((filed for filed in every_note if filed.ref == ref), None)


@operation(needs="see memory")
def list_replaced_by(caller: Caller, note: FiledNote) -> list[FiledNote]:
    """Return the outdated notes whose place this one took, the latest first."""
    return [old for old in list_notes(caller, outdated=True) if old.note.marks.replaced_by == note.identity]


@operation(needs="see memory")
def successor_of(caller: Caller, ref: str) -> FiledNote | None:
    """Return the current note that the one at `ref` has become, with other marks or in other words."""
    caller.character.memory.catalog.look_again()
    current, outdated = list_notes(caller), list_notes(caller, outdated=True)
    key = ref.rpartition(":")[2][:KEY_LENGTH]
    same_words = [filed for filed in current if filed.note.key == key]
    replaced = next((old for old in outdated if old.note.key == key), None)
    in_same_file = next((filed for filed in same_words if _are_of_one_file(filed.ref, ref)), None)
    if in_same_file or not replaced:
        return in_same_file or next(iter(same_words), None)
    return next((filed for filed in current if filed.identity == replaced.note.marks.replaced_by), None)


@operation(needs="see memory")
def closest_in_file(caller: Caller, ref: str, text: str) -> list[FiledNote]:
    """Return the few notes most like `text` in the file that `ref` was of. One may be that note, reworded by hand."""
    by_text = {filed.note.text: filed for filed in list_notes(caller) if _are_of_one_file(filed.ref, ref)}
    return [by_text[each] for each in get_close_matches(text, by_text, cutoff=0.4)]


def _are_of_one_file(one_ref: str, other_ref: str) -> bool:
    return one_ref.rpartition(":")[0] == other_ref.rpartition(":")[0]


@operation(needs="see memory")
def last_learnt(caller: Caller) -> Learnt | None:
    """Return the notes of the last run that added any, as far as they still stand."""
    batch = LastLearnt(caller.character.persona).read()
    keys = set(batch.keys)
    notes = [filed for filed in list_notes(caller) if filed.note.marks.source and filed.note.key in keys]
    return Learnt(datetime.fromtimestamp(batch.time, UTC), notes) if notes else None


@operation(needs="see memory")
def coming_up(caller: Caller, first: date, last: date) -> list[tuple[date, FiledNote]]:
    """Return each day in the range on which a due or yearly note falls, with that note, the nearest first."""
    dated = (filed for filed in list_notes(caller) if filed.note.marks.due or filed.note.marks.yearly)
    open_notes = (filed for filed in dated if not filed.note.is_struck_out)
    found = [(day, filed) for filed in open_notes for day in filed.note.marks.days_between(first, last)]
    return sorted(found, key=lambda each: each[0])


@operation(needs="see memory")
def origins_of(caller: Caller, notes: Iterable[FiledNote]) -> dict[str, Message]:
    """Return the messages that these notes came from, by their refs. One that is gone is left out."""
    character = caller.character
    source = character.chat_source()
    refs_by_unit: dict[str, dict[str, Ref]] = defaultdict(dict)
    for filed in notes:
        if ref := Ref.parse(filed.note.marks.source):
            refs_by_unit[ref.unit][ref.id] = ref
    found = {}
    for unit, refs in refs_by_unit.items():
        for path, _ in source.files_of(unit):
            for message in parse(character.persona.reader.text(Path(path), [])):
                if message.has_words and (ref := refs.get(message_id(message))):
                    found[str(ref)] = message
    return found
