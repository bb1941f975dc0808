"""The names that an import or an export uses for the character and the user."""

import re

from inner_life.server.character import Character
from inner_life.server.importing import persona_files
from inner_life.server.importing.records import card_record
from inner_life.server.language import tr

# "They are called Sam.", "- **Name:** Sam" and "称呼：小林", at the start of a line.
_USER_NAME = re.compile(
    r"""
    ^[-*+ \t]*
    (?: (?: (?:full[ ]|nick|preferred[ ])?name | what[ ]to[ ]call[ ]them | 名字|姓名|昵称|称呼 ) [* \t]* [:：]
      | (?:they[ ]are|i[ ]am|i'm)[ ]called | (?:my|their|his|her)[ ]name[ ]is | call[ ](?:me|them)
      | 对方叫 | 我叫 | 叫我
    )
    [* \t"“「]* (?P<name> [^\W_][^\n,.;()"”」，。；（）*_]{0,40}? ) [ \t]* (?: [,.;("”」，。；（*_] | $ )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def user_name(character: Character, given: str) -> str:
    """Return the name for `{{user}}`: the one given now, else the one given with the card."""
    return given or card_record(character).user or tr("User")


def names_in_user_file(character: Character) -> list[str]:
    """Return the names that `USER.md` gives the user."""
    return [found["name"] for found in _USER_NAME.finditer(_persona_text(character, "USER.md"))]


def character_name(character: Character) -> str:
    """Return the character's name, or its folder's if it has none."""
    return given_name(character) or character.settings.workspace.name


def given_name(character: Character) -> str:
    """Return the name in `IDENTITY.md`, else the card's, else nothing."""
    return persona_files.name_in(_persona_text(character, "IDENTITY.md")) or card_record(character).name


def _persona_text(character: Character, name: str) -> str:
    path = character.persona.find(name, [])
    return character.persona.reader.text(path, []) if path else ""
