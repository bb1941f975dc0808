"""Gemini CLI. No event tells of a compression or marks a sub-agent, so both are read from its transcript."""

from pathlib import Path
from typing import Any

from inner_life.server.hooks.dialect import Agent, Dialect
from inner_life.server.hooks.payload import REPLY_EVENT, TOOL_EVENT, HookEvent, Payload, text_of
from inner_life.server.hooks.transcripts import Record, parse_record, read_transcript, records_in
from inner_life.server.operations.turn import Loss

_USUAL_EVENTS = {"BeforeTool": TOOL_EVENT, "AfterAgent": REPLY_EVENT}
_NO_REPLY = "[no response text]"
_FINISHED = ("success", "error", "cancelled")
_SUBAGENT_TOOL = "invoke_agent"


class Gemini(Dialect):
    tool_prefix = "mcp_inner-life_"

    def as_usual(self, payload: Payload) -> Payload:
        name = str(payload.get("hook_event_name"))
        reply = payload.get("prompt_response", payload.get("last_assistant_message"))
        return payload | {
            "hook_event_name": _USUAL_EVENTS.get(name, name),
            "last_assistant_message": "" if reply == _NO_REPLY else reply,
        }

    def note_prompt(self, event: HookEvent) -> Loss:
        transcript = read_transcript(event.field("transcript_path"), self.session(event))
        if not transcript.new_records(b'"$rewindTo"', b'"removeIds"'):
            return "nothing"
        return _loss_in(records_in(transcript.data[: transcript.new_from]), transcript.new_records())

    def calling_agent(self, event: HookEvent) -> Agent:
        """The main agent's call is in its latest message before the hook runs, and a sub-agent's is not."""
        calls = _unfinished_calls(Path(event.field("transcript_path")).read_bytes())
        is_listed = any(_is_same_call(call, event) for call in calls)
        if not any(call.get("name") == _SUBAGENT_TOOL for call in calls):
            return "main" if is_listed else "unsure"
        # A sub-agent may make the very call that the main agent has queued beside it.
        return "unsure" if is_listed else "sub-agent"

    def denial(self, reason: str) -> Payload:
        return {"decision": "deny", "reason": reason}


def _unfinished_calls(transcript: bytes) -> list[Record]:
    for line in reversed(transcript.splitlines()):
        record = parse_record(line)
        if record and record.get("type") == "gemini":
            return [call for call in record.get("toolCalls", []) if call.get("status") not in _FINISHED]
    return []


def _is_same_call(call: Record, event: HookEvent) -> bool:
    is_same_tool = call.get("name") == event.field("tool_name")
    return is_same_tool and _own_arguments(call.get("args")) == _own_arguments(event.payload.get("tool_input"))


def _own_arguments(arguments: Any) -> dict[str, Any]:
    """Leave out the argument that Gemini adds to every tool."""
    return {name: value for name, value in (arguments or {}).items() if name != "wait_for_previous"}


def _loss_in(old_records: list[Record], new_records: list[Record]) -> Loss:
    """Replay the transcript, and say how much of our text its new records took out of the history."""
    history: dict[str, Record] = {}
    for record in old_records:
        _apply(record, history)
    loss: Loss = "nothing"
    for record in new_records:
        removed = _apply(record, history)
        if not any(map(_holds_our_text, removed)):
            continue
        # A failed request takes only its own turn with it.
        is_one_turn = "$rewindTo" in record and sum(map(_is_prompt, removed)) == 1 and removed[0] in new_records
        if not is_one_turn or not any(map(_holds_our_text, history.values())):
            return "everything"
        loss = "last turn"
    return loss


def _apply(record: Record, history: dict[str, Record]) -> list[Record]:
    """Apply one record to the history, which holds messages by id. Return the messages that it removes."""
    if "id" in record:
        history[record["id"]] = record
        return []
    if record.get("$rewindTo") in history:
        ids = list(history)
        removed = ids[ids.index(record["$rewindTo"]) :]
    else:
        removed = record.get("$patch", {}).get("removeIds", [])
    return [history.pop(each) for each in removed if each in history]


def _holds_our_text(message: Record) -> bool:
    return message.get("type") == "user" and "<hook_context>" in text_of(message.get("content"))


def _is_prompt(message: Record) -> bool:
    """A tool's result is a message from the user too, but it has no text."""
    return message.get("type") == "user" and bool(text_of(message.get("content")))
