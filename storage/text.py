"""Small, pure operations on text."""

import re
from hashlib import sha256

BLANK = "███"
"""Stands where a text was forgotten."""
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f]"


def byte_size(text: str) -> int:
    return len(text.encode())


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def decode(data: bytes) -> tuple[str, bool]:
    """The text with `\\n` line ends, and whether every byte was UTF-8."""
    text = data.decode("utf-8-sig", errors="replace")
    intact = text.count("\ufffd") == data.count("\ufffd".encode())
    return _with_plain_line_ends(text), intact


def encodable(text: str) -> str:
    """JSON and file names can carry half a surrogate pair, which UTF-8 can't."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """Trimmed, with `\\n` line ends and no control characters but tabs."""
    return encodable(re.sub(_CONTROL, "", _with_plain_line_ends(text))).strip()


def one_line(text: str, most: int | None = None) -> str:
    line = " ".join(text.split())
    return line if most is None or len(line) <= most else line[:most] + "…"


def first_bytes(text: str, most: int) -> str:
    return text.encode()[: max(most, 0)].decode(errors="ignore")
