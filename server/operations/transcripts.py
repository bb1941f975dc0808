"""Reading conversations, and deleting from them."""

from collections import defaultdict
from collections.abc import Sequence

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.operations.learnt import unlearn
from inner_life.server.operations.operation import operation
from inner_life.server.operations.traces import clear_traces
from inner_life.storage.chats.browsing import FiledMessage, Transcript, Transcripts
from inner_life.storage.chats.deleting import delete_messages
from inner_life.storage.chats.mirroring import RemovedMessage
from inner_life.storage.chats.source import NAME as CHAT
from inner_life.storage.chats.source import message_id
from inner_life.storage.memory.periods import Period
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.search.documents import Ref


@operation(needs="see memory")
def months_with_talk(caller: Caller) -> list[str]:
    """Return the months that have conversations, newest first."""
    return _transcripts(caller.character).months()


@operation(needs="see memory")
def list_transcripts(caller: Caller, month: str) -> list[Transcript]:
    """Return the conversations of one of `months_with_talk`, newest first."""
    return _transcripts(caller.character).of_month(month)


@operation(needs="see memory")
def find_transcript(caller: Caller, message_ref: str) -> Transcript | None:
    """Return the conversation that holds a message, or None if that message is gone."""
    ref = Ref.parse(message_ref)
    found = caller.character.chat_source().find(ref) if ref and ref.source == CHAT else None
    return _transcripts(caller.character).holding(FiledMessage(*found)) if found else None


@operation(needs="see memory")
def last_said(caller: Caller, count: int) -> list[FiledMessage]:
    """Return the end of the last kept conversation, without what has been forgotten."""
    withheld = caller.character.memory.withheld()
    for conversation in caller.character.conversations.latest():
        said = [each for each in conversation.messages if each.has_words and not withheld.holds(each.text)]
        if said:
            return [FiledMessage(conversation.file.path, message) for message in said[-count:]]
    return []


@operation(needs="see memory")
def gists_of(caller: Caller, transcripts: Sequence[Transcript]) -> list[list[str]]:
    """Return the gists of each conversation, in order."""
    days = {each.message.day for transcript in transcripts for each in transcript.messages}
    # A gist is filed under its last message's month, or under the day of its review if that has no date.
    dated = {day or caller.character.clock.today() for day in days}
    months = {Period(day.year, day.month) for day in dated}
    by_message = {gist.marks.source: gist.text for month in months for gist in caller.character.memory.gists(month)}
    last_steps = {ref.rpartition(":")[2]: ref for ref in by_message}

    def gists_in(transcript: Transcript) -> list[str]:
        ends = (each.ref for each in transcript.messages if message_id(each.message) in last_steps)
        return [by_message[ref] for ref in ends if ref in by_message]

    return [gists_in(transcript) for transcript in transcripts]


@operation(needs="erase")
def delete(caller: Caller, transcript: Transcript, messages: Sequence[FiledMessage]) -> None:
    """Delete these messages of a conversation for good, with what was learnt from them."""
    character = caller.character
    ids_by_file = defaultdict(set)
    for path, message in messages:
        ids_by_file[path].add(message_id(message))
    with PrivateFiles(character.persona).locked():
        # This comes first: if it fails, the same request can be made again.
        unlearn(caller, _as_removed(transcript, messages))
        for path, ids in ids_by_file.items():
            delete_messages(character.persona.boundary, path, ids)
    clear_traces(character)


def _as_removed(transcript: Transcript, messages: Sequence[FiledMessage]) -> list[RemovedMessage]:
    """Give each message those that follow it, up to the next that goes too. A gist may end at any of them."""
    going = set(messages)
    removed: list[RemovedMessage] = []
    for filed in transcript.messages:
        if filed in going:
            removed.append(RemovedMessage(filed.path, filed.message, later=[]))
        elif removed and removed[-1].path == filed.path:
            removed[-1].later.append(filed.message)
    return removed


def _transcripts(character: Character) -> Transcripts:
    return Transcripts(character.persona, character.conversations, character.chats)
