"""Gemini CLI."""

import mmap
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from inner_life.server.hosts.host import Host, folder_from
from inner_life.server.hosts.payload import Dialect, Turn
from inner_life.server.language import phrase, tr
from inner_life.server.operations.turn import Loss

if TYPE_CHECKING:
    from inner_life.server.hosts.setup import ConfigFile, Setup


# Within a text these quotes would be escaped, so no message can pass for such a record.
_REPLY = b'"type":"gemini"'
_REWIND = re.compile(rb'{"\$rewindTo":("[^"]+")')


def _files(setup: "Setup") -> "list[ConfigFile]":
    handler = setup.handler("powershell", 190_000)
    handler["timeout"] *= 1000
    # Not SessionStart: on resuming, Gemini drops what that added, and with it the user's first message.
    hooks = setup.hook_groups(["BeforeAgent"], handler)
    return [setup.file(setup.folder / "settings.json", setup.server(budget=38_000, hooked=True), *hooks)]


def _untrusted(setup: "Setup") -> Iterator[str]:
    trust = setup.peek(setup.folder / "settings.json", ["security", "folderTrust", "enabled"])
    if trust is False or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return
    rules = setup.peek(folder_from("GEMINI_CLI_TRUSTED_FOLDERS_PATH", setup.folder / "trustedFolders.json"), [])
    rules = rules if isinstance(rules, dict) else {}
    workspace = setup.settings.workspace

    def covers(rule: str) -> bool:
        folder = Path(rule).parent if rules[rule] == "TRUST_PARENT" else Path(rule)
        return workspace.resolve().is_relative_to(folder.resolve())

    closest = max(filter(covers, rules), key=len, default=None)
    if rules.get(closest) not in ("TRUST_FOLDER", "TRUST_PARENT"):
        yield tr(
            "{folder} is not trusted by Gemini CLI, which runs no server or hook in such a folder. "
            "Trust it when gemini asks, or with /permissions.",
            folder=workspace,
        )


def _loss(turn: Turn) -> Loss:
    """When a request fails, Gemini takes the turn out of the history, and logs that in the transcript."""
    try:
        with (
            open(str(turn.payload.get("transcript_path")), "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log,
        ):
            rewinds = [(found[1], found.start()) for found in _REWIND.finditer(log, max(log.rfind(_REPLY), 0))]
            if not rewinds:
                return "nothing"
            message, end = rewinds[-1]
            start = log.find(b'{"id":' + message)
            if start < 0 or log.find(b"<hook_context>", start, end) < 0:
                return "nothing"
            return "last turn" if log.find(_REPLY, 0, start) >= 0 else "everything"
    except (OSError, ValueError):
        return "nothing"


HOST = Host(
    title="Gemini CLI",
    program="gemini",
    folder=lambda: folder_from("GEMINI_CLI_HOME", Path.home()) / ".gemini",
    files=_files,
    dialect=Dialect(loss=_loss),
    obstacles=_untrusted,
    next_step=phrase("Start gemini, and say hello."),
    hook_advice=phrase("Start gemini in a folder that it trusts, and send a message."),
    expands=r"\$(?=[\w{])",
)
