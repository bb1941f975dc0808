"""What the plugin for AstrBot says in a chat, and its settings on AstrBot's dashboard. It fills in each {name}."""

from typing import Any, NamedTuple

from inner_life.server.language import phrase

DESCRIPTION = phrase("Gives your companion a memory, a life and a diary.")

WORDS = {
    "down": phrase(
        "[inner-life] I can't reach the character's memory, so the chat goes on without it. To see why, run "
        "`inner-life doctor`. {cause}"
    ),
    "slow": phrase(
        "[inner-life] The character's memory was too slow to answer. Whenever it is, the chat goes on without it."
    ),
    "not kept": phrase("[inner-life] Your latest messages could not be kept yet. I will go on trying. {cause}"),
    "no owner": phrase(
        "[inner-life] I don't know who the character's owner is, so everyone is a guest and nothing is remembered. "
        'If it is you, add {account} to "Owner" in the plugin\'s settings.'
    ),
    "only owner": phrase(
        "[inner-life] This is for the character's owner, in a private chat. The plugin's settings say who that is."
    ),
    "usage": phrase("[inner-life] Send /innerlife, /innerlife jobs on|off, or /innerlife first on|off."),
    "keeping": phrase("[inner-life] You are the owner, and this chat is remembered."),
    "not keeping": phrase(
        "[inner-life] You are the owner, but conversations aren't kept. To keep them, set keep_conversations = true "
        "in inner-life.toml, and add memory to its toolsets."
    ),
    "jobs on": phrase("It lives between chats, on AstrBot's model. To stop: /innerlife jobs off"),
    "jobs off": phrase(
        "It can take notes, live its days and write its diary between chats. That spends your tokens: about five "
        "requests a day, and 30 at most. To allow it: /innerlife jobs on"
    ),
    "first on": phrase("It may write to you first, at most once a day. To stop: /innerlife first off"),
    "first off": phrase("It never writes to you first. To allow it: /innerlife first on"),
    "first needs jobs": phrase("A job writes that message, so none comes until jobs run."),
    "last job": phrase("Last job: {summary}"),
    "no model": phrase("The model for jobs is missing or turned off. Choose one in the plugin's settings."),
    "tool failed": phrase("inner-life doesn't answer. Go on without this tool. {cause}"),
    "wrote first": phrase("(The user said nothing here. You wrote to them first.)"),
}


class Setting(NamedTuple):
    label: str
    hint: str
    schema: dict[str, Any]
    """The rest of its entry in `_conf_schema.json`."""


SETTINGS = {
    "owner": Setting(
        phrase("Owner"),
        phrase(
            "Your own accounts, one an entry, as /sid shows them. Only these get the memory and the diary, and only "
            "in a private chat. If it is empty and AstrBot has one admin, that admin is filled in."
        ),
        {"type": "list", "default": []},
    ),
    "jobs": Setting(
        phrase("Let it live between chats"),
        phrase(
            "It takes notes, lives its days and writes its diary. That spends your tokens: about five requests a "
            "day, and 30 at most."
        ),
        {"type": "bool", "default": False},
    ),
    "jobs_model": Setting(
        phrase("Model for that"),
        phrase("If it is empty, the model of the owner's chat is used."),
        {"type": "string", "default": "", "_special": "select_provider"},
    ),
    "tools": Setting(
        phrase("Tools in the owner's chat"),
        phrase(
            "They let it search its memory, forget on request and use its diary. AstrBot shows what a tool reads "
            "and writes in its log and its history. Remembering works without them."
        ),
        {"type": "bool", "default": True},
    ),
    "wait_seconds": Setting(
        phrase("Seconds to wait for the memory"),
        phrase("After this, the reply is written without it."),
        {"type": "int", "default": 5},
    ),
}
