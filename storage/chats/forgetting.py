"""Keeps a request to forget out of the conversations, since it usually repeats what is to be forgotten."""

from datetime import timedelta

from inner_life.storage.chats.conversations import Conversation, Conversations
from inner_life.storage.chats.editing import edit_message
from inner_life.storage.chats.format import Message
from inner_life.storage.clock import Clock
from inner_life.storage.files.workspace import Workspace
from inner_life.storage.search.tokens import tokenize
from inner_life.storage.text import BLANK
from inner_life.storage.word_files import lines_of

_LONGEST_TURN = timedelta(minutes=30)
_FEWEST_SHARED_TERMS = 2


def drop_request(store: Conversations, boundary: Workspace, clock: Clock, forgotten: str, *, speaker: str) -> None:
    """Blank the message that asked for `forgotten` to go, and see that the reply to it isn't kept.

    A tool isn't told which conversation called it, so we look among the turns that are still waiting for a reply.
    """
    now = clock.now()
    waiting = [each for each in store.latest() if each.messages[-1].side == "user" and now - each.ended < _LONGEST_TURN]
    asking = [each for each in waiting if _asks_to_forget(each, forgotten)]
    for conversation in asking:
        edit_message(boundary, conversation.file.path, conversation.messages[-1], BLANK)
    for conversation in waiting:
        for message in _request_being_confirmed(conversation):
            edit_message(boundary, conversation.file.path, message, BLANK)
    # A bare "yes, please" gives nothing away, but the reply to it may.
    for conversation in asking or waiting[:1]:
        store.refuse_reply(conversation, speaker=speaker)


def may_ask_to_forget(message: str) -> bool:
    text = message.lower().replace("’", "'")
    return any(line in text for line in lines_of("forget_requests.txt", beside=__file__))


def telling_terms(text: str) -> set[str]:
    """Return a text's search terms, but for short English ones, which any two texts may share."""
    return {term for term in tokenize(text).terms if len(term) > 3 or not term.isascii()}


def _request_being_confirmed(conversation: Conversation) -> list[Message]:
    """Return a request to forget and the character's "are you sure?", if the last message answers those."""
    if len(conversation.messages) < 3:
        return []
    request, reply = conversation.messages[-3:-1]
    is_request = request.side == "user" and may_ask_to_forget(request.text)
    is_question = reply.side == "character" and ("?" in reply.text or "？" in reply.text)
    return [request, reply] if is_request and is_question else []


def _asks_to_forget(conversation: Conversation, forgotten: str) -> bool:
    text = conversation.messages[-1].text
    if may_ask_to_forget(text):
        return True
    terms = telling_terms(forgotten)
    shared = terms & set(tokenize(text).terms)
    return len(shared) >= max(_FEWEST_SHARED_TERMS, len(terms) / 3)
