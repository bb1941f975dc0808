"""Where a card's texts stand in the persona's files and `WORLD.md`, and how they are read back. Pure.

The wording is part of the files' format: an export must know it in both languages, whichever is spoken now.
"""

import re
from collections.abc import Mapping

from inner_life.server.importing.card import NOTE
from inner_life.server.importing.macros import NEXT_EXAMPLE
from inner_life.storage.lore.opening import NO_SCENARIO, WORLD_TITLE
from inner_life.storage.text import one_line

_HEADINGS = {
    "personality": {"en": "## Your personality", "zh": "## 你的性格"},
    "system_prompt": {"en": "## How to play your part", "zh": "## 怎样扮演"},
    NOTE: {"en": "## A note on you", "zh": "## 角色备注"},
    "post_history_instructions": {"en": "## Before each reply", "zh": "## 每次回复之前"},
    "mes_example": {"en": "## How you talk: examples, not memories", "zh": "## 你怎样说话：只是示例，并未发生"},
}
_OPENING = {"en": "You are {name}.", "zh": "你是{name}。"}
_NAME_LINE = {"en": "- Name: {name}", "zh": "- 名字：{name}"}
_FIELD_OF_HEADING = {heading: field for field, headings in _HEADINGS.items() for heading in headings.values()}
_OUR_HEADINGS = "|".join(map(re.escape, _FIELD_OF_HEADING))
# A line that would pass for a heading of ours is stored behind a backslash: `# Title`, `====`, or one of those above.
_LIKE_OURS = rf"[ \t]*\\*(?:#(?!#)(?:[^\S\n]|$)|=+[ \t]*$|(?:{_OUR_HEADINGS})[ \t]*$)"
_BETWEEN_EXAMPLES = re.compile(f"<start>|^{re.escape(NEXT_EXAMPLE)}$", re.IGNORECASE | re.MULTILINE)
_NAME = re.compile(r"^[-*+ \t]*(?:name|名字|姓名|名称)[* \t]*[:：][* \t]*(.*)$", re.IGNORECASE | re.MULTILINE)


def soul(name: str, texts: Mapping[str, str], language: str) -> str:
    """Return `SOUL.md`."""
    opening = _OPENING[language].format(name=name)
    description = escaped(texts["description"])
    sections = (_section(field, texts[field], language) for field in _HEADINGS if field != "mes_example")
    return _joined("" if description.startswith(opening) else opening, description, *sections)


def identity(name: str, texts: Mapping[str, str], language: str) -> str:
    """Return `IDENTITY.md`. Example talk is here, so that under a short budget it can't push out the description."""
    examples = [example.strip() for example in _BETWEEN_EXAMPLES.split(texts["mes_example"]) if example.strip()]
    talk = _section("mes_example", f"\n\n{NEXT_EXAMPLE}\n\n".join(examples), language)
    return _joined(_NAME_LINE[language].format(name=name), talk)


def world(name: str, texts: Mapping[str, str], language: str) -> str:
    """Return `WORLD.md`."""
    return _joined(WORLD_TITLE[language].format(name=name), escaped(texts["scenario"]) or NO_SCENARIO[language])


def name_in(identity: str) -> str:
    found = _NAME.search(identity)
    return one_line(found[1]) if found else ""


def texts_in(name: str, *, soul: str, identity: str, world: str) -> dict[str, str]:
    """Return a card's texts, read back from the files. Whatever stands under no heading of ours is description."""
    found: dict[str, list[str]] = {field: [] for field in ("description", *_HEADINGS)}
    for text in (_without_first_line(soul, _OPENING, name), _NAME.sub("", identity, count=1)):
        field = "description"
        for line in [*text.strip().split("\n"), ""]:
            if line.rstrip() in _FIELD_OF_HEADING:
                field = _FIELD_OF_HEADING[line.rstrip()]
            else:
                found[field].append(line)
    texts = {field: _unescaped("\n".join(lines).strip()) for field, lines in found.items()}
    examples = filter(None, texts["mes_example"].split(f"\n\n{NEXT_EXAMPLE}\n\n"))
    scenario = _without_first_line(world, WORLD_TITLE, name)
    return texts | {
        "mes_example": "\n".join(f"<START>\n{example}" for example in examples),
        "scenario": _unescaped(_without_first_line(scenario, NO_SCENARIO, name)),
    }


def _without_first_line(text: str, wordings: Mapping[str, str], name: str) -> str:
    first, _, rest = text.partition("\n")
    return rest.strip() if first.strip() in (line.format(name=name) for line in wordings.values()) else text


def _section(field: str, text: str, language: str) -> str:
    return f"{_HEADINGS[field][language]}\n\n{escaped(text)}" if text else ""


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def escaped(text: str) -> str:
    """Return a card's text as it stands in these files."""
    return re.sub(rf"(?m)^(?=\\*+{_LIKE_OURS})", r"\\", text)


def _unescaped(text: str) -> str:
    return re.sub(rf"(?m)^\\(?=\\*+{_LIKE_OURS})", "", text)
