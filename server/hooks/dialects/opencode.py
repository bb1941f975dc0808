"""OpenCode. Our plugin sends the usual payloads."""

from inner_life.server.hooks.dialect import Dialect


class OpenCode(Dialect):
    tool_prefix = "inner-life_"
