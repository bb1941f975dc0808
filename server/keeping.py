"""Whether a character's conversations are kept, and what stands in the way if they should be."""

from datetime import timedelta

from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.settings import FILE_NAME, Settings
from inner_life.storage.state.keeping import KeepingRecord

_FAILURE_IS_NEWS = timedelta(days=7)


def keeping_record(settings: Settings) -> KeepingRecord:
    return KeepingRecord(settings.state_folder, settings.workspace)


def trust_folder(settings: Settings) -> None:
    """Record that the owner has named, made or connected this folder, so that its settings may turn keeping on."""
    keeping_record(settings).trust_folder()


def keeps_conversations(character: Character) -> bool:
    settings = character.settings
    if not (settings.keep_conversations and character.has("memory")):
        return False
    is_set_by_the_folder = settings.sources["keep_conversations"] == FILE_NAME
    return settings.named or not is_set_by_the_folder or keeping_record(settings).is_trusted()


def keeping_problems(character: Character) -> list[str]:
    """Return a sentence for each reason why talk that should be kept is not."""
    settings, clock = character.settings, character.clock
    if not (settings.keep_conversations and character.has("memory")):
        return []
    if not keeps_conversations(character):
        return [
            tr(
                "Conversations aren't being kept, since this folder may be someone else's. "
                "If it is the user's own, they can run `inner-life doctor --workspace .` in it once."
            )
        ]
    failed = keeping_record(settings).last_failure()
    if not failed:
        return []
    # After a long absence, the failure is still the last thing that happened.
    last_visit = character.deliveries["main"].last_visit() or failed
    if last_visit - failed > _FAILURE_IS_NEWS:
        return []
    return [
        tr(
            "A message of {time:%Y-%m-%d %H:%M} could not be kept. Check the free space, and the permissions of "
            "memory/conversations. `inner-life doctor --fix` clears this notice.",
            time=clock.local(failed),
        )
    ]
