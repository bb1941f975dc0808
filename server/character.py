"""One character's stores, opened from the settings. Light enough for the hook: it loads no search engine."""

from inner_life.server.settings import Settings
from inner_life.storage.clock import Clock
from inner_life.storage.conversations import Conversations
from inner_life.storage.diary.layout import Layout
from inner_life.storage.life.folders import LifeFolders
from inner_life.storage.persona.store import PersonaStore
from inner_life.storage.workspace import Workspace


class Character:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        workspace = Workspace(settings.workspace, settings.follow_links)
        self.settings = settings
        self.clock = clock or Clock(settings.timezone)
        self.life = LifeFolders(workspace, self.clock)
        self.layout = Layout(settings.dir, hidden=settings.hidden, salt=settings.salt, workspace=settings.workspace)
        self.conversations = Conversations(settings.workspace, self.clock)
        self.persona = PersonaStore(
            workspace,
            settings.persona_folder,
            self.clock,
            root_may_serve=settings.named,
            notes=settings.daily_notes,
            note_bytes=settings.daily_note_bytes,
        )

    def has(self, toolset: str) -> bool:
        return toolset in self.settings.toolsets
