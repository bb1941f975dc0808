"""The language of a new character when nobody has named one, and of a command until its settings are read."""

import os
import re
import sys
from argparse import ArgumentError, ArgumentParser

from inner_life.server.cli.argparse_words import help_formatter
from inner_life.server.language import speak
from inner_life.server.settings import DEFAULT, load_settings
from inner_life.storage.problems import Refusal

_HAN = "[\u4e00-\u9fff]"
_KANA_OR_HANGUL = "[\u3041-\u30fa\uac00-\ud7af]"
_WORD = "[A-Za-z\u00c0-\u052f]+"


def speak_likely_language(words: list[str]) -> None:
    """Speak the language that a command's words or its workspace set, or else the system's."""
    peek = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False, formatter_class=help_formatter)
    peek.add_argument("--language")
    peek.add_argument("--workspace")
    speak(system_language())
    try:
        flags, _ = peek.parse_known_args(words)
        settings = load_settings(vars(flags), must_exist=False)
    except (ArgumentError, Refusal, OSError):  # The command will meet the same fault, and report it.
        return
    if settings.sources["language"] != DEFAULT:
        speak(settings.language)


def language_of(text: str) -> str:
    """Return a card's language. Chinese cards hold much English markup, and Japanese ones many Chinese characters."""
    han, others, words = (len(re.findall(pattern, text)) for pattern in (_HAN, _KANA_OR_HANGUL, _WORD))
    if not (han or others or words):
        return system_language()
    return "zh" if han * 3 > words and han > others * 5 else "en"


def system_language() -> str:
    """Return "zh" if the user's system is in Chinese, and "en" otherwise."""
    name = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    if not name and sys.platform == "win32":
        import ctypes
        import locale

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"
