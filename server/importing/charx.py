"""A card inside a zip. Only the card and its main picture are unpacked, and only into memory."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

from inner_life.server.importing import limits
from inner_life.server.importing.card import Card, read_card
from inner_life.server.importing.fields import parse_json
from inner_life.server.language import tr
from inner_life.storage.files.workspace import MIB, pick_name
from inner_life.storage.problems import Refusal

_CARD = "card.json"


def read_charx(path: Path) -> Card:
    if path.stat().st_size > limits.CARD_BYTES:
        raise Refusal(
            tr(
                "It is over a card's limit of {mib} MiB. If it is an export of chats, unpack it first.",
                mib=limits.CARD_BYTES // MIB,
            )
        )
    try:
        with zipfile.ZipFile(path) as archive:
            return _card_in(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refusal(tr("The zip is damaged, or needs a password.")) from None


def _card_in(archive: zipfile.ZipFile) -> Card:
    names = archive.namelist()
    name = pick_name(names, _CARD)
    if not name:
        raise Refusal(
            tr("The zip holds no card.json. If it is an export of chats, unpack it and import conversations.json.")
        )
    limits.require_size(sum(member.file_size for member in archive.infolist()), limits.ARCHIVE_BYTES)
    card = read_card(parse_json(_unpacked(archive, name)))
    icon = _icon(card.other_fields.get("assets"))
    picture = _unpacked(archive, icon) if icon in names else b""
    other_files = [each for each in names if not each.endswith("/") and each not in (name, icon)]
    return card._replace(picture=picture, other_files=len(other_files))


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    limits.require_size(member.file_size, limits.CARD_BYTES)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack without a bound.
        raise Refusal(tr("The zip is packed in an unusual way. Unpack it, and import card.json."))
    with archive.open(member) as file:
        return file.read(member.file_size + 1)  # The size may be a lie.


def _icon(assets: Any) -> str:
    """Return the name in the zip of the card's main picture, or nothing."""
    listed = assets if isinstance(assets, list) else []
    icons = [asset for asset in listed if isinstance(asset, dict) and asset.get("type") == "icon"]
    icons.sort(key=lambda icon: icon.get("name") != "main")
    return str(icons[0].get("uri")).partition("://")[2] if icons else ""
