"""The tools, a module for each toolset."""

from inner_life.server.mcp.tools import diary, life, memory, persona, recall, reflection, waking, world
from inner_life.server.mcp.tools.tool import Tool
from inner_life.server.roles import Role, may

ALWAYS = waking.TOOLS
BY_TOOLSET = {
    "diary": diary.TOOLS,
    "life": life.TOOLS,
    "persona": persona.TOOLS,
    "world": world.TOOLS,
    "memory": (*recall.TOOLS, *memory.TOOLS, *reflection.TOOLS),
}


def offered(toolsets: tuple[str, ...], role: Role) -> dict[str, Tool]:
    """Return the tools of these toolsets that this role may use, by name."""
    tools = (*ALWAYS, *(tool for name in toolsets for tool in BY_TOOLSET[name]))
    return {tool.name: tool for tool in tools if may(role, tool.needs)}
