"""How the persona, events, notes and messages are put to a model. Several jobs show the same things."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from inner_life.server.character import Character
from inner_life.server.jobs.prompts import PromptSection, quoted
from inner_life.server.jobs.talks import Said
from inner_life.server.language import labelled, listed, run_on, tr, with_aside
from inner_life.server.language.dates import weekday
from inner_life.storage.life.events import Event
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.relationship.gists import Gist, Gists
from inner_life.storage.relationship.us import Us
from inner_life.storage.text import one_line

_LONGEST_ITEM = 400
_LATIN_WORD = re.compile(r"[^\W\d\u3400-\u9fff]{4,}")
_CHINESE_PAIR = re.compile(r"(?=([\u3400-\u9fff]{2}))")


def day_in_words(day: date) -> str:
    """Return a date with its weekday, which models miscount."""
    return f"{day} {weekday(day)}"


def lines_of(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def persona_section(character: Character, weight: int = 2) -> PromptSection:
    """Return who the character is. It holds nothing of `USER.md` or of memory."""
    if not character.has("persona"):
        return PromptSection("character", [])
    texts = [character.persona.read(section, []) for section in SECTIONS if section.key in ("soul", "identity")]
    texts += [entry.text for entry in character.lore.entries([]) if entry.is_live and entry.portrait]
    return PromptSection("character", lines_of("\n".join(texts)), weight)


def us_section(character: Character) -> PromptSection:
    text = Us(character.persona).text() if character.has("memory") else ""
    return PromptSection("between_us", lines_of(text), weight=2)


def latest_gists(character: Character) -> Iterator[Gist]:
    """Yield the gists that may come up, newest first."""
    if character.has("memory"):
        withheld = character.memory.withheld()
        yield from (gist for gist in Gists(character.persona).newest_first() if not withheld.holds(gist.text))


def event_line(event: Event, character: Character, *, with_id: bool = False) -> str:
    """Return what happened, without how the character took it."""
    time = character.clock.local(event.time)
    title = with_aside(event.title, listed(event.actors)) if event.actors else event.title
    details = one_line(run_on(event.description, event.impact), _LONGEST_ITEM)
    line = one_line(f"{time:%m-%d %H:%M} {labelled(title, details) if details else title}")
    return f"[{one_line(event.id)}] {line}" if with_id else line


def intention_line(intention: Event, character: Character) -> str:
    day = character.clock.local(intention.time).date()
    text = labelled(day_in_words(day), one_line(intention.react["action"], _LONGEST_ITEM))
    return f"[{one_line(intention.id)}] {text}"


def note_line(filed: FiledNote) -> str:
    text = one_line(filed.note.text, _LONGEST_ITEM)
    pieces = [str(filed.day or ""), labelled(one_line(filed.subject, 60), text) if filed.subject else text]
    return " ".join(filter(None, [*pieces, filed.note.marks.for_display()]))


def said_line(said: Said, text: str) -> str:
    """Return some `text` of a message, after who said it."""
    speaker = tr("User") if said.is_user else tr("Character")
    return labelled(speaker, quoted(text))


def most_related_first(notes: Iterable[FiledNote], text: str) -> list[FiledNote]:
    """Return the notes by how many words they share with `text`. Equals keep their order."""
    words = _words(text)

    def shared(filed: FiledNote) -> int:
        return len(words & _words(f"{filed.subject} {filed.note.text}"))

    return sorted(notes, key=shared, reverse=True)


def _words(text: str) -> set[str]:
    return {*_LATIN_WORD.findall(text.casefold()), *_CHINESE_PAIR.findall(text)}
