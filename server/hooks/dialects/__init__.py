"""The dialect of each host that has a hook or a plugin."""

from importlib import import_module

from inner_life.server.hooks.dialect import Dialect

DIALECTS = {
    "dsh": None,
    "claude-code": "claude_code.ClaudeCode",
    "codex": None,
    "gemini": "gemini.Gemini",
    "qwen": "qwen.Qwen",
    "kimi": "kimi.Kimi",
    "opencode": "opencode.OpenCode",
    "openclaw": "openclaw.OpenClaw",
    "cursor": "cursor.CursorDialect",
}
"""The module and the class for each name that `hook --host` takes. None stands for the usual dialect."""


def dialect_of(host: str) -> type[Dialect]:
    """Return a host's dialect, without loading the others."""
    name = DIALECTS.get(host)
    if not name:
        return Dialect
    module, _, class_name = name.partition(".")
    dialect: type[Dialect] = getattr(import_module(f"{__name__}.{module}"), class_name)
    return dialect
