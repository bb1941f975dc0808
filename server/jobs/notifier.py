"""Sends a message to the owner through Apprise. Its URL is a secret, so only the scheme is ever shown."""

import logging
import re

import apprise

from inner_life.server.language import tr
from inner_life.storage.problems import Refusal

# Discord and Slack would notify a whole server for these.
_MASS_MENTION = re.compile(r"@(?=everyone|here|channel)")


class Notifier:
    def __init__(self, url: str) -> None:
        # Its log quotes the message and the service's key.
        logger = logging.getLogger("apprise")
        logger.setLevel(logging.CRITICAL)

        self._services = apprise.Apprise(asset=apprise.AppriseAsset(async_mode=False))
        if not self._services.add(url.strip()):
            raise Refusal(
                tr("--notify is not a URL that Apprise knows. In a password, write @ # / ? as %40 %23 %2F %3F.")
            )
        self.scheme = url.strip().partition("://")[0]

    def send(self, text: str, *, sender: str) -> bool:
        """Send plain text, and return whether the service said that it arrived."""
        body = _MASS_MENTION.sub("＠", text)
        return bool(self._services.notify(body=body, title=sender, body_format=apprise.NotifyFormat.TEXT))
