"""The routes that an app calls as its user chats."""

from inner_life.schemas.api import StatusResult
from inner_life.server import version
from inner_life.server.caller import Caller
from inner_life.server.keeping import keeps_conversations
from inner_life.server.web.api.endpoint import Endpoint


def _get_status(caller: Caller) -> StatusResult:
    settings = caller.character.settings
    return StatusResult(
        version=version(),
        language=settings.language,
        keeps_conversations=caller.may("be kept") and keeps_conversations(caller.character),
        speaks_first=settings.speak_first,
    )


ENDPOINTS = [
    Endpoint("GET", "/api/status", "Say how the character is set up", _get_status, StatusResult),
]
