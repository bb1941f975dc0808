"""Every role against every part of the briefing, operation, tool and resource."""

import importlib
import inspect
import pkgutil

import pytest

from inner_life.server import operations
from inner_life.server.briefing.budget import UNLIMITED
from inner_life.server.briefing.parts import PARTS
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.operations.turn import preview
from inner_life.server.roles import ROLES
from inner_life.storage.problems import Refusal
from support import CALLS, contents

# Written out again here, so that a slip in the table is seen.
EVERYONE = {"see character", "see events"}
RIGHTS = {
    "guest": EVERYONE,
    "narrator": EVERYONE | {"see reactions", "see problems", "narrate"},
    "shared": EVERYONE | {"see reactions", "see problems", "narrate", "see persona", "do chores", "react"},
}
RIGHTS["main"] = RIGHTS["shared"] | {"see memory", "write memory", "see diary", "write diary", "be kept"}
RIGHTS["owner"] = RIGHTS["narrator"] | {"see persona", "see memory", "write memory", "see diary", "erase", "edit"}
WORDS = {
    "see character": ["SOULWORD", "IDENTITYWORD", "LOREWORD"],
    "see persona": ["USERWORD", "TOOLSWORD", "AGENTSWORD", "HEARTBEATWORD"],
    "see events": ["EVENTWORD"],
    "see reactions": ["FEELINGWORD", "ACTIONWORD"],
    "see problems": ["261013/events.json"],
    "see memory": ["MEMORYWORD", "DAILYWORD", "DUEWORD", "STORYWORD", "TALKWORD"],
    "see diary": ["diary page"],
    "react": ["life_react"],
}


def every_operation():
    for module in pkgutil.iter_modules(operations.__path__, f"{operations.__name__}."):
        for function in vars(importlib.import_module(module.name)).values():
            if hasattr(function, "needs") and function.__module__ == module.name:
                yield function


@pytest.fixture
def full(home):
    for name in ("SOUL", "IDENTITY", "USER", "TOOLS", "AGENTS", "HEARTBEAT", "MEMORY"):
        home.put(f"openclaw/{name}.md", f"{name}WORD")
    home.put("openclaw/memory/2026-10-14.md", "- DAILYWORD\n- DUEWORD (due 2026-10-15)\n")
    home.put("openclaw/memory/reflections/2026-09.md", "STORYWORD")
    home.put("openclaw/lore/sea.md", "## Sea\n\nalways: true\n\nLOREWORD")
    home.happen("seal", title="EVENTWORD", react={"feeling": "FEELINGWORD", "action": "ACTIONWORD"})
    home.put(".life/261013/events.json", "{")
    home.say("TALKWORD", "--keep-conversations")
    return home


def caller_of(home, role):
    server = home.server(keep_conversations="true")
    character = server._current.get()
    return Caller(Character(character.settings, character.clock), role)


@pytest.mark.parametrize("role", ROLES)
def test_a_briefing_holds_what_the_role_may_see_and_nothing_else(full, role):
    delivery = preview(caller_of(full, role), UNLIMITED)
    for right, words in WORDS.items():
        assert [word for word in words if word in delivery.text] == (words if right in RIGHTS[role] else []), right
    assert {part.needs for part in PARTS if part.name in delivery.shown} <= RIGHTS[role]


@pytest.mark.parametrize("role", ROLES)
def test_each_operation_refuses_a_role_without_its_right(full, role):
    caller, before = caller_of(full, role), contents(full.root)
    found = list(every_operation())
    assert {"take_turn", "search", "remember", "correct", "forget", "narrate", "react", "reflect"} <= {
        function.__name__ for function in found
    }
    for function in found:
        # With too many arguments, one that is let in fails before it does anything.
        too_many = [None] * len(inspect.signature(function).parameters)
        with pytest.raises(TypeError if function.needs in RIGHTS[role] else Refusal) as raised:
            function(caller, *too_many)
        assert getattr(raised.value, "kind", "forbidden") == "forbidden"
    assert contents(full.root) == before


def test_a_guest_gets_nothing_private_by_any_tool_or_resource(full):
    client = full.open(audience="guest", keep_conversations="true")
    tools = client.do("list_tools").tools
    assert {tool.name for tool in tools} == {"wake_up", "life_context", "persona_read"}
    assert client.uris() == ["persona://soul", "persona://identity", "persona://all", "life://window"]
    assert [prompt.name for prompt in client.do("list_prompts").prompts] == ["wake_up"]

    results = [client.do("call_tool", tool.name, CALLS[tool.name]).model_dump_json() for tool in tools]
    everything = "".join([*results, *map(client.read, client.uris())])
    for right, words in WORDS.items():
        assert [word for word in words if word in everything] == (words if right in EVERYONE else []), right
    for section in ("user", "tools", "memory", "daily", "agents", "heartbeat"):
        assert "only for the owner" in client.refused("persona_read", section=section)


def test_a_guest_is_given_no_chores_and_hears_nothing_of_a_reaction(home):
    home.put("openclaw/SOUL.md", "Soul")
    assert "world_brief" not in home.say("Hello", "--audience", "guest")
    home.happen("seal")
    assert "[seal]" in home.say("Hello", "--audience", "guest")
    home.open().call("life_react", eventId="seal", feeling="glad")
    assert home.say("Hello", "--audience", "guest") == ""


def test_a_guests_sub_agent_is_a_guest(full):
    assert "USERWORD" not in full.say("", "--audience", "guest", agent_id="a", hook_event_name="SubagentStart")
