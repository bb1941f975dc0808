"""Sends the message that the character has waiting to its owner, and adds it to that chat's history."""

from aiocqhttp.exceptions import ActionFailed, ApiNotAvailable
from astrbot.api.event import MessageChain
from astrbot.api.star import Context
from astrbot.core.utils.session_lock import session_lock_manager

from .owner import Speaker
from .server import Server
from .words import Words


async def speak_first(context: Context, server: Server, words: Words, owner: Speaker) -> None:
    # A message is handed out only once, so it stays in the outbox while it couldn't arrive.
    if not await _is_online(context, owner.platform):
        return
    message = (await server.api("POST", "outbox"))["message"]
    if not message:
        return
    # A turn that is under way would save its own copy of the history over ours.
    async with session_lock_manager.acquire_lock(owner.chat):
        await context.send_message(owner.chat, MessageChain().message(message))
        conversations = context.conversation_manager
        conversation = await conversations.get_curr_conversation_id(owner.chat)
        conversation = conversation or await conversations.new_conversation(owner.chat)
        # Some models refuse a history in which the two sides don't take turns.
        silence = {"role": "user", "content": words.say("wrote first")}
        await conversations.add_message_pair(conversation, silence, {"role": "assistant", "content": message})


async def _is_online(context: Context, platform_id: str) -> bool:
    """Only of OneBot, whose QQ login often lapses, can we ask more than whether it is turned on."""
    platform = context.get_platform_inst(platform_id)
    if not platform or platform.meta().name != "aiocqhttp":
        return bool(platform)

    try:
        status = await platform.get_client().get_status()
    except ActionFailed:  # It answers, but not to this.
        return True
    except ApiNotAvailable:
        return False
    return (status or {}).get("online") is not False
