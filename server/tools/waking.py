"""`wake_up`, for hosts that have no hook."""

import os

from inner_life.schemas.base import Arguments
from inner_life.schemas.life import Briefing
from inner_life.server.delivery.courier import Courier
from inner_life.server.tools.tool import Call, InMarkdown, Tool


def new_conversation() -> str:
    return f"c-{os.urandom(5).hex()}"


def wake_up(call: Call, _: Arguments | None = None) -> InMarkdown:
    conversation = new_conversation()
    text = Courier(call.stores, shared=call.shared).wake(conversation, call.budget)
    return InMarkdown(Briefing(conversation=conversation, text=text), text)


TOOLS = (
    Tool(
        "wake_up",
        "Your briefing: who you are, the time, and what has just happened in your life. Needless if you have had it.",
        Arguments,
        Briefing,
        wake_up,
        idempotent=False,
    ),
)
