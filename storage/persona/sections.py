"""The eight sections of a persona, in the order in which they are delivered."""

from typing import NamedTuple


class Section(NamedTuple):
    key: str
    file: str
    role: str
    order: int
    private: bool = False
    """Kept from the `shared` audience."""

    @property
    def name(self) -> str:
        """The name of its file or folder on disk."""
        return self.file.rstrip("/")


MEMORY = Section("memory", "MEMORY.md", role="context", order=70, private=True)
DAILY = Section("daily", "memory/", role="context", order=80, private=True)
SECTIONS = (
    Section("soul", "SOUL.md", role="system", order=0),
    Section("identity", "IDENTITY.md", role="system", order=1),
    Section("user", "USER.md", role="context", order=50),
    Section("tools", "TOOLS.md", role="context", order=60),
    MEMORY,
    DAILY,
    Section("agents", "AGENTS.md", role="context", order=110),
    Section("heartbeat", "HEARTBEAT.md", role="context", order=120),
)
