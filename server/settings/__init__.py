"""The settings: their keys, and how each is settled."""

from inner_life.server.settings.loading import (
    CONTEXT_BUDGET,
    DEFAULT,
    FILE_NAME,
    HOOK_BUDGET,
    TOOL_BUDGET,
    Settings,
    default_diary,
    dsh_home,
    load_settings,
    unknown_variables,
)

__all__ = [
    "CONTEXT_BUDGET",
    "DEFAULT",
    "FILE_NAME",
    "HOOK_BUDGET",
    "TOOL_BUDGET",
    "Settings",
    "default_diary",
    "dsh_home",
    "load_settings",
    "unknown_variables",
]
