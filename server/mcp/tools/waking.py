"""`wake_up`, for hosts that have no hook."""

from inner_life.schemas.base import Arguments
from inner_life.schemas.life import Briefing
from inner_life.server.caller import Caller
from inner_life.server.language import phrase
from inner_life.server.mcp.tools.tool import InMarkdown, Tool, budget_of
from inner_life.server.operations.turn import Turn, new_conversation_id, take_turn


def wake_up(caller: Caller, _: Arguments | None = None) -> InMarkdown:
    conversation = new_conversation_id()
    text = take_turn(caller, Turn(conversation, budget_of(caller), route="wake_up", afresh=True))
    return InMarkdown(Briefing(conversation=conversation, text=text), text)


TOOLS = (
    Tool(
        name="wake_up",
        description=phrase(
            "Call this first, before your first reply in a conversation, unless you have had your briefing: "
            "who you are, the time, and what has just happened in your life."
        ),
        arguments=Arguments,
        result=Briefing,
        handle=wake_up,
        needs="see character",
        idempotent=False,
        varies_by_audience=True,
        in_markdown=True,
    ),
)
