"""What every kind of model is asked, and what it gives back."""

from collections.abc import Callable
from typing import Any, NamedTuple

from inner_life.server.language import tr


class Question(NamedTuple):
    job: str
    prompt: str
    schema: dict[str, Any]
    """The JSON Schema of the answer. The prompt describes it too, since many models never see a schema."""
    answer_tokens: int
    """How much of the model's context is left for the answer."""


class Reply(NamedTuple):
    text: str
    is_cut_off: bool = False


Model = Callable[[Question], Reply]


class ModelFailed(Exception):
    """The model gave no reply. The message is a sentence for the owner, and quotes neither a prompt nor a key."""


def timed_out(seconds: float) -> ModelFailed:
    return ModelFailed(
        tr("The model was stopped after {seconds:g} seconds. To wait longer, raise --model-timeout.", seconds=seconds)
    )
