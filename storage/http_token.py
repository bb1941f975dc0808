"""The token that an HTTP server makes for itself, kept in a file that only its user can read."""

import os
import re
import secrets
from pathlib import Path

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, locked, make_folder, replacing
from inner_life.storage.text import decode, digest

_OTHERS_RIGHTS = 0o077


def token_file(state_folder: Path, workspace: Path, audience: str) -> Path:
    """Return where the token is kept. Each character and audience has its own, so one opens no other server."""
    name = digest(f"{os.path.realpath(workspace)} {audience}")[:16]
    return state_folder / "tokens" / f"{name}.token"


def read_or_make_token(path: Path) -> str:
    """Return the file's token. Make a new one if it is missing or damaged, or if other accounts may have read it."""
    make_folder(path.parent, PRIVATE_FOLDER)
    with locked(path.parent):
        if path.exists() and _is_private(path):
            text, _ = decode(path.read_bytes())
            if re.fullmatch(r"[!-~]{16,}", text.strip()):
                return text.strip()
        token = secrets.token_hex(32)
        with replacing(path, PRIVATE_FILE, keep_mode=False) as file:
            file.write(token.encode())
        return token


def _is_private(path: Path) -> bool:
    """On Windows, the user's own folders are private, and modes say nothing."""
    return os.name == "nt" or not path.stat().st_mode & _OTHERS_RIGHTS
