"""What a scheduled run needs and its entry can't hold. A scheduler reads no profile, and its entries are public."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder, replace_file
from inner_life.storage.problems import Refusal

SAVED_FILE = "schedule.json"
LOG_FILE = "schedule.log"
_VARIABLES = "PATH HOME USER LANG LC_ALL TZ DSH_HOME HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE".split()
_VARIABLES += "OPENCLAW_SUBDIR XDG_STATE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME".split()
_NOT_FOR_A_RUN = ("INNER_LIFE_JOB", "INNER_LIFE_TOKEN")


class SavedRun(NamedTuple):
    folder: str
    """Where `schedule` was run. Relative paths in the flags start there."""
    variables: dict[str, str]
    flags: dict[str, str]
    """Those that may hold a secret."""


def variables_to_save(environment: Mapping[str, str], prefixes: tuple[str, ...]) -> dict[str, str]:
    """Return the usual variables, our own, and those whose names begin with one of `prefixes`."""
    return {
        name: value
        for name, value in environment.items()
        if name.upper() in _VARIABLES or (name.startswith(("INNER_LIFE_", *prefixes)) and name not in _NOT_FOR_A_RUN)
    }


def save_run(path: Path, saved: SavedRun) -> None:
    make_folder(path.parent, PRIVATE_FOLDER)
    replace_file(path, json.dumps(saved._asdict(), indent=2).encode(), PRIVATE_FILE)


def enter_saved_run(path: Path) -> dict[str, str]:
    """Give this process the saved folder and variables, as a shell would have, and return the saved flags."""
    try:
        saved = SavedRun(**json.loads(path.read_bytes().decode("utf-8-sig")))
        os.environ.update(saved.variables)
    except (OSError, ValueError, TypeError) as error:
        sentence = tr(
            "{file} can't be read: {cause}. Run `inner-life schedule` again.", file=path, cause=cause_of(error)
        )
        raise Refusal(sentence, kind="broken") from None
    if os.path.isdir(saved.folder):
        os.chdir(saved.folder)
    return saved.flags
