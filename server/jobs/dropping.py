"""What a review does when the user said "forget that", and no tool was called. No job erases, so it is withheld."""

from collections.abc import Iterator

from inner_life.server.character import Character
from inner_life.server.jobs.quotes import is_quoted
from inner_life.server.jobs.talks import Said
from inner_life.storage.chats.forgetting import may_ask_to_forget
from inner_life.storage.relationship.gists import Gists
from inner_life.storage.search.documents import Ref


def texts_to_drop(character: Character, quotes: list[str], messages: list[Said]) -> set[str]:
    """Return the messages that hold a quote, and where the notes that hold one came from.

    The model's word isn't enough: one of the user's messages must look like a request to forget.
    """
    if not quotes or not any(said.is_user and may_ask_to_forget(said.text) for said in messages):
        return set()

    def holds_a_quote(text: str) -> bool:
        return any(is_quoted(quote, text) for quote in quotes)

    texts = {said.text for said in messages if holds_a_quote(said.text)}
    for filed in character.memory.current_notes().newest_first():
        source = Ref.parse(filed.note.marks.source)
        if source and not filed.note.is_pinned and holds_a_quote(filed.note.text):
            texts.update(_message_and_its_gists(character, source))
    return texts


def _message_and_its_gists(character: Character, ref: Ref) -> Iterator[str]:
    if found := character.chat_source().find(ref):
        _, message = found
        yield message.text
    for gist in Gists(character.persona).newest_first():
        last_message = Ref.parse(gist.message)
        if last_message and last_message.unit == ref.unit:
            yield gist.text
