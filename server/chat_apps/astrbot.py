"""AstrBot gets a plugin, which starts our server and relays to it. Its settings are AstrBot's to store."""

import json
from pathlib import Path
from typing import Any

from inner_life.server import version
from inner_life.server.chat_apps import astrbot_config
from inner_life.server.chat_apps.app import ChatApp, files_in
from inner_life.server.chat_apps.astrbot_config import PLUGIN_NAME
from inner_life.server.chat_apps.astrbot_words import DESCRIPTION, SETTINGS, WORDS
from inner_life.server.language import phrase, speaking, tr

_SOURCE = Path(__file__).with_name("plugins") / PLUGIN_NAME
_PLUGIN = f"data/plugins/{PLUGIN_NAME}"
_DASHBOARD_LOCALES = {"en": "en-US", "zh": "zh-CN"}


def _is_at(path: Path) -> bool:
    # Only `astrbot init` makes `.astrbot`. Any other kind of install makes its config when it first starts.
    return (path / "data" / "cmd_config.json").is_file() or (path / ".astrbot").is_file()


def _files() -> dict[str, bytes]:
    made: dict[str, Any] = {"words.json": {}}
    for language, locale in _DASHBOARD_LOCALES.items():
        with speaking(language):
            made["words.json"][language] = {key: tr(text) for key, text in WORDS.items()}
            labels = {key: {"description": tr(each.label), "hint": tr(each.hint)} for key, each in SETTINGS.items()}
            made[f".astrbot-plugin/i18n/{locale}.json"] = {"metadata": {"desc": tr(DESCRIPTION)}, "config": labels}
    made["_conf_schema.json"] = {
        key: {"description": each.label, "hint": each.hint, **each.schema} for key, each in SETTINGS.items()
    }
    made["metadata.yaml"] = {  # JSON is YAML too.
        "name": PLUGIN_NAME,
        "display_name": "inner-life",
        "desc": DESCRIPTION,
        "version": version(),
        "author": "inner-life",
    }
    texts = {f"{_PLUGIN}/{name}": json.dumps(value, ensure_ascii=False, indent=2) for name, value in made.items()}
    return files_in(_SOURCE, _PLUGIN) | {name: text.encode() for name, text in texts.items()}


APP = ChatApp(
    name="astrbot",
    title="AstrBot",
    is_at=_is_at,
    landmark="data/cmd_config.json",
    plugin_folders=(_PLUGIN,),
    files=_files,
    next_step=phrase(
        "restart AstrBot, and send the bot /innerlife in a private chat. It says whether it knows you, and how to let "
        "the character live between chats and write to you first."
    ),
    configure=astrbot_config.configure,
    obstacles=astrbot_config.obstacles,
)
