"""What was learnt from a message, and taking it back when the message is withdrawn."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.operations.operation import operation
from inner_life.storage.chats.mirroring import RemovedMessage
from inner_life.storage.chats.source import message_ref
from inner_life.storage.jobs.done import DoneList, key_for
from inner_life.storage.jobs.last_learnt import LastLearnt
from inner_life.storage.memory.changes import Change, apply
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.memory.matter import Matter
from inner_life.storage.memory.notes import Note
from inner_life.storage.relationship.erasing import erase_matter
from inner_life.storage.relationship.gists import Gists
from inner_life.storage.state.runs import read_runs, runs_folder

_LIST_NAME = "learnt"


class NotesFromMessages(NamedTuple):
    going: list[FiledNote]
    staying: list[FiledNote]
    """Those that are pinned, or were edited since."""


def record_as_learnt(character: Character, note: Note) -> None:
    """Record a note's words and dates as they were taken from its message, so that a later edit shows as one."""
    DoneList(character.persona, _LIST_NAME).add([key_for(note.marks.source), _key_as_it_stands(note)])
    runs = read_runs(runs_folder(character.settings.state_folder, character.settings.workspace))
    now = character.clock.instant().timestamp()
    LastLearnt(character.persona).add(note.key, now=now, previous_run=runs.last_run)


@operation(needs="see memory")
def learnt_from(caller: Caller, refs: Collection[str]) -> NotesFromMessages:
    """Return the notes that quote the messages with these refs, as `unlearn` would part them."""
    character = caller.character
    catalog = character.memory.catalog
    quoting = [filed for filed in (*catalog.notes(), *catalog.notes(outdated=True)) if filed.note.marks.source in refs]
    going = _unedited(character, quoting)
    return NotesFromMessages(going, [filed for filed in quoting if filed not in going])


@operation(needs="write memory")
def unlearn(caller: Caller, messages: Sequence[RemovedMessage]) -> None:
    """Take out the gists that cover these messages, and the notes that quoted them, with their lines in `us`.

    A note that is pinned, or was edited since, stays. Call this while the messages are still there.
    """
    character = caller.character
    refs = {str(message_ref(each.path, each.message)) for each in messages if each.message.side != "character"}
    notes = _unedited_notes_from(character, refs) if refs else []
    gists = _gists_covering(character, messages)
    if notes or gists:
        matters = [Matter.of_text(filed.note.text) for filed in notes]
        erase_matter(character.persona, lambda text: any(matter.is_held_by(text) for matter in matters), gists)

    def remove_notes(change: Change) -> None:
        found = [change.find(filed.ref) for filed in notes]
        for file in {each.file for each in found}:
            file.remove(*(each.note for each in found if each.file is file))

    if notes:
        apply(character.memory.files, character.clock.today(), remove_notes)


def _unedited_notes_from(character: Character, refs: Collection[str]) -> list[FiledNote]:
    every_note = [*character.memory.current_notes().newest_first(), *character.memory.outdated_notes()]
    return _unedited(character, [filed for filed in every_note if filed.note.marks.source in refs])


def _unedited(character: Character, quoting: list[FiledNote]) -> list[FiledNote]:
    """Return the notes that are neither pinned nor changed since they were learnt."""
    learnt = DoneList(character.persona, _LIST_NAME).read() if quoting else set()

    def is_edited(note: Note) -> bool:
        return key_for(note.marks.source) in learnt and _key_as_it_stands(note) not in learnt

    return [filed for filed in quoting if not (filed.note.is_pinned or is_edited(filed.note))]


def _key_as_it_stands(note: Note) -> str:
    return key_for(note.marks.source, note.key, note.marks.due, note.marks.yearly)


def _gists_covering(character: Character, messages: Sequence[RemovedMessage]) -> set[str]:
    """Return the refs at which those gists end. A gist covers the messages since the one before it."""
    days = [each.message.day for each in messages if each.message.day]
    ends = {gist.message for gist in Gists(character.persona).since(min(days))} if days else set()
    covering = set()
    for path, message, later in messages if ends else ():
        refs = (str(message_ref(path, each)) for each in (message, *later))
        if end := next((ref for ref in refs if ref in ends), None):
            covering.add(end)
    return covering
