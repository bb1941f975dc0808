"""Adds a file's chats to a character, and says what was taken."""

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.importing.chat import Chat
from inner_life.server.importing.chat_staging import ChatCounts, ChatStaging
from inner_life.server.importing.names import character_name, user_name
from inner_life.server.importing.plan import Plan, add_files
from inner_life.server.language import tr_count
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, TEMPORARY_SUFFIX, locked, make_folder
from inner_life.storage.lore.opening import Openings
from inner_life.storage.problems import Refusal
from inner_life.storage.search.documents import Progress


class ImportedChats(NamedTuple):
    report: Plan
    message_count: int
    """Of the messages in the file, whether new or not."""
    file_count: int


def import_chats(
    character: Character, chats: Iterable[Chat], *, user: str, before_writing: Callable[[], None], progress: Progress
) -> ImportedChats:
    """Read all the chats, and then write the new messages. `before_writing` is called if the file holds any."""
    folder = character.chats.folder()
    character.chats.boundary.require(folder)
    staging = ChatStaging(character, name=character_name(character), user=user_name(character, user))
    with closing(staging):
        for chat in chats:
            staging.add(chat)
        counts = staging.counts
        if counts.faults and not counts.messages:
            raise Refusal(counts.faults[0])
        if not counts.messages:
            return ImportedChats(_report(counts, new=0), message_count=0, file_count=0)
        before_writing()
        make_folder(character.persona.folder())
        make_folder(folder, PRIVATE_FOLDER)
        with locked(folder):
            for leftover in folder.glob(f".*{TEMPORARY_SUFFIX}"):  # Of an import that was killed.
                leftover.unlink(missing_ok=True)
            new = staging.drop_known()
            made = add_files(staging.files(progress), PRIVATE_FILE)
    if new and staging.first_day_in_character:  # The story has begun elsewhere, so the card's greeting is long past.
        openings = Openings(character.persona, character.life.root, character.clock)
        openings.note_conversation(staging.first_day_in_character)
    return ImportedChats(_report(counts, new), message_count=counts.messages, file_count=len(made))


def _report(counts: ChatCounts, new: int) -> Plan:
    report = Plan()
    if new:
        report.taken.append(tr_count("{count} message", "{count} messages", new))
    if new and counts.undated:
        report.taken.append(
            tr_count(
                "{count} message has no date that we can read, and takes the one before it, if any",
                "{count} messages have no date that we can read, and take the one before them, if any",
                counts.undated,
            )
        )
    if counts.faults:
        report.left_out.append(
            tr_count(
                "{count} conversation that can't be read. {cause}",
                "{count} conversations that can't be read. The first: {cause}",
                len(counts.faults),
                cause=counts.faults[0],
            )
        )
    if known := counts.messages - new:
        report.left_out.append(
            tr_count("{count} message that is here already", "{count} messages that are here already", known)
        )
    if counts.alternatives:
        report.left_out.append(
            tr_count(
                "{count} swipe or message on a branch that was not chosen",
                "{count} swipes or messages on branches that were not chosen",
                counts.alternatives,
            )
        )
    if counts.skipped:
        report.left_out.append(
            tr_count(
                "{count} message that is hidden by the app, from the system or a tool, or without text",
                "{count} messages that are hidden by the app, from the system or a tool, or without text",
                counts.skipped,
            )
        )
    return report
