"""Finds the message in which a model's quote stands. Pure."""

import re
import unicodedata
from collections.abc import Iterable

from inner_life.server.jobs.talks import Said
from inner_life.storage.text import BLANK, byte_size, one_line

# Three letters, or one Chinese character, prove nothing.
_SHORTEST_QUOTE_BYTES = 4
_STRAIGHT_QUOTES = str.maketrans("‘’“”「」", '\'\'""""')
_LOOSE_ENDS = " \"'.,!?;:。、…"


def message_quoted(quote: str, messages: Iterable[Said]) -> Said | None:
    """Return the first message that holds `quote`."""
    return next((said for said in messages if is_quoted(quote, said.text)), None)


def is_quoted(quote: str, text: str) -> bool:
    """Return whether `text` holds `quote` as whole words. Letter case, spacing and width don't count."""
    wanted = _plain(quote).strip(_LOOSE_ENDS)
    if byte_size(wanted.replace(BLANK, "").strip()) < _SHORTEST_QUOTE_BYTES:
        return False
    start = r"(?<![a-z])" if wanted[0].isascii() else ""
    end = r"(?![a-z])" if wanted[-1].isascii() else ""
    return bool(re.search(start + re.escape(wanted) + end, _plain(text)))


def _plain(text: str) -> str:
    return one_line(unicodedata.normalize("NFKC", text)).translate(_STRAIGHT_QUOTES).casefold()
