"""Reads the logs that hosts keep of a conversation, with one JSON record to a line."""

import json
from typing import Any, NamedTuple

from inner_life.storage.log import log_failure
from inner_life.storage.state.host_sessions import HostSession

Record = dict[str, Any]


class HostTranscript(NamedTuple):
    data: bytes
    new_from: int
    """Where the records start that were added since the last prompt."""

    def new_records(self, *marks: bytes) -> list[Record]:
        return records_in(self.data[self.new_from :], *marks)


def read_transcript(path: str, session: HostSession) -> HostTranscript:
    """Read a transcript at a prompt, and note how long it is. One that can't be read is empty."""
    try:
        with open(path, "rb") as file:
            data = file.read()
    except FileNotFoundError:
        data = b""
    except (OSError, ValueError) as error:
        log_failure("Could not read the host's transcript", error)
        data = b""
    offset = session.transcript_offset()
    whole_lines = data.rfind(b"\n") + 1
    session.note_transcript_offset(whole_lines)
    return HostTranscript(data, new_from=offset if offset <= whole_lines else 0)


def records_in(data: bytes, *marks: bytes) -> list[Record]:
    """Return the records in order. With `marks`, only the lines that hold one are parsed, since a log may be huge."""
    records = []
    for line in data.splitlines():
        if marks and not any(mark in line for mark in marks):
            continue
        if record := parse_record(line):
            records.append(record)
    return records


def parse_record(line: bytes) -> Record | None:
    """Return None for a line that is blank, or only half written."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
