"""A route of the API as one value, from which both its handling and its description are made."""

from collections.abc import Callable
from typing import NamedTuple

from inner_life.schemas.api import Body, Result
from inner_life.server.web.access import MAX_BODY_BYTES


class Endpoint(NamedTuple):
    method: str
    path: str
    """It may end in `{id}`."""
    summary: str
    handle: Callable[..., Result]
    """Runs in a worker thread. It is given the caller, and then `id` and `body` by name, if the route has them."""
    result: type[Result]
    body: type[Body] | None = None
    most_bytes: int = MAX_BODY_BYTES
