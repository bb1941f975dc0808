"""OpenClaw. Our plugin sends the usual payloads, and says by --audience who is speaking."""

import os
import re
from collections.abc import Collection

from inner_life.server.character import Character
from inner_life.server.hooks.dialect import Dialect
from inner_life.server.hooks.payload import HookEvent, Payload
from inner_life.storage.persona.sections import DAILY, SECTIONS

# Such as [[reply_to_current]], by which the model tells OpenClaw how to send its reply.
_DIRECTIVE = re.compile(r"\[\[ *(reply_to|audio_as_voice)[^\]\n]{0,80}\]\]")
_SILENT_REPLIES = ("NO_REPLY", "HEARTBEAT_OK")


class OpenClaw(Dialect):
    tool_prefix = "inner-life__"

    def as_usual(self, payload: Payload) -> Payload:
        reply = _DIRECTIVE.sub("", str(payload.get("last_assistant_message") or "")).strip()
        return payload | {
            "inner_life_afresh": True,  # It keeps our text for one turn only.
            "last_assistant_message": "" if reply in _SILENT_REPLIES else reply,
        }

    def parts_it_loads(self, event: HookEvent, character: Character) -> Collection[str]:
        """Return the persona's files, if they are in its own workspace. It gives daily notes only on /new."""
        if os.path.realpath(character.persona.folder()) != os.path.realpath(event.folders[0]):
            return ()
        return [section.key for section in SECTIONS if section != DAILY]
