"""`inner-life init`."""

import os
from argparse import Namespace
from pathlib import Path

import tomlkit

from inner_life.server.character import Character
from inner_life.server.hosts.launch import shell_line
from inner_life.server.setting_keys import KEYS, TOOLSETS
from inner_life.server.settings import FILE_NAME, Settings, default_diary, load_settings
from inner_life.storage.durable import make_folder, replace_file
from inner_life.storage.text import one_line, tidy
from inner_life.storage.workspace import any_case

_STARTER = Path(__file__).with_name("starter")


def run(arguments: Namespace) -> None:
    settings = load_settings(vars(arguments) | {"workspace": arguments.folder}, must_exist=False)
    character, workspace = Character(settings), settings.workspace
    name = one_line(tidy(arguments.name or workspace.name)) or "Sam"

    def starter(file: str) -> str:
        return (_STARTER / file).read_text(encoding="utf-8").replace("{name}", name)

    persona, existing = character.persona.folder(), character.persona.load(shared=False)
    files = {any_case(workspace, FILE_NAME): _settings_file(settings, character.clock.zone_name())}
    if existing.texts or existing.problems:  # A starter's details would contradict it.
        print(f"Kept the persona in {persona}")
    else:
        files |= {any_case(persona, file): starter(file) for file in ("SOUL.md", "IDENTITY.md", "USER.md")}
    files[any_case(character.life.root, "WORLD.md")] = starter("WORLD.md")
    for path, text in files.items():
        if os.path.lexists(path):
            print(f"Kept {path}")
        else:
            make_folder(path.parent)
            replace_file(path, text.encode())
            print(f"Made {path}")

    diary, usual = load_settings({"workspace": str(workspace)}).dir, default_diary()
    if diary != usual and usual.is_dir() and any(usual.iterdir()):
        print(f"\nThere is already a diary in {usual}. This character has a separate one.")
        print(f"To keep using that one, delete the `dir` line from {FILE_NAME}.")
    print("\nNext: make SOUL.md and WORLD.md your own, in any language. Then, for dsh or another host:")
    print(f"  inner-life connect dsh --workspace {shell_line([str(workspace)])}")


def _settings_file(settings: Settings, zone: str) -> str:
    values: dict[str, object] = {"dir": ".diary", "toolsets": ",".join(TOOLSETS)}
    if zone:
        values["timezone"] = zone
    for key in KEYS:
        if key.in_file and settings.sources[key.name] == key.flag:
            value = getattr(settings, key.name)
            values[key.name] = value if isinstance(value, int | float) else settings.spelled(key)
    if settings.sources["dir"] == "--dir" and settings.dir.is_relative_to(settings.workspace):
        values["dir"] = settings.dir.relative_to(settings.workspace).as_posix()  # So that the folder can move.
    return "# `inner-life doctor` lists every setting. Paths start at this folder.\n" + tomlkit.dumps(values)
