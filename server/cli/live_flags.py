"""The flags that `live` and `schedule` share."""

from argparse import ArgumentParser, Namespace

from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, warn
from inner_life.server.jobs.choice import DEFAULT_SECONDS, ModelChoice
from inner_life.server.jobs.limits import DEFAULT_MAX_CALLS
from inner_life.server.jobs.models.headless import HOSTS
from inner_life.server.jobs.notifier import Notifier
from inner_life.server.jobs.prompts import LARGE_CONTEXT, SMALLEST_CONTEXT
from inner_life.server.language import listed, tr
from inner_life.server.settings import Settings
from inner_life.storage.problems import Refusal

NOTIFY_VARIABLE = "INNER_LIFE_NOTIFY"
SHARED_FLAGS = (
    "model",
    "model_url",
    "model_command",
    "model_key_file",
    "model_context",
    "model_timeout",
    "max_calls",
    "notify",
)


def add_shared_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="NAME", help=tr("a host ({hosts}), or the model at --model-url", hosts=listed(HOSTS)))
    add("--model-url", metavar="URL", help=tr("an OpenAI-style server, such as http://127.0.0.1:11434/v1"))
    add("--model-command", metavar="COMMAND", help=tr("a command that reads a prompt, and prints the answer"))
    add("--model-key-file", metavar="FILE", help=tr("holds the server's key (default: INNER_LIFE_MODEL_KEY)"))
    context_help = tr(
        "tokens for a prompt and its answer (default: {small} for a URL, else {large})",
        small=SMALLEST_CONTEXT,
        large=LARGE_CONTEXT,
    )
    add("--model-context", metavar="TOKENS", type=int, help=context_help)
    timeout_help = tr("how long to wait for an answer (default: {seconds})", seconds=DEFAULT_SECONDS)
    add("--model-timeout", metavar="SECONDS", type=int, help=timeout_help)
    calls_help = tr("most calls to the model in a day (default: {count})", count=DEFAULT_MAX_CALLS)
    add("--max-calls", metavar="COUNT", type=int, help=calls_help)
    add("--notify", metavar="URL", help=tr("where first messages go, as an Apprise URL (default: INNER_LIFE_NOTIFY)"))
    add("--imported", action="store_true", help=tr("review imported chats too"))


def open_character(arguments: Namespace) -> Character:
    """Return the character whose jobs are to be done, or refuse."""
    settings = command_settings(arguments)
    if settings.audience != "main":
        raise Refusal(tr("Only the audience main can run a character's jobs."), kind="forbidden")
    character = Character(settings)
    if not character.exists():
        sentence = tr("{folder} holds no character. Name one with --workspace.", folder=settings.workspace)
        raise Refusal(sentence, kind="not_found")
    return character


def model_choice(arguments: Namespace) -> ModelChoice:
    for name, least in (("model_context", SMALLEST_CONTEXT), ("model_timeout", 1), ("max_calls", 1)):
        value = getattr(arguments, name)
        if value is not None and value < least:
            raise Refusal(tr("{flag} should be at least {least}.", flag=as_flag(name), least=least))
    return ModelChoice(
        name=(arguments.model or "").strip(),
        url=arguments.model_url or "",
        command=(arguments.model_command or "").strip(),
        key_file=arguments.model_key_file or "",
        context_tokens=arguments.model_context or 0,
        seconds=arguments.model_timeout or DEFAULT_SECONDS,
    )


def open_notifier(arguments: Namespace, settings: Settings) -> Notifier | None:
    if arguments.notify and not settings.speak_first:
        warn(tr("--notify has no effect without speak_first. Put `speak_first = true` in inner-life.toml."))
    url = arguments.notify or settings.environment.get(NOTIFY_VARIABLE, "")
    return Notifier(url) if url.strip() and settings.speak_first else None


def as_flag(name: str) -> str:
    return "--" + name.replace("_", "-")
