"""The floor: the SDK's server with one tool that does nothing."""

from mcp.server import MCPServer

server = MCPServer("bare", log_level="WARNING")


@server.tool()
async def nothing() -> str:
    return ""


server.run()
