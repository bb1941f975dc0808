"""What the plugin says. `connect` writes it, in each language, to `words.json`."""

import json
from pathlib import Path


class Words:
    def __init__(self, file: Path) -> None:
        self._by_language: dict[str, dict[str, str]] = json.loads(file.read_bytes())
        self.language = ""
        """The character's. Until inner-life has told us, we say things in every language."""

    def say(self, key: str, **values: object) -> str:
        languages = [self.language] if self.language in self._by_language else self._by_language
        return "\n".join(self._by_language[each][key].format(**values).strip() for each in languages)
