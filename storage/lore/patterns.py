"""Keys that are JavaScript's regular expressions, compiled so that no key can take much memory. Pure."""

import re
from typing import Any

from inner_life.storage.lazy import lazy_pattern

_SLASHED = lazy_pattern(r"/((?:[^/\\]|\\.)++)/([dgimsuy]*)", re.DOTALL)
# A full stop alone counts only within a word, so that "U.S." doesn't find "uses".
_PATTERN_SIGN = lazy_pattern(r"[|\\?*+(\[{^$]|[a-z]\.[a-z]")
_BRACKETED_LABEL = lazy_pattern(r"\[[^\[\]]*\]")
_LONGEST_PATTERN = 2000
_LARGEST_WRITTEN_OUT = 20_000
_TOKEN = lazy_pattern(
    r"""
      (?P<escape> \\[upP]\{[\w=]+\} | \\k<\w+> | \\. )
    | (?P<set> \[ (?:[^\]\\]|\\.)*+ \] )
    | (?P<opening> \( (?: \? (?: [:=!] | <[=!] | <\w+> | [ims]*(?:-[ims]+)?: | [ims]+(?=\)) ) | (?![?*]) ) )
    | (?P<closing> \) )
    | (?P<repeat> (?: [*+?] | \{ (?P<least>[0-9]+) (?:,[0-9]*)? \} ) \?? )
    | (?P<foreign> [(\[] )
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_ASCII_ESCAPES = (r"\b", r"\B", r"\w", r"\W", r"\d", r"\D")
_SPECIAL_SETS = {"[^]": r"[\s\S]", "[]": "(?!)"}


def is_pattern(key: str) -> bool:
    """Return whether a key is shaped `/pattern/flags`."""
    return bool(_SLASHED.fullmatch(key))


def may_be_bare_pattern(key: str) -> bool:
    """Return whether a key with no slashes, such as `wolf|wolves`, would mean more as a regular expression."""
    return bool(_PATTERN_SIGN.search(key)) and not is_pattern(key) and not _BRACKETED_LABEL.fullmatch(key)


def compile_key(key: str) -> Any | None:
    """Compile a key that `is_pattern`. Return None if it is not valid, or is too large."""
    source, _, flags = key[1:].rpartition("/")
    return compile_pattern(source, flags, before=r"\A" if "y" in flags else "")


def compile_pattern(source: str, flags: str, *, before: str = "", after: str = "") -> Any | None:
    """Compile JavaScript's `source`, between two patterns of ours. Return None if it is not valid, or is too large."""
    import regex  # Unlike `re`, it can be stopped. Few characters need it, so the hook loads it only here.

    if len(source) > _LONGEST_PATTERN:
        return None
    tokens = list(_TOKEN.finditer(source))
    if not _is_safe_to_compile(tokens):
        return None
    options = "".join(f"(?{flag})" for flag in "ims" if flag in flags)
    translated = "".join(map(_from_javascript, tokens))
    try:
        return regex.compile(f"{options}{before}(?:{translated}){after}", cache_pattern=False)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError):
        return None


def _is_safe_to_compile(tokens: list[re.Match[str]]) -> bool:
    """Return whether the pattern stays small with its repeats written out, which is how it is compiled.

    Syntax that JavaScript lacks is refused, since `(?x)` or a comment could hide a repeat from this count.
    """
    open_groups = [0]  # The size so far of the whole, and of each group that is open.
    last_size = 0  # The size of what a repeat would apply to.
    for token in tokens:
        if token["foreign"]:
            return False
        if token["opening"]:
            open_groups.append(1)
        elif token["closing"]:
            if len(open_groups) == 1:
                return False
            group_size = open_groups.pop()
            open_groups[-1] += group_size
            # A bare `(?i)` is no group, so a repeat after it applies to what stands before it.
            last_size = group_size if group_size > 1 else last_size + 1
        elif token["repeat"]:
            copies = 1 if token[0].startswith("+") else int(token["least"] or 0)
            open_groups[-1] += last_size * copies
            last_size += last_size * copies
        else:
            last_size = len(token[0])
            open_groups[-1] += last_size
    return len(open_groups) == 1 and open_groups[0] <= _LARGEST_WRITTEN_OUT


def _from_javascript(token: re.Match[str]) -> str:
    text = token[0]
    if text in _ASCII_ESCAPES:  # In JavaScript, a Chinese character is no part of a word.
        return f"(?a:{text})"
    if text.startswith(r"\u{"):
        return r"\U" + text[3:-1].zfill(8)
    if text.startswith(r"\k<"):
        return r"\g" + text[2:]
    if text in _SPECIAL_SETS:
        return _SPECIAL_SETS[text]
    if token["set"]:  # In JavaScript, a bracket within a set is plain.
        return "[" + re.sub(r"(\\.)|\[", lambda found: found[1] or r"\[", text[1:], flags=re.DOTALL)
    return r"\{" if text == "{" else text
