"""Every sentence for a model or a person passes through here. The English is the key to gettext's catalogue."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations
from pathlib import Path

ENGLISH = "en"
_language = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use `language` within the block. Other threads and requests keep their own."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def speak(language: str) -> None:
    """Use `language` for the rest of this command or request. Only where one begins: elsewhere, use `speaking`."""
    _language.set(language)


def spoken() -> str:
    return _language.get()


def tr(message: str, /, **facts: object) -> str:
    """Return `message` in the user's language, with each `{name}` filled in. Facts are never translated."""
    text = message if spoken() == ENGLISH else _catalogue(spoken()).gettext(message)
    return text.format_map(facts) if facts else text


def tr_count(one: str, many: str, count: int, /, **facts: object) -> str:
    """Like `tr`, in the form that suits `{count}`."""
    english = one if count == 1 else many
    text = english if spoken() == ENGLISH else _catalogue(spoken()).ngettext(one, many, count)
    return text.format(count=f"{count:,}", **facts)


def phrase(message: str) -> str:
    """Marks a constant for the catalogue. Whoever shows it calls `tr`, once the language is known."""
    return message


def run_on(*sentences: str) -> str:
    """Join the sentences that aren't empty as one paragraph. Chinese has no space between sentences."""
    return (" " if spoken() == ENGLISH else "").join(filter(None, sentences))


def listed(items: Iterable[str]) -> str:
    return tr(", ").join(items)


def labelled(label: object, text: object) -> str:
    return tr("{label}: {text}", label=label, text=text)


def with_aside(text: object, aside: object) -> str:
    return tr("{text} ({aside})", text=text, aside=aside)


@cache
def _catalogue(language: str) -> GNUTranslations:
    with Path(__file__).with_name(f"{language}.mo").open("rb") as file:
        return GNUTranslations(file)
