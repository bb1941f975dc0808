"""Keeps what `persona_forget` has withheld from coming up again when a word in it is blanked."""

from collections.abc import Iterator

from inner_life.server.character import Character
from inner_life.storage.forgetting.blanking import Structure, blank
from inner_life.storage.forgetting.matching import Phrase
from inner_life.storage.log import log_failure
from inner_life.storage.memory.changes import apply
from inner_life.storage.memory.withheld import withhold
from inner_life.storage.problems import Refusal


def withhold_blanked_forms(character: Character, phrase: Phrase) -> None:
    """Withhold each withheld text as it will read without `phrase`. It is known by a digest, which will change."""
    withheld = character.memory.withheld()
    if not withheld.keys:
        return
    texts = [text for text in _every_text(character) if withheld.holds(text)]
    blanked = {blank(Structure(text), phrase, whole=False).text for text in texts}.difference(texts)
    if blanked:
        apply(character.memory.files, character.clock.today(), lambda change: withhold(change, blanked))


def _every_text(character: Character) -> Iterator[str]:
    """Yield each note, message, event and reaction."""
    for source in character.sources():
        for unit, files in source.scan_all().items():
            try:
                documents = source.load(unit, files).documents if files else []
            except (Refusal, ValueError) as error:
                log_failure("Could not read a file to see what it withholds", error)
                continue
            yield from (document.text for document in documents)
    if character.life.exists():
        for day in character.life.days():
            yield from (text for event in day.events for text in event.react.values())
