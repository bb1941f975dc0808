"""Takes out of a message what was never said: a model's thinking, and the markup of a card's panel. Pure."""

from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.search.markup import visible_text

# An imported message's id is made from what is left. With one more tag here, a chat imported again would double.
_REASONING = lazy_pattern(r"(?s)\A<(think|thinking|Thoughts)>.*?</\1>\s*")
_CSS = lazy_pattern(r"(?i)<style[\s>]|<[a-z][^<>]{0,500}\sstyle=")


def without_reasoning(reply: str) -> str:
    """Return a reply without the model's thinking, which some apps leave at its start."""
    return _REASONING.sub("", reply)


def without_panels(text: str) -> str:
    """Return only the words of a text with styled HTML in it. One with backticks may be about code, and stays."""
    is_styled = "<" in text and "`" not in text and _CSS.search(text)
    return visible_text(text) if is_styled else text
