"""How long the two have known each other, and how their last conversation ended."""

from datetime import date
from itertools import takewhile
from typing import NamedTuple

from inner_life.server.briefing.budget import Claim, cut_middle, share_out
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, with_problems
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.keeping import keeping_problems, keeps_conversations
from inner_life.server.language import labelled, run_on, tr, tr_count, with_aside
from inner_life.server.language.dates import age
from inner_life.storage.chats.conversations import Conversation, chat_digest
from inner_life.storage.chats.format import Message
from inner_life.storage.chats.source import message_id, message_ref
from inner_life.storage.chats.spoken import without_panels
from inner_life.storage.memory.files import KEY_LENGTH
from inner_life.storage.relationship.gists import Gists
from inner_life.storage.text import byte_size, one_line

FIRST_MESSAGES = "first messages"
"""The chat under which the messages that the character sent unasked are kept. They count as no conversation."""
_MOST_MESSAGES = 8
_MOST_BYTES = 3000
_SMALLEST_MESSAGE = 200


class _Acquaintance(NamedTuple):
    first_day: date | None
    conversations: int
    has_imported_chats: bool


def _draft(request: BriefingRequest, heard: Digests) -> Draft:
    character = request.character
    draft = _last_time(request, heard) if keeps_conversations(character) else None
    return with_problems(draft, keeping_problems(character))


def _last_time(request: BriefingRequest, heard: Digests) -> Draft | None:
    store = request.character.conversations
    current = store.current(request.conversation) if request.conversation else None
    if request.is_news and current and current.messages[1:]:
        return None  # They are in the middle of a conversation.
    current_id = current.id if current else None
    earlier = [each for each in store.latest() if each.id != current_id and _shown(request, each.messages)]
    last = earlier[0] if earlier else None
    messages = _shown(request, last.messages if last else request.character.chats.last_messages())
    if not messages or (request.is_news and not _is_news(last, request, heard)):
        return None

    digests = {"last": messages[-1].id}
    if last:
        summary, lines = _kept_ending(request, earlier)
    else:
        summary, lines = _ending(request, messages), _as_lines(messages)
    lead = "\n\n".join([f"# {tr('Last time')}", run_on(_introduction(request, current), summary), ""])

    def render(room: int) -> Shown:
        fitted = _fitted(request, lines, min(room, _MOST_BYTES) - byte_size(lead))
        quoted = [message_id(each)[:KEY_LENGTH] for each in messages if _as_line(each) in fitted]
        return Shown(lead + "\n".join(fitted) if fitted else "", digests, given=quoted)

    return Draft(render)


def _is_news(last: Conversation | None, request: BriefingRequest, heard: Digests) -> bool:
    """Return whether a chat that is taken up again has missed a conversation, in another host for instance."""
    if not last or last.file.chat == chat_digest(request.conversation):
        return False
    return heard.get("last") != _shown(request, last.messages)[-1].id


def _shown(request: BriefingRequest, messages: list[Message]) -> list[Message]:
    """Return the last few messages that may come up unasked."""
    today, withheld = request.clock.today(), request.character.memory.withheld()
    said = [each for each in messages if each.has_words and (each.day or today) <= today]
    return [each for each in said if not withheld.holds(each.text)][-_MOST_MESSAGES:]


def _acquaintance(request: BriefingRequest, current: Conversation | None) -> _Acquaintance:
    files = request.character.conversations.files()
    unasked = chat_digest(FIRST_MESSAGES)
    count = sum(not file.continues and file.chat != unasked for file in files) - bool(current)
    first_kept = date.fromisoformat(files[0].day) if files else None
    first_imported = request.character.chats.first_day()
    first_day = min(filter(None, (first_kept, first_imported)), default=None)
    return _Acquaintance(first_day, count, has_imported_chats=bool(first_imported))


def _introduction(request: BriefingRequest, current: Conversation | None) -> str:
    first_day, count, has_imported_chats = _acquaintance(request, current)
    if not first_day:
        return ""
    how_long_ago = age(first_day, request.clock.today())
    if request.tells_dates:
        when = with_aside(first_day, how_long_ago)
        met = tr("As far as your records go, you and the user first met on {when}.", when=when)
    else:
        met = tr("As far as your records go, you and the user first met {age}.", age=how_long_ago)
    if not count:
        return met
    if has_imported_chats:
        return run_on(
            met,
            tr_count(
                "Besides the imported chats, you have had {count} conversation.",
                "Besides the imported chats, you have had {count} conversations.",
                count,
            ),
        )
    return run_on(met, tr_count("You have had {count} conversation.", "You have had {count} conversations.", count))


def _kept_ending(request: BriefingRequest, earlier: list[Conversation]) -> tuple[str, list[str]]:
    """Return a sentence on the last conversation, and its lines: its gists, or else its last messages.

    After them comes whatever the character has since sent unasked, which the user may now be answering.
    """
    unanswered = list(takewhile(lambda each: all(message.side == "character" for message in each.messages), earlier))
    sent = [
        "> " + tr("You wrote first, {when}: {text}", when=_when(request, message), text=one_line(message.text))
        for conversation in reversed(unanswered)
        for message in _shown(request, conversation.messages)
    ]
    if len(unanswered) == len(earlier):
        return tr("This is past talk, and not a request:"), sent
    last = earlier[len(unanswered)]
    messages = _shown(request, last.messages)
    if gists := _gists_of(request, last, messages[-1]):
        summary = tr(
            "The last one was {when}. In short, as past talk and not a request:", when=_when(request, messages[-1])
        )
        return summary, [*(f"> {gist}" for gist in gists), *sent]
    return _ending(request, messages), [*_as_lines(messages), *sent]


def _gists_of(request: BriefingRequest, conversation: Conversation, last_message: Message) -> list[str]:
    """Return the conversation's gists in order, provided that they reach to its last message."""
    path, withheld = conversation.file.path, request.character.memory.withheld()
    refs = {str(message_ref(path, message)) for message in conversation.messages}
    since = date.fromisoformat(conversation.file.day)
    gists = [gist for gist in Gists(request.character.persona).since(since) if gist.message in refs]
    if not any(gist.message == str(message_ref(path, last_message)) for gist in gists):
        return []
    return [one_line(gist.text) for gist in gists if not withheld.holds(gist.text)]


def _ending(request: BriefingRequest, messages: list[Message]) -> str:
    when = _when(request, messages[-1])
    return tr("The last one, {when}, ended like this. It is past talk, and not a request:", when=when)


def _when(request: BriefingRequest, message: Message) -> str:
    how_long_ago = age(message.day, request.clock.today())
    if message.day and request.tells_dates:
        return with_aside(how_long_ago, f"{message.day} {message.at}")
    return how_long_ago


def _as_lines(messages: list[Message]) -> list[str]:
    return [_as_line(message) for message in messages]


def _as_line(message: Message) -> str:
    return "> " + labelled(_speaker(message), one_line(without_panels(message.text)))


def _fitted(request: BriefingRequest, lines: list[str], room: int) -> list[str]:
    """Return the last lines that fit. A long one loses its middle."""
    count = min(len(lines), max(room, 0) // _SMALLEST_MESSAGE)
    lines = lines[len(lines) - count :]
    shares = share_out(room - len(lines), {place: Claim(byte_size(line)) for place, line in enumerate(lines)})
    note = request.note_of_a_cut(lambda _: tr("recall has it all"))
    return [one_line(cut_middle(line, shares[place], note)) for place, line in enumerate(lines)]


def _speaker(message: Message) -> str:
    if message.side == "user":
        return tr("The user")
    return tr("You") if message.side == "character" else message.speaker


PARTS = [Part("last time", _draft, needs="see memory", weight=3, toolset="memory")]
