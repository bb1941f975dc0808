"""Turns the `<% … %>` templates of SillyTavern's extensions into macros, so that one reader serves both. Pure."""

import re

_TEMPLATE = re.compile(r"<%[-_=#]?(.*?)[-_]?%>", re.DOTALL)
_DICE = re.compile(r"\brandom\b", re.IGNORECASE)
TEMPLATE_MACRO = "<% %>"
"""The macro that stands for a template's code."""


def templates_as_macros(text: str) -> str:
    """Return `text` with each template's blocks as `{{#if}}` blocks, and the rest of its code as `TEMPLATE_MACRO`."""
    closed, last_end, rest = text.rpartition("%>")  # What is never closed is no template.
    return _TEMPLATE.sub(_as_macros, closed + last_end) + rest


def _as_macros(template: re.Match[str]) -> str:
    code = template[1].strip()
    macros = "{{" + TEMPLATE_MACRO + "}}"
    blocks_opened = code.count("{") - code.count("}")
    if blocks_opened > 0:
        opening = "{{#if {{random}} }}" if _DICE.search(code) else "{{#if script}}"
        return macros + opening * blocks_opened
    if blocks_opened < 0:
        return macros + "{{/if}}" * -blocks_opened
    if code.startswith("}"):
        return macros + "{{else}}"
    return macros
