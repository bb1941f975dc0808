"""Takes a forgotten matter out of `us`, its earlier versions and the gists."""

from collections.abc import Callable, Collection

from inner_life.storage.memory.files import EARLIER_US_FOLDER, US_FILE
from inner_life.storage.persona.persona import Persona
from inner_life.storage.relationship.gists import Gist, Gists
from inner_life.storage.relationship.private_files import PrivateFiles
from inner_life.storage.relationship.us import WRITTEN_FILE


def erase_matter(persona: Persona, holds: Callable[[str], bool], messages: Collection[str] = ()) -> None:
    """Drop each line and gist for which `holds` is true, and each gist that ends at one of `messages`, by its ref."""

    def without_it(text: str) -> str:
        return "".join(line for line in text.splitlines(keepends=True) if not (line.strip() and holds(line)))

    def is_unwanted(gist: Gist) -> bool:
        return gist.message in messages or holds(" ".join((gist.text, *gist.cues)))

    files = PrivateFiles(persona)
    for name in (US_FILE, WRITTEN_FILE, *files.markdown_in(EARLIER_US_FOLDER)):
        if files.path(name).exists():
            files.rewrite(name, without_it)
    Gists(persona).remove(is_unwanted)
