"""A list of keys on one line, as people type it. Pure."""

import json
import re
from collections.abc import Sequence

_SEPARATORS = ",，、;；"
_QUOTE_PAIRS = ("''", "``", "“”", "””", "‘’", "’’", "„“", "‚‘", "«»", "»«", "「」", "『』", "＂＂")
_BRACKET_PAIRS = ("[]", "【】", "［］")
_IN_OTHER_QUOTES = "|".join(f"{pair[0]}.{{1,200}}?{pair[1]}" for pair in _QUOTE_PAIRS)
# Quotes and slashes protect the separators within them, but only if they enclose the whole key.
# Quoted keys need no separator, as in 「灯塔」「码头」. A bar parts keys only between spaces, unlike in `wolf|wolves`.
_KEY = re.compile(
    rf"""
    \s*+ (?:\|\s++)?
    (?:
        (?: (?P<json> "(?:[^"\\]|\\.)*+" )
          | (?P<pattern> /(?:[^/\\]|\\.)++/[dgimsuy]* )
          | (?P<quoted> {_IN_OTHER_QUOTES} )
        )
        \s*+ (?: [{_SEPARATORS}] | $ | (?=["“「『«]|\|\s) )
      | (?P<plain> (?: (?!\s\|\s) [^{_SEPARATORS}] )+ )
    )
    """,
    re.VERBOSE,
)
_BETWEEN_BRACKETS = re.compile(rf"[\]】］]\s*[{_SEPARATORS}]\s*[\[【［]")


def read_keys(line: str) -> tuple[str, ...]:
    """Return the keys in `forge, anvil`, `灯塔；码头`, `[quay, 'the pier']` and the like."""
    keys = (_key_in(match).strip() for match in _KEY.finditer(_without_brackets(line.strip())))
    return tuple(key for key in keys if key)


def spell_keys(keys: Sequence[str]) -> str:
    """Return a line from which `read_keys` gets exactly these keys."""
    return ", ".join(key if _needs_no_quotes(key) else json.dumps(key, ensure_ascii=False) for key in keys)


def _without_brackets(line: str) -> str:
    is_bracketed = line[:1] + line[-1:] in _BRACKET_PAIRS
    return line[1:-1] if is_bracketed and not _BETWEEN_BRACKETS.search(line) else line


def _key_in(match: re.Match[str]) -> str:
    if match["quoted"]:
        return match["quoted"][1:-1]
    if match["json"]:
        try:
            return str(json.loads(match["json"]))
        except ValueError:  # A backslash that was typed as itself.
            return match["json"][1:-1]
    return match["pattern"] or match["plain"]


def _needs_no_quotes(key: str) -> bool:
    openings = ('"', *(pair[0] for pair in _QUOTE_PAIRS + _BRACKET_PAIRS))
    if not key.isprintable() or key.startswith(openings):
        return False
    match = _KEY.fullmatch(key)
    if not match or _key_in(match) != key:
        return False
    # A lone opening slash would pair with one in a later key.
    return bool(match["pattern"]) or not key.startswith("/")
