"""Turns a card's macros into plain text. Nothing is ever run. Pure."""

import re
from dataclasses import dataclass, field
from typing import Literal

from inner_life.server.importing.conditions import RANDOM_VALUE, UNKNOWN_VALUE, Truth, truth_of
from inner_life.server.importing.templates import TEMPLATE_MACRO, templates_as_macros
from inner_life.server.importing.user_name import USER, UserPlaces, fill_in_user
from inner_life.storage.word_files import words_in

Undecided = Literal["first", "none", "guess"]

NEXT_EXAMPLE = "* * *"
_START = re.compile(r"\n?[ \t]{0,20}(?:<START>|(?im:^<start>|<start>$))[ \t]*+\n?")
_NAMES = re.compile(r"(?P<user><user>|\{\{\s*+user\s*+\}\})|<bot>|<char>|\{\{\s*+(?:char|bot)\s*+\}\}", re.IGNORECASE)
_MACROS_IN_A_MESSAGE = re.compile(r"\{\{\s*+(?:user|char|bot|br)\s*+\}\}", re.IGNORECASE)
_BRACES = re.compile(r"(\{\{(?!\{(?!\{))|\}\})")  # Of three opening braces, the first is text.

_BLOCK_START = re.compile(
    r"#(?P<name>if_pure|if|when|unless|each|func|puredisplay|pure_display|pure|escape)\b(?P<condition>.*)"
    r"|if\s(?P<bare_condition>(?:(?!::).)*)$",
    re.IGNORECASE | re.DOTALL,
)
_PLAIN_BLOCKS = ("pure", "puredisplay", "pure_display", "escape")
_ELSE = re.compile(r":?else\b(?:\s+if\b.*)?", re.IGNORECASE | re.DOTALL)
_BLOCK_END = re.compile(r"/(?:if\w*|when|unless|each|func|pure\w*|escape|\d*)", re.IGNORECASE)

_CHOICES = re.compile(r"(?:random|pick)\s*+(?:::(?P<by_colons>.*)|[:\s](?P<by_commas>.*))", re.IGNORECASE | re.DOTALL)
_DICE = re.compile(r"(?:random|pick|roll|rollp|dice|randint)\b", re.IGNORECASE)
_SILENT = re.compile(r"//|(?:comment|hidden_key)\s*:|(?:original|trim|noop|none|blank)$", re.IGNORECASE)
_COMMAND = re.compile(
    r"""
      [#/.$!]\w+ | \?(?=[\s\w(])
    | [\w-]+ (?=\s*::)
    | (?:reverse|calc|\w+var|img|image|asset|emotion|audio|video|bgm?|time|date) (?=:\S)  # `Age: 30` is no command.
    | (?:if|else|roll|banned|datetimeformat|time_utc)\b
    """,
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)
_LIVE_VALUES = frozenset(words_in("live_values.txt", beside=__file__)) | {TEMPLATE_MACRO}
_LAYOUT = {"newline": "\n", "br": "\n", "space": " "}
_DEEPEST = 32


@dataclass
class _Open:
    """A macro or a block whose end has not been read yet."""

    truth: Truth | None = None
    """When a block's first branch holds. None for a macro."""
    branches: list[list[str]] = field(default_factory=lambda: [[]])
    """The pieces of text so far. A block starts a new branch at each `{{else}}`."""

    def add(self, text: str) -> None:
        self.branches[-1].append(text)

    def branch(self, number: int) -> str:
        return "".join(self.branches[number])


class Macros:
    def __init__(self, *, character: str, user: str) -> None:
        self._character = character
        self._user = user
        self.dropped: set[str] = set()
        """The names of the macros that were removed for want of a value."""
        self.named_the_character = False
        self.guessed_a_branch = False
        """Whether a condition was met that only a running chat app could decide."""
        self.user_places: UserPlaces = {}

    def resolve(self, text: str) -> str:
        """Return `text` as plain text."""
        return self.name_user(self.resolve_all_but_user(text))

    def resolve_all_but_user(self, text: str, *, undecided: Undecided = "guess") -> str:
        """Return `text` as plain text in which the user stands as `USER`, so that it is the same for any user.

        `undecided` says what to keep of a block whose condition can't be decided: "first" for its first branch, "none"
        for nothing, or "guess" for its first branch, unless that holds only by chance.
        """
        text = templates_as_macros(text)
        text = _START.sub(f"\n{NEXT_EXAMPLE}\n", text)
        return self._expand(self.resolve_names(text), undecided).strip()

    def resolve_in_a_message(self, text: str) -> str:
        """Resolve only names and line breaks. Whatever else looks like a macro in a sent message is likelier code."""
        return _MACROS_IN_A_MESSAGE.sub(lambda macro: self.resolve(macro[0]) or "\n", text)

    def resolve_names(self, text: str) -> str:
        def name_for(macro: re.Match[str]) -> str:
            if macro["user"]:
                return USER
            self.named_the_character = True
            return self._character

        return _NAMES.sub(name_for, text)

    def name_user(self, text: str) -> str:
        """Put the user's name in place of `USER`, and note where it went."""
        return fill_in_user(text, self._user, self.user_places)

    def _expand(self, text: str, undecided: Undecided) -> str:
        """Resolve the macros from the inside out, in one pass. The bottom of the stack is the text itself."""
        stack = [_Open(Truth.ALWAYS)]
        for piece in _BRACES.split(text):
            if piece == "{{" and len(stack) <= _DEEPEST:
                stack.append(_Open())
            elif piece == "}}" and stack[-1].truth is None:
                self._apply(stack.pop().branch(0).strip(), stack, undecided)
            else:
                stack[-1].add(piece)
        while len(stack) > 1:  # What is never closed was no block or macro after all.
            unclosed = stack.pop()
            text = "".join(piece for branch in unclosed.branches for piece in branch)
            stack[-1].add(text if unclosed.truth else "{{" + text)
        plain = stack[0].branch(0).replace(UNKNOWN_VALUE, "").replace(RANDOM_VALUE, "")
        return re.sub(r"\{(?=\{)", "{ ", plain)  # A host might take what is left for a macro of its own.

    def _apply(self, macro: str, stack: list[_Open], undecided: Undecided) -> None:
        """Act on a macro that has just ended: it opens, parts or closes a block, or else has a value."""
        is_in_a_block = len(stack) > 1 and stack[-1].truth is not None
        if start := _BLOCK_START.match(macro):
            stack.append(_Open(_truth_of_block(start)))
        elif _ELSE.fullmatch(macro):
            if is_in_a_block:
                stack[-1].branches.append([])
        elif _BLOCK_END.fullmatch(macro):
            if is_in_a_block:
                block = stack.pop()
                stack[-1].add(self._chosen_branch(block, undecided))
        elif choices := _choices_in(macro):
            stack[-1].add(RANDOM_VALUE + self._chosen_text(choices, undecided))
        else:
            stack[-1].add(self._value_of(macro))

    def _chosen_text(self, choices: list[str], undecided: Undecided) -> str:
        """Return the first of a random macro's choices. If one is empty, the others hold only by chance."""
        texts = [choice for choice in choices if choice.strip()]
        if len(texts) == len(choices):
            return texts[0]
        return self._chosen_branch(_Open(Truth.BY_CHANCE, branches=[texts[:1]]), undecided)

    def _chosen_branch(self, block: _Open, undecided: Undecided) -> str:
        first = block.branch(0)
        otherwise = block.branch(-1) if len(block.branches) > 1 else ""
        if block.truth is Truth.ALWAYS:
            return first
        if block.truth is Truth.NEVER:
            return otherwise
        if undecided == "none":
            return ""
        if undecided == "first":
            return first if first.strip() else otherwise
        self.guessed_a_branch = True
        return otherwise if block.truth is Truth.BY_CHANCE else first

    def _value_of(self, macro: str) -> str:
        """Return a macro's text. It carries a mark if it isn't certain, in case it is part of a condition."""
        name = macro.lower()
        if _SILENT.match(macro):
            return ""
        if name in _LAYOUT:
            return _LAYOUT[name]
        if name in ("group", "charifnotgroup"):
            return self._character
        command = _COMMAND.match(macro.replace(UNKNOWN_VALUE, "0").replace(RANDOM_VALUE, "0"))
        if not command and name not in _LIVE_VALUES:
            return macro  # The author's own words, in needless braces.
        truth = truth_of(macro) if command else Truth.UNKNOWN
        if truth in (Truth.ALWAYS, Truth.NEVER):
            return "1" if truth is Truth.ALWAYS else "0"
        self.dropped.add(command[0] if command else name)
        return RANDOM_VALUE if truth is Truth.BY_CHANCE or _DICE.match(macro) else UNKNOWN_VALUE


def _choices_in(macro: str) -> list[str]:
    """Return the choices of `random::a::b` or `random:a,b`, and none for any other macro."""
    match = _CHOICES.match(macro)
    if not match:
        return []
    if match["by_colons"] is not None:
        return match["by_colons"].split("::")
    return [choice.strip().replace(r"\,", ",") for choice in re.split(r"(?<!\\),", match["by_commas"])]


def _truth_of_block(start: re.Match[str]) -> Truth:
    name = (start["name"] or "if").lower()
    condition = start["condition"] or start["bare_condition"] or ""
    if name in _PLAIN_BLOCKS:
        return Truth.ALWAYS
    if name == "func":  # A definition shows nothing.
        return Truth.NEVER
    if name == "each":
        return Truth.UNKNOWN
    return truth_of(f"not::{condition}" if name == "unless" else condition.strip())
