"""Reads a JSON list of any size, an item at a time."""

import os
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import ijson

from inner_life.server.importing import limits
from inner_life.server.importing.fields import not_utf8
from inner_life.server.language import tr
from inner_life.storage.files.workspace import MIB
from inner_life.storage.problems import Refusal

_ESCAPE = re.compile(
    rb"""
      \\\\                                          # A backslash, which starts no escape.
    | \\u[dD][89abAB]\w\w \\u[dD][c-fC-F]\w\w       # A whole emoji.
    | (?P<half> \\u[dD][89a-fA-F]\w\w )
    """,
    re.VERBOSE,
)
_NO_ESCAPE_NEARBY = re.compile(rb"[^\\]{12}")  # The longest escape, a whole emoji, has twelve bytes.
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def list_items(file: BinaryIO) -> Iterator[Any]:
    """Yield each item of the file's list. Not by `ijson.items`, whose memory grows with the square of the nesting."""
    stream, builder = _Stream(file), ijson.ObjectBuilder()
    depth = value_count = 0
    for event, value in _events(stream):
        was_in_list = depth > 0
        depth += _DEPTH_CHANGE.get(event, 0)
        value_count += 1
        if depth > limits.JSON_DEPTH:
            raise limits.too_deep()
        if value_count > limits.JSON_VALUES:
            raise limits.too_many_values()
        if not was_in_list or depth == 0:  # The list's own brackets.
            continue
        builder.event(event, value)
        if depth == 1:
            yield builder.value
            builder = ijson.ObjectBuilder()
            stream.bytes_of_item = value_count = 0


class _Stream:
    """Bounds the size of one item, and mends the half emoji that ijson can't read."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.bytes_of_item = 0

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        # ijson reads an unfinished string again with each piece, so pieces grow with it.
        data = self._file.read(max(size, self.bytes_of_item // 2))
        if len(data) > size // 2:
            data = self._cut_outside_escapes(data)
        self.bytes_of_item += len(data)
        limits.require_size(self.bytes_of_item, limits.CONVERSATION_BYTES)
        return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape["half"] else escape[0], data)

    def _cut_outside_escapes(self, data: bytes) -> bytes:
        """Return `data` up to a place that is surely within no escape, and leave the rest for the next read."""
        backwards = data[::-1]
        place = _NO_ESCAPE_NEARBY.search(backwards, 0, len(data) // 2)
        if not place:
            return data
        self._file.seek(-place.start(), os.SEEK_CUR)
        return data[: len(data) - place.start()]


def _events(stream: _Stream) -> Iterator[tuple[str, Any]]:
    try:
        yield from ijson.basic_parse(stream, buf_size=MIB // 4)
    except UnicodeDecodeError:
        raise not_utf8() from None
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        if "UTF8" in str(error):
            raise not_utf8() from None
        raise Refusal(tr("It is not valid JSON, or is cut short.")) from None
