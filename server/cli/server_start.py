"""What a server does as it starts, over either transport."""

import logging

from inner_life.server.default_diary import notices_for_owner
from inner_life.server.roles import may
from inner_life.server.settings import Settings
from inner_life.storage.log import logger


def log_to_stderr(settings: Settings) -> None:
    logging.basicConfig(format="%(name)s: %(message)s", level=logging.WARNING)
    logger().setLevel(logging.DEBUG if settings.debug else logging.WARNING)


def diary_notices(settings: Settings) -> list[str]:
    return notices_for_owner(settings) if may(settings.audience, "see diary") else []
