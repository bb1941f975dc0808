"""Tells an earlier export from any other file, so that `export -o` replaces nothing else."""

import re
from pathlib import Path

from inner_life.server.export.card import is_our_export
from inner_life.server.importing import limits
from inner_life.server.importing.fields import parse_json
from inner_life.server.importing.picture import SIGNATURE, card_in
from inner_life.server.language import tr
from inner_life.storage.diary.format import KINDS
from inner_life.storage.problems import Refusal
from inner_life.storage.text import decode

_HEAD_BYTES = 2000
# How an export of the diary starts, in each format.
_STARTS = {
    "md": rf"# \d{{4}}-\d\d-\d\d\n\n## \d\d:\d\d · (?:{'|'.join(KINDS)})\b",
    "json": r'\{"entries": \[\n(?:\]\}\s*\Z|\{"date": "\d{4}-\d\d-\d\d", "(?:at|kind)": )',
    "html": r"""\s*<!doctype html>\n<html lang=.*\n<head>\n(?:<meta .*\n)+?.*img-src data:; script-src 'sha256-.*\n"""
    r'<link rel="icon" href="data:,">',
}


def require_replaceable(path: Path, chosen_format: str) -> None:
    """Refuse unless the file is missing, empty, or an earlier export in the same format."""
    if not path.exists() or not path.stat().st_size:
        return
    if _is_exported_card(path) if chosen_format == "card" else _is_exported_diary(path, chosen_format):
        return
    raise Refusal(
        tr(
            "{file} exists, and is not an earlier export in the format {format}. Choose another name, or delete it.",
            file=path,
            format=chosen_format,
        ),
        kind="conflict",
    )


def _is_exported_diary(path: Path, chosen_format: str) -> bool:
    with path.open("rb") as file:
        head, _ = decode(file.read(_HEAD_BYTES))
    return bool(re.match(_STARTS[chosen_format], head))


def _is_exported_card(path: Path) -> bool:
    if path.stat().st_size > limits.CARD_BYTES:
        return False
    data = path.read_bytes()
    try:
        return is_our_export(parse_json(card_in(data) if data.startswith(SIGNATURE) else data))
    except Refusal:  # It is no card at all.
        return False
