"""Keeps the owner's private life out of the repositories that they work in."""

import os
from pathlib import Path

from inner_life.server.settings.loading import Settings


def as_started_in(settings: Settings, folder: str | Path) -> Settings:
    """Return the settings for a conversation that starts in `folder`.

    With `guest_in_repositories`, they are a guest's in a git repository that doesn't hold the character.
    """
    if not settings.guest_in_repositories:
        return settings
    repository = _repository_around(folder)
    if not repository or _holds_character(repository, settings):
        return settings
    # In the flags too, so that it holds when a server reads its settings again.
    return settings._replace(audience="guest", flags={**settings.flags, "audience": "guest"})


def _repository_around(folder: str | Path) -> Path | None:
    """Return the root of the nearest repository. In a worktree or a submodule, `.git` is a file."""
    start = Path(os.path.realpath(folder))
    for candidate in (start, *start.parents):
        if os.path.lexists(candidate / ".git"):
            return candidate
    return None


def _holds_character(repository: Path, settings: Settings) -> bool:
    # The persona's folder may be a repository of its own, within the workspace.
    for folder in (settings.workspace, settings.persona_folder):
        resolved = Path(os.path.realpath(folder))
        # By identity, since two spellings name one folder on a disk that ignores letter case.
        if any(parent.exists() and parent.samefile(repository) for parent in (resolved, *resolved.parents)):
            return True
    return False
