"""The hosts that `connect` knows, one to a module."""

from inner_life.server.hosts.known import (
    cherry_studio,
    claude_code,
    claude_desktop,
    codex,
    cursor,
    dsh,
    gemini,
    kimi,
    lm_studio,
    openclaw,
    opencode,
    qwen,
)

_IN_ORDER = (
    dsh.HOST,
    claude_code.HOST,
    codex.HOST,
    gemini.HOST,
    qwen.HOST,
    kimi.HOST,
    opencode.HOST,
    openclaw.HOST,
    cursor.HOST,
    claude_desktop.HOST,
    lm_studio.HOST,
    cherry_studio.HOST,
)
HOSTS = {host.name: host for host in _IN_ORDER}
NAMES = tuple(HOSTS)
