"""Every character that sets no `dir` has the same diary. This notices when two do."""

from collections.abc import Iterator
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.language import listed, tr
from inner_life.server.settings import DEFAULT, Settings, default_diary, load_settings
from inner_life.storage.problems import Refusal
from inner_life.storage.state import diary_users


def note_use(settings: Settings) -> None:
    # A host starts a server in any folder, and most hold no character.
    if settings.shared or not (settings.named or Character(settings).exists()):
        return
    note = diary_users.add_user if _has_default_diary(settings) else diary_users.remove_user
    note(default_diary(), settings.workspace)


def forget_use(settings: Settings) -> None:
    """Until a server next starts there."""
    diary_users.remove_user(default_diary(), settings.workspace)


def sharing_warnings(settings: Settings) -> Iterator[str]:
    """None for a `dir` that the user chose."""
    if settings.sources["dir"] != DEFAULT or not _has_default_diary(settings):
        return
    others = diary_users.other_users(settings.dir, settings.workspace)
    if folders := [str(folder) for folder in others if _still_has_it(folder)]:
        yield tr(
            "Warning: this character shares the default diary, {diary}, with: {folders}. Each can read what another "
            'wrote. To give one a new diary of its own, put dir = ".diary" in its inner-life.toml.',
            diary=settings.dir,
            folders=listed(folders),
        )


def _has_default_diary(settings: Settings) -> bool:
    return "diary" in settings.toolsets and not settings.shared and settings.dir == default_diary()


def _still_has_it(workspace: Path) -> bool:
    try:
        return _has_default_diary(load_settings({"workspace": str(workspace)}))
    except Refusal:
        return False
