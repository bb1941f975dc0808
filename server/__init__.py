"""The MCP server and its commands. Private to inner-life: nothing here is a public API."""


def version() -> str:
    from importlib.metadata import version  # Too slow to load for the hook.

    return version("inner-life-mcp")
