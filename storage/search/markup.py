"""Takes HTML out of a message, so that a card's status panel isn't found by a colour in its CSS. Pure."""

import re

from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.search.words import word_set

_TAG = lazy_pattern(r"""<(?P<closing>/?)(?P<name>[a-zA-Z][a-zA-Z0-9]*+)(?:\s(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)?/?>""")
_COMMENT_OR_DOCTYPE = lazy_pattern(r"<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*+>", re.IGNORECASE | re.DOTALL)
_UNSEEN = ("style", "script")
_WITHIN_A_WORD = ("a", "b", "i", "u", "s", "em", "strong", "span", "font")


def visible_text(text: str) -> str:
    """Return what a reader would see of a text: no tags, comments, styles or scripts. Plain text is unchanged."""
    if "<" not in text:
        return text
    markup = _COMMENT_OR_DOCTYPE.sub(" ", text)
    last_closing = {
        name: markup.lower().rfind(f"</{name}") for name in _UNSEEN
    }  # One that is never closed hides nothing.
    kept, position, unseen = [], 0, ""
    for tag in _TAG.finditer(markup):
        name = tag["name"].lower()
        if name not in word_set("html_tags") and "=" not in tag[0]:
            continue
        if not unseen:
            kept.append(markup[position : tag.start()])
            kept.append("" if name in _WITHIN_A_WORD else " ")
        if name in _UNSEEN and not unseen and not tag["closing"] and last_closing[name] > tag.start():
            unseen = name
        elif name == unseen and tag["closing"]:
            unseen = ""
        position = tag.end()
    if position == 0 and markup == text:
        return text
    from html import unescape  # Its table of entities is slow to load, and few messages need it.

    kept.append(markup[position:])
    return " ".join(unescape("".join(kept)).split())
