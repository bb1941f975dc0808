"""Cursor."""

from inner_life.server.hooks.dialect import Agent, Dialect
from inner_life.server.hooks.payload import COMPACTED_EVENT, PROMPT_EVENT, REPLY_EVENT, TOOL_EVENT, HookEvent, Payload
from inner_life.server.operations.turn import Loss

_USUAL_EVENTS = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": PROMPT_EVENT,
    "preCompact": COMPACTED_EVENT,
    "preToolUse": TOOL_EVENT,
    "afterAgentResponse": REPLY_EVENT,
}


class CursorDialect(Dialect):
    tool_prefix = "MCP:"
    is_prefix_shared = True

    def as_usual(self, payload: Payload) -> Payload:
        return {
            "hook_event_name": _USUAL_EVENTS.get(str(payload.get("hook_event_name"))),
            "session_id": payload.get("conversation_id") or payload.get("session_id"),
            "turn_id": payload.get("generation_id"),
            "workspace_roots": payload.get("workspace_roots"),
            "prompt": payload.get("prompt"),
            "last_assistant_message": payload.get("text"),
            "tool_name": payload.get("tool_name"),
            "tool_input": payload.get("tool_input"),
        }

    def note_prompt(self, event: HookEvent) -> Loss | None:
        if event.name == PROMPT_EVENT:
            self.session(event).note_prompt()
        return None

    def context(self, event: HookEvent, text: str) -> Payload:
        if event.name == PROMPT_EVENT:
            return {"additional_context": text, "continue": True}
        return {"additional_context": text}

    def calling_agent(self, event: HookEvent) -> Agent:
        """A sub-agent has a conversation of its own, in which no prompt is ever submitted."""
        return "main" if event.conversation and self.session(event).has_had_a_prompt() else "sub-agent"

    def denial(self, reason: str) -> Payload:
        # Its docs give the model `agent_message`, and it is reported to get `user_message`.
        return {"permission": "deny", "agent_message": reason, "user_message": reason}

    def approval(self) -> Payload:
        return {"permission": "allow"}  # Under `failClosed`, silence would stop the call.
