"""Claude Code."""

from inner_life.server.hooks.dialect import Dialect
from inner_life.server.hooks.payload import Payload


class ClaudeCode(Dialect):
    def as_usual(self, payload: Payload) -> Payload:
        # Its `cwd` follows each `cd`, and this variable stays the folder where the conversation started.
        return payload | {"cwd": self.environment.get("CLAUDE_PROJECT_DIR") or payload.get("cwd")}
