"""The eight sections of a persona, in the order in which they are delivered."""

from typing import NamedTuple


class Section(NamedTuple):
    key: str
    file: str
    title: str
    role: str
    order: int
    private: bool = False
    """Kept from the `shared` audience."""

    @property
    def name(self) -> str:
        """Of its file or folder on disk."""
        return self.file.rstrip("/")


SECTIONS = (
    Section("soul", "SOUL.md", "Your soul", "system", 0),
    Section("identity", "IDENTITY.md", "Who you are", "system", 1),
    Section("user", "USER.md", "Your user", "context", 50),
    Section("tools", "TOOLS.md", "Your notes on tools", "context", 60),
    Section("memory", "MEMORY.md", "What you remember", "context", 70, private=True),
    Section("daily", "memory/", "Your daily notes", "context", 80, private=True),
    Section("agents", "AGENTS.md", "How you work", "context", 110),
    Section("heartbeat", "HEARTBEAT.md", "What you check on", "context", 120),
)
