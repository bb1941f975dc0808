"""The owner's choice of a model, which comes from flags and never from a workspace's file."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from inner_life.server.jobs.models.command import CommandModel
from inner_life.server.jobs.models.headless import HOSTS
from inner_life.server.jobs.models.host import HostModel
from inner_life.server.jobs.models.model import Model
from inner_life.server.jobs.prompts import LARGE_CONTEXT, SMALLEST_CONTEXT, Room
from inner_life.server.language import listed, tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.jobs.done import key_for
from inner_life.storage.problems import Refusal

KEY_VARIABLE = "INNER_LIFE_MODEL_KEY"
DEFAULT_SECONDS = 600


class ModelChoice(NamedTuple):
    name: str = ""
    """A host, or with `url` the server's name for the model."""
    url: str = ""
    command: str = ""
    key_file: str = ""
    context_tokens: int = 0
    seconds: float = DEFAULT_SECONDS

    def room(self) -> Room:
        return Room(self.context_tokens or (SMALLEST_CONTEXT if self.url else LARGE_CONTEXT))

    def digest(self) -> str:
        return key_for(*self)

    def open(self, environment: Mapping[str, str], scratch: Path) -> Model:
        """Return the model, or refuse if the flags don't name exactly one. Nothing runs or connects yet."""
        if self.command and (self.name or self.url):
            raise Refusal(tr("--model-command can't be combined with --model or --model-url."))
        if self.key_file and not self.url:
            raise Refusal(tr("--model-key-file is only for --model-url."))
        if self.command:
            return CommandModel(self.command, environment, self.seconds)
        if self.url:
            return self._open_url(environment)
        if self.name.lower() not in HOSTS:
            sentence = tr(
                "Name a model: --model with one of {hosts}, or --model NAME with --model-url, or --model-command.",
                hosts=listed(HOSTS),
            )
            raise Refusal(sentence)
        return HostModel(HOSTS[self.name.lower()], environment, scratch, self.seconds)

    def _open_url(self, environment: Mapping[str, str]) -> Model:
        from inner_life.server.jobs.models.url import UrlModel  # `openai` is slow to load.

        if not self.name:
            raise Refusal(tr("--model-url needs --model, the server's name for the model."))
        url = self.url.strip().rstrip("/").removesuffix("/chat/completions")
        if not _is_web_address(url):
            raise Refusal(tr("--model-url should look like http://127.0.0.1:11434/v1, with no name or password in it."))
        return UrlModel(url, self.name, key=self._key(environment), seconds=self.seconds)

    def _key(self, environment: Mapping[str, str]) -> str:
        key = environment.get(KEY_VARIABLE, "").strip()
        if self.key_file:
            try:
                key = Path(self.key_file).expanduser().read_text("utf-8-sig").strip()
            except (OSError, ValueError) as error:
                raise Refusal(tr("{place}: {cause}.", place="--model-key-file", cause=cause_of(error))) from None
        if not (key.isascii() and key.isprintable()) or " " in key or (self.key_file and not key):
            raise Refusal(tr("The model's key should be one word, with nothing else beside it."))
        return key


def _is_web_address(url: str) -> bool:
    try:
        address = urlsplit(url)
        return (
            address.scheme in ("http", "https")
            and bool(address.hostname)
            and address.port != 0
            and not address.username
        )
    except ValueError:  # Its port is no number.
        return False
