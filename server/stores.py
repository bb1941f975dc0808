"""A character with its diary and search indexes open. Opening touches no file."""

import os
from contextlib import suppress

from inner_life.server.character import Character
from inner_life.server.settings import Settings
from inner_life.storage.clock import Clock
from inner_life.storage.diary.catalog import Catalog
from inner_life.storage.diary.days import Days
from inner_life.storage.diary.writer import DiaryWriter
from inner_life.storage.recollections import Recollections
from inner_life.storage.text import digest


class Stores(Character):
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        super().__init__(settings, clock)
        self.days = Days(self.layout, self.clock)
        self.catalog = Catalog(self.layout, self.days)
        self.writer = DiaryWriter(
            self.layout, self.days, self.clock, max_bytes=settings.max_bytes, index_limit=settings.index_limit
        )
        life = self.life if self.has_past() else None
        # Several characters may share one diary folder, and each of these changes what their cache holds.
        view = (settings.persona_folder, settings.named, settings.timezone, settings.follow_links, bool(life))
        name = f"recall-{digest(f'{os.path.realpath(settings.workspace)} {view}')[:16]}"
        self.recollections = Recollections(life, self.persona, self.clock, self.layout.cache, name)

    def diary_problems(self) -> list[str]:
        """As of the catalog's last answer."""
        return self.days.problems() + [problem for _, problem in self.catalog.index.problems]

    def make_room_for_caches(self) -> None:
        """They live in the diary's folder, which a character that never wrote doesn't have."""
        with suppress(OSError):  # Then they live in memory.
            self.layout.create()
