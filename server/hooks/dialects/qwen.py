"""Qwen Code."""

from inner_life.server.hooks.dialect import Dialect
from inner_life.server.hooks.payload import PROMPT_EVENT, HookEvent, Payload
from inner_life.server.hooks.transcripts import Record, parse_record, read_transcript
from inner_life.server.operations.turn import Loss

_OUR_TEXT = (b"<qwen:user-prompt-submit-context>", b'"hookContext"')


class Qwen(Dialect):
    def as_usual(self, payload: Payload) -> Payload:
        # The hook also runs after a tool's result, and `prompt` is then not the user's.
        return payload | {"prompt": payload.get("submitted_prompt")}

    def note_prompt(self, event: HookEvent) -> Loss | None:
        """No event tells of a rewind, but the transcript has a record of it."""
        if event.name != PROMPT_EVENT or event.is_subagent:
            return None
        transcript = read_transcript(event.field("transcript_path"), self.session(event))
        for record in transcript.new_records(b'"rewind"'):
            if record.get("subtype") == "rewind" and _dropped_our_text(transcript.data, record):
                return "everything"
        return None


def _dropped_our_text(transcript: bytes, rewind: Record) -> bool:
    """Say whether our text is among the records between a rewind and its parent, which is the last one that stays."""
    is_past_parent = False
    for line in transcript.splitlines():
        record = parse_record(line) or {}
        if record == rewind:
            break
        if is_past_parent and any(mark in line for mark in _OUR_TEXT):
            return True
        if record.get("uuid") and record["uuid"] == rewind.get("parentUuid"):
            is_past_parent = True
    return not is_past_parent  # With no parent, it went back to the start.
