"""Finds a text in all that a character has kept, and erases it for good. Only the owner may."""

import sqlite3

from inner_life.server.caller import Caller
from inner_life.server.forgetting.contents import ContentSearch
from inner_life.server.forgetting.names import search_names
from inner_life.server.forgetting.places import Findings
from inner_life.server.forgetting.withheld import withhold_blanked_forms
from inner_life.server.inventory import take_inventory
from inner_life.server.language import tr
from inner_life.server.language.problems import explain
from inner_life.server.operations.operation import operation
from inner_life.server.operations.traces import clear_traces
from inner_life.storage.forgetting.matching import Phrase
from inner_life.storage.forgetting.record import ForgottenTexts
from inner_life.storage.problems import Refusal
from inner_life.storage.text import BLANK

_LONGEST_TEXT = 2000


@operation(needs="erase")
def find(caller: Caller, text: str, *, whole: bool = False) -> Findings:
    """Return what `erase` would erase, and change nothing."""
    findings = Findings()
    _search(caller, _phrase(text), findings, whole=whole, erase=False)
    return findings


@operation(needs="erase")
def erase(caller: Caller, text: str, *, whole: bool = False) -> Findings:
    """Blank a text, or with `whole` take out each entry, note, message and event that holds it.

    One failure stops no other step. The text is gone only if the findings have no problems.
    """
    character = caller.character
    phrase = _phrase(text)
    findings = Findings()
    try:
        withhold_blanked_forms(character, phrase)
    except (OSError, Refusal) as error:
        findings.problems.append(explain(error))
    _search(caller, phrase, findings, whole=whole, erase=True)
    try:
        clear_traces(character)  # Even if it stands nowhere now: it may have been deleted by hand.
    except (OSError, sqlite3.Error, Refusal) as error:
        findings.problems.append(tr("The caches may still hold it: {problem}", problem=explain(error)))
    # A new persona folder would hide one at the workspace's root.
    if phrase.fingerprint and character.exists() and not character.persona.is_overlooked():
        try:
            ForgottenTexts(character.persona).add(phrase.fingerprint, whole=whole)
        except (OSError, Refusal) as error:
            findings.problems.append(tr("An import may bring it back: {problem}", problem=explain(error)))
    return findings


def _phrase(text: str) -> Phrase:
    if not text.replace(BLANK[0], "").strip() or len(text) > _LONGEST_TEXT:
        raise Refusal(tr("Give the text to forget, in at most {most:,} characters.", most=_LONGEST_TEXT))
    return Phrase(text)


def _search(caller: Caller, phrase: Phrase, findings: Findings, *, whole: bool, erase: bool) -> None:
    character = caller.character
    members = take_inventory(character, findings.problems)
    contents = ContentSearch(character, phrase, findings, whole=whole)
    for done, member in enumerate(members, 1):
        caller.progress(done, len(members))
        contents.search(member, erase=erase)
    # With `whole`, a file's name is what marks its notes. It must last until they are gone.
    search_names(character, phrase, findings, erase=erase and not (whole and findings.failed))
