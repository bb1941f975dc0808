"""SillyTavern gets two parts: an extension in its page, and a server plugin that starts us and relays to our API."""

import json
from pathlib import Path

from inner_life.server.chat_apps import sillytavern_config
from inner_life.server.chat_apps.app import ChatApp, files_in
from inner_life.server.chat_apps.sillytavern_words import WORDS
from inner_life.server.language import phrase, speaking, tr
from inner_life.server.settings.keys import LANGUAGES

_SOURCE = Path(__file__).with_name("plugins") / "sillytavern"
_SERVER_PLUGIN = "plugins/inner-life"
# Extensions in this folder are loaded for every account.
_EXTENSION = "public/scripts/extensions/third-party/inner-life"


def _is_at(path: Path) -> bool:
    return (path / "server.js").is_file() and (path / "public" / "scripts" / "extensions").is_dir()


def _files() -> dict[str, bytes]:
    return {
        **files_in(_SOURCE / "server", _SERVER_PLUGIN),
        **files_in(_SOURCE / "extension", _EXTENSION),
        f"{_EXTENSION}/translations.mjs": _translations().encode(),
    }


def _translations() -> str:
    """Return a JavaScript module that holds the panel's words in each language."""
    translations = {}
    for language in LANGUAGES:
        with speaking(language):
            translations[language] = {key: tr(text) for key, text in WORDS.items()}
    return f"export default {json.dumps(translations, ensure_ascii=False, indent=2)}\n"


APP = ChatApp(
    name="sillytavern",
    title="SillyTavern",
    is_at=_is_at,
    landmark="server.js",
    plugin_folders=(_SERVER_PLUGIN, _EXTENSION),
    files=_files,
    next_step=phrase(
        "restart SillyTavern, and reload its page. Open a character's chat, click Extensions (the three cubes), unfold "
        'inner-life, and tick "Turn on". Each character that you turn on gets a folder under {folder}.'
    ),
    makes_characters=True,
    configure=sillytavern_config.allow_plugins,
    unconfigure=sillytavern_config.disallow_plugins,
    obstacles=sillytavern_config.obstacles,
)
