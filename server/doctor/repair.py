"""Throws away every derived file, and makes it again from the files that are the truth."""

from inner_life.server.character import Character
from inner_life.server.operations.traces import remove_leftovers
from inner_life.storage.search.documents import Progress
from inner_life.storage.search.erasing import discard_caches


def rebuild(character: Character, progress: Progress) -> None:
    remove_leftovers(character)
    if not character.diary.root.is_dir():
        return
    discard_caches(character.diary.cache_folder)
    character.diary.rebuild_plugin_index()
    character.diary.index.catch_up(progress)
    if character.has("memory"):
        character.recall_index.catch_up(progress)
