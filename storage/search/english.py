"""What search knows about English."""

from inner_life.storage.search.words import word_lines, word_set

STOP_WORDS = word_set("english_stop_words")
FILLER = STOP_WORDS | word_set("english_filler")
MONTHS = "january february march april may june july august september october november december".split()

_FORMS = {form: forms for forms in word_lines("english_irregular_forms") for form in forms}


def forms_of(word: str) -> list[str]:
    """Return the forms of an irregular word, with the plain one first. Any other word is its only form."""
    return _FORMS.get(word, [word])
