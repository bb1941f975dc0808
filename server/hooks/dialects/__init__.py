"""The dialect of each host that has a hook or a plugin, by the name that `hook --host` takes."""

from inner_life.server.hooks.dialect import Dialect
from inner_life.server.hooks.dialects.claude_code import ClaudeCode
from inner_life.server.hooks.dialects.cursor import Cursor
from inner_life.server.hooks.dialects.gemini import Gemini
from inner_life.server.hooks.dialects.kimi import Kimi
from inner_life.server.hooks.dialects.openclaw import OpenClaw
from inner_life.server.hooks.dialects.opencode import OpenCode
from inner_life.server.hooks.dialects.qwen import Qwen

DIALECTS: dict[str, type[Dialect]] = {
    "dsh": Dialect,
    "claude-code": ClaudeCode,
    "codex": Dialect,
    "gemini": Gemini,
    "qwen": Qwen,
    "kimi": Kimi,
    "opencode": OpenCode,
    "openclaw": OpenClaw,
    "cursor": Cursor,
}
