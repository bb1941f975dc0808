"""One character's stores, opened from the settings. Light enough for the hook: it loads no search engine."""

import os

from inner_life.server.settings import FILE_NAME, Settings
from inner_life.storage.clock import Clock
from inner_life.storage.conversations import Conversations
from inner_life.storage.diary.layout import Layout
from inner_life.storage.errors import Refusal
from inner_life.storage.life.folders import LifeFolders
from inner_life.storage.persona.store import PersonaStore
from inner_life.storage.workspace import Workspace, is_within


class Character:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        workspace = Workspace(settings.workspace, settings.follow_links)
        self.settings = settings
        self._diary_is_trusted = settings.named or settings.follow_links or settings.sources["dir"] != FILE_NAME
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

    def has_past(self) -> bool:
        """Whether its past events count, in `recall` and in an export."""
        return self.has("life") or self.has("world")

    def vet_diary(self) -> None:
        """A stranger's checkout may bring a diary whose links would have us read or write the user's own files."""
        if self._diary_is_trusted:
            return
        for folder, folders, files in os.walk(self.layout.root):
            for path in (os.path.join(folder, name) for name in (*folders, *files)):
                if os.path.islink(path) and not is_within(path, self.layout.root):
                    raise Refusal(
                        "The diary holds a link that leaves it. To use it, pass --workspace or --follow-links."
                    )
        self._diary_is_trusted = True
