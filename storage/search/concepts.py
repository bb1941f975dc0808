"""Which of a query's words carry meaning, and the tokens that stand for each. Pure."""

from inner_life.storage.search.english import FILLER, STOP_WORDS, forms_of
from inner_life.storage.search.folding import unify
from inner_life.storage.search.stems import stem
from inner_life.storage.search.tokens import Piece, grouped_numbers, pairs, pieces, single_characters, spell_out_signs
from inner_life.storage.search.words import word_list, word_set

Concept = tuple[str, ...]
"""Tokens that mean the same, such as `see` and `saw`."""

_JAPANESE_PARTICLES = frozenset("のはがをにでともか")
_LONGEST_WORD_IN_A_RUN = 4


def is_filler(piece: Piece) -> bool:
    """Return whether a question about a time would mean the same without this piece."""
    if not piece.is_run:
        return piece.text in FILLER
    rest = unify(piece.text)
    for word in word_list("chinese_filler"):
        rest = rest.replace(word, "")
    return set(rest) <= word_set("chinese_stop_characters") | _JAPANESE_PARTICLES


def concepts_of(folded: str, respellings: dict[str, str], *, is_cut: bool) -> list[Concept]:
    """Return the concepts of a folded text, in order.

    `respellings` gives some words one more token. `is_cut` says that a phrase was taken out of the text, which may
    have left a lone 我 behind.
    """
    parts = list(pieces(spell_out_signs(_with_bare_numbers(folded))))
    concepts: list[Concept] = []
    for piece in parts:
        if piece.is_run and not (is_cut and is_filler(piece)):
            concepts += [(token,) for token in _run_tokens(piece.text)]
        elif not piece.is_run and piece.text not in STOP_WORDS:
            concepts.append(_concept_of_word(piece.text, respellings, is_alone=len(parts) == 1))
    return concepts


def _concept_of_word(word: str, respellings: dict[str, str], *, is_alone: bool) -> Concept:
    forms = forms_of(word)
    if is_alone and word != forms[0]:  # "Left" or "saw" is then likelier another word than a form of "leave" or "see".
        forms = [word]
    tokens = [stem(form) for form in forms]
    if word in respellings:
        tokens.append(respellings[word])
    return tuple(dict.fromkeys(tokens))


def _with_bare_numbers(folded: str) -> str:
    """Return the text with 12500 for 12,500. Groups between spaces stay too, since they may be separate numbers."""
    for number in reversed(grouped_numbers(folded)):
        written = folded[number.start : number.end]
        replacement = f"{written} {number.digits}" if " " in written else number.digits
        folded = f"{folded[: number.start]} {replacement} {folded[number.end :]}"
    return folded


def _run_tokens(run: str) -> list[str]:
    """Return the pairs of characters in a run, and its single characters too if it is a sentence rather than a word."""
    unified, stop_characters = unify(run), word_set("chinese_stop_characters")
    has_grammar = not (stop_characters.isdisjoint(unified) and _JAPANESE_PARTICLES.isdisjoint(run))
    is_sentence = len(run) > _LONGEST_WORD_IN_A_RUN or (len(run) > 2 and has_grammar)
    tokens = pairs(unified) or [unified]
    if is_sentence:  # There a single character may be a word, as 猫 is in 我的猫呢.
        tokens += [each for each in single_characters(unified) if each not in stop_characters and not _is_kana(each)]
    return tokens


def _is_kana(unified: str) -> bool:
    return "ぁ" <= unified <= "ゖ" or unified == "ー"
