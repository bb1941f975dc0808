"""A card inside a PNG. The picture itself is never decoded."""

import base64
import io
import zlib
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import png

from inner_life.server.importing import limits
from inner_life.server.language import tr
from inner_life.storage.problems import Refusal

SIGNATURE: bytes = png.signature
_CARD_NAMES = (b"ccv3", b"chara")  # The first wins.
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_PLAIN_SIZE, _PLAIN_COLOUR = (400, 600), (196, 186, 168)


class _Chunk(NamedTuple):
    kind: bytes
    data: bytes

    @property
    def card_name(self) -> bytes | None:
        """The name under which it holds a card, if it holds one."""
        name = self.data[:8].partition(b"\0")[0].lower()
        return name if self.kind in _TEXT_CHUNKS and name in _CARD_NAMES else None


def card_in(picture: bytes) -> bytes:
    """Return the JSON of the picture's card."""
    chunks = _chunks(picture)
    holders = [chunk for name in _CARD_NAMES for chunk in chunks if chunk.card_name == name]
    if not holders:
        raise Refusal(tr("The picture holds no card. Chat apps and image editors strip it, so get the original file."))
    try:
        text = _text_of(holders[0])
        return text if text.lstrip().startswith(b"{") else base64.b64decode(text + b"==")
    except (ValueError, zlib.error):
        raise Refusal(tr("The card in the picture is damaged.")) from None


def with_cards(picture: bytes, cards: Mapping[bytes, bytes]) -> bytes:
    """Return the picture with these cards, by their chunks' names, and no other."""
    *chunks, end = (chunk for chunk in _chunks(picture) if not chunk.card_name)
    texts = [_Chunk(b"tEXt", name + b"\0" + base64.b64encode(card)) for name, card in cards.items()]
    file = io.BytesIO()
    png.write_chunks(file, [*chunks, *texts, end])
    return file.getvalue()


def plain_picture() -> bytes:
    width, height = _PLAIN_SIZE
    file = io.BytesIO()
    png.Writer(width, height, palette=[_PLAIN_COLOUR]).write(file, [bytes(width)] * height)
    return file.getvalue()


def _chunks(picture: bytes) -> list[_Chunk]:
    try:
        chunks = [_Chunk(*chunk) for chunk in islice(png.Reader(bytes=picture).chunks(), limits.PNG_CHUNKS)]
    except (png.Error, EOFError):
        raise Refusal(tr("The picture is damaged or cut short.")) from None
    if chunks[-1].kind != b"IEND":
        raise Refusal(tr("The picture has more than the limit of {most:,} chunks.", most=limits.PNG_CHUNKS))
    return chunks


def _text_of(chunk: _Chunk) -> bytes:
    """Return the text that follows a text chunk's name and its other headers."""
    _name, _, rest = chunk.data.partition(b"\0")
    if chunk.kind == b"tEXt":
        return rest
    if chunk.kind == b"zTXt":  # One byte names the method of compression.
        return _inflated(rest[1:])
    is_compressed = rest.startswith(b"\1")  # In iTXt, that flag and the method take a byte each.
    _language, _translated_name, text = rest[2:].split(b"\0", 2)
    return _inflated(text) if is_compressed else text


def _inflated(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    text = inflater.decompress(data, limits.CARD_BYTES + 1)
    limits.require_size(len(text), limits.CARD_BYTES)
    if not inflater.eof:
        raise ValueError("cut short")
    return text
