"""One character, opened from the settings. Opening touches no file, and loads no search engine."""

import math
import os
import re
from typing import TYPE_CHECKING

from inner_life.server.language import tr
from inner_life.server.roles import ROLES
from inner_life.server.settings import FILE_NAME, Settings
from inner_life.storage.chats.chats import Chats
from inner_life.storage.chats.conversations import Conversations
from inner_life.storage.clock import Clock, system_zone
from inner_life.storage.diary.diary import Diary
from inner_life.storage.diary.layout import Layout
from inner_life.storage.files.workspace import OwnedFiles, Workspace, any_case
from inner_life.storage.lazy import made_once
from inner_life.storage.life.life import Life
from inner_life.storage.lore.lore import Lore
from inner_life.storage.memory.memory import Memory
from inner_life.storage.persona.persona import Persona
from inner_life.storage.state.deliveries import Deliveries
from inner_life.storage.text import digest

if TYPE_CHECKING:
    from inner_life.storage.chats.source import ChatSource
    from inner_life.storage.search.documents import Source
    from inner_life.storage.search.index import SearchIndex

CARD_DATA = "card-data"
"""In the persona's folder: what an import keeps for an export."""
_INDEXING_SECONDS_A_TURN = 0.2
_NAME_LINE = r"(?im)^[-*_ \t]*+(?:name|what to call them|名字|姓名|名称|称呼)[*_ ]*+[:：](.{1,80})$"


class Character:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.clock = clock or Clock(settings.timezone)
        self.workspace = Workspace(settings.workspace, settings.follow_links)
        self.diary = Diary(
            Layout(settings.dir, hidden=settings.hidden, salt=settings.salt, workspace=settings.workspace),
            self.clock,
            max_bytes=settings.max_bytes,
            index_limit=settings.index_limit,
            is_trusted=settings.named or settings.follow_links or settings.sources["dir"] != FILE_NAME,
        )
        memo = settings.state_folder / f"milestones-{digest(str(settings.workspace))[:16]}.json"
        self.life = Life(self.workspace, self.clock, memo=memo)
        self.persona = Persona(self.workspace, settings.persona_folder, root_may_serve=settings.named)
        self.memory = Memory(self.persona, self.clock, memo_folder=settings.state_folder)
        self.lore = Lore(self.persona)
        self.chats = Chats(self.persona)
        self.conversations = Conversations(self.persona, self.clock)
        self.deliveries = {
            role: Deliveries(settings.state_folder, settings.workspace, role, self.clock) for role in ROLES
        }

    def has(self, toolset: str) -> bool:
        return toolset in self.settings.toolsets

    def has_past(self) -> bool:
        """Return whether its past events count, in `recall` and in an export."""
        return self.has("life") or self.has("world")

    def exists(self) -> bool:
        """Return whether the workspace holds a character. A host runs the hook in every folder, and most don't."""
        return self.life.exists() or os.path.lexists(self.persona.folder())

    def owned_files(self) -> list[OwnedFiles]:
        """Return every file that is the character's."""
        root = self.workspace.root
        settings = OwnedFiles(part="settings", root=root, tops=[any_case(root, FILE_NAME)], boundary=self.workspace)
        stores = (self.diary, self.life, self.persona, self.memory, self.lore)
        return [*(store.owned_files() for store in stores), self.persona.owned_files_in(CARD_DATA), settings]

    @made_once
    def recall_index(self) -> "SearchIndex":
        """The index of every source but the diary, which has one of its own."""
        return self._open_index(time_limit=math.inf)

    @made_once
    def turn_index(self) -> "SearchIndex":
        """The same cache as `recall_index`, for a turn, which can't wait for a long catching up."""
        return self._open_index(time_limit=_INDEXING_SECONDS_A_TURN)

    def _open_index(self, time_limit: float) -> "SearchIndex":
        # Most turns of the hook search for nothing, and needn't load the engine.
        from inner_life.storage.files.watch import Watch
        from inner_life.storage.search.index import SearchIndex

        settings, sources = self.settings, self.sources()
        # Several characters may share one diary folder, and each of these changes what their cache holds.
        view = (
            os.path.realpath(settings.workspace),
            os.path.realpath(self.persona.folder()),
            settings.timezone or system_zone(),
            settings.language,
            settings.follow_links,
            [source.name for source in sources],
        )
        name = f"recall-{digest(repr(view))[:16]}"
        return SearchIndex(self.diary.cache_folder, name, map(Watch, sources), time_limit=time_limit)

    def sources(self) -> "list[Source]":
        """Return what `recall` searches besides the diary."""
        from inner_life.storage.memory.source import MemorySource

        reaction_labels = {
            "feeling": tr("Feeling: "),
            "thought": tr("Thought: "),
            "action": tr("Action: "),
            "done": tr("Done: "),
        }
        sources: list[Source | None] = [
            self.life.source(reaction_labels) if self.has_past() else None,
            MemorySource(self.memory.files, self.clock),
            self.lore.source() if self.has("persona") else None,
            self.chat_source(),
        ]
        return [source for source in sources if source]

    def chat_source(self) -> "ChatSource":
        """Return kept conversations and imported chats as one source, which can also `find` a message by its ref."""
        from inner_life.storage.chats.source import ChatSource

        return ChatSource(self.chats, self.conversations, self.clock, lambda: self.names_in("IDENTITY.md"))

    def names_in(self, file: str) -> list[str]:
        """Return the names that `IDENTITY.md` or `USER.md` gives, on lines such as "- **Name:** Wren"."""
        path = self.persona.find(file, [])
        text = self.persona.reader.text(path, []) if path else ""
        return [name.strip("*_ \t") for name in re.findall(_NAME_LINE, text)]
