"""What `init` and `import` share in making a character."""

import os
from pathlib import Path

import tomlkit

from inner_life.server.character import Character
from inner_life.server.hosts.launch import shell_line
from inner_life.server.keeping import keeps_conversations, trust_folder
from inner_life.server.language import speak, spoken, tr
from inner_life.server.settings import DEFAULT, FILE_NAME, Settings, load_settings
from inner_life.server.settings.keys import KEYS, TOOLSETS
from inner_life.storage.diary.ownership import owner_of
from inner_life.storage.files.workspace import any_case, names_in

_STARTER = Path(__file__).with_name("starter")


def settle_language(settings: Settings, likely: str) -> Settings:
    """Return the settings with the `likely` language, and speak it. A character with a settings file keeps its own."""
    if settings.sources["language"] == DEFAULT and not os.path.lexists(settings_path(settings)):
        settings = settings._replace(language=likely)
    speak(settings.language)
    return settings


def starter(file: str, name: str) -> str:
    """Return the text of a starter file, such as SOUL.md, for a character of this name."""
    return (_STARTER / spoken() / file).read_text(encoding="utf-8").replace("{name}", name)


def settings_path(settings: Settings) -> Path:
    return any_case(settings.workspace, FILE_NAME)


def settings_text(character: Character, *, keep_conversations: bool = False) -> str:
    """Return a new character's `inner-life.toml`. It keeps the flags that were given."""
    settings = character.settings
    values: dict[str, object] = {"dir": ".diary", "toolsets": ",".join(TOOLSETS)}
    if keep_conversations:
        values["keep_conversations"] = True
    if settings.diaries.owned_by(settings.workspace):  # A new `dir` would leave its entries behind.
        del values["dir"]
    if zone := character.clock.zone_name():
        values["timezone"] = zone
    for key in KEYS:
        if key.in_file and settings.sources[key.name] == key.flag:
            value = getattr(settings, key.name)
            values[key.name] = value if isinstance(value, int | float) else settings.as_text(key)
    values["language"] = settings.language
    if settings.sources["dir"] == "--dir" and settings.dir.is_relative_to(settings.workspace):
        values["dir"] = settings.dir.relative_to(settings.workspace).as_posix()  # So that the folder can move.
    comment = tr("`inner-life doctor` lists every setting. Paths start at this folder.")
    return f"# {comment}\n{tomlkit.dumps(values)}"


def print_what_to_know(settings: Settings) -> None:
    """Record the new character as the user's own, and say what its saved settings do that they may not expect."""
    saved = load_settings({"workspace": str(settings.workspace)}, environment=settings.environment)
    if saved.language != settings.language:
        print("\n" + tr('To keep this language, set language = "{code}" in inner-life.toml.', code=settings.language))
    trust_folder(saved)
    if keeps_conversations(Character(saved)):
        where = tr(
            "What you and the character say will be kept, as plain text, in its memory/conversations folder. "
            "To stop that, set keep_conversations = false in inner-life.toml."
        )
        print("\n" + where)
    default = settings.diaries.default
    if saved.dir != default and not owner_of(default) and names_in(default):
        print("\n" + tr("There is already a diary in {folder}. This character has a separate one.", folder=default))
        print(tr("To keep using that one, delete the `dir` line from inner-life.toml."))


def connect_line(settings: Settings) -> str:
    """Return the command that connects the new character."""
    return f"  inner-life connect dsh --workspace {shell_line([str(settings.workspace)])}"
