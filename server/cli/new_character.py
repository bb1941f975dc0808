"""What `init` and `import` share in making a character."""

import os
from pathlib import Path

import tomlkit

from inner_life.server.character import Character
from inner_life.server.hosts.launch import shell_line
from inner_life.server.language import speak, spoken, tr
from inner_life.server.settings import DEFAULT, FILE_NAME, Settings, default_diary, load_settings
from inner_life.server.settings.keys import KEYS, TOOLSETS
from inner_life.storage.files.workspace import any_case

_STARTER = Path(__file__).with_name("starter")


def settle_language(settings: Settings, likely: str) -> Settings:
    """A character that has its settings already keeps its language."""
    if settings.sources["language"] == DEFAULT and not os.path.lexists(settings_path(settings)):
        settings = settings._replace(language=likely)
    speak(settings.language)
    return settings


def starter(file: str, name: str) -> str:
    return (_STARTER / spoken() / file).read_text(encoding="utf-8").replace("{name}", name)


def settings_path(settings: Settings) -> Path:
    return any_case(settings.workspace, FILE_NAME)


def settings_text(character: Character) -> str:
    settings = character.settings
    values: dict[str, object] = {"dir": ".diary", "toolsets": ",".join(TOOLSETS)}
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
    saved, usual = load_settings({"workspace": str(settings.workspace)}), default_diary()
    if saved.language != settings.language:
        print("\n" + tr('To keep this language, set language = "{code}" in inner-life.toml.', code=settings.language))
    if saved.dir != usual and usual.is_dir() and any(usual.iterdir()):
        print("\n" + tr("There is already a diary in {folder}. This character has a separate one.", folder=usual))
        print(tr("To keep using that one, delete the `dir` line from inner-life.toml."))


def connect_line(settings: Settings) -> str:
    return f"  inner-life connect dsh --workspace {shell_line([str(settings.workspace)])}"
