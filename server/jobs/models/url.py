"""A model behind an OpenAI-style server."""

import asyncio
import ipaddress
import json
import logging
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from inner_life.server.jobs.models.causes import likely_cause
from inner_life.server.jobs.models.model import ModelFailed, Question, Reply, timed_out
from inner_life.server.language import run_on, tr

_OLLAMA_PORT = 11434
_REFUSED_THE_REQUEST = (400, 422, 501)
_HEADERS_TO_SEND = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_OPTIONS_BY_HOST: dict[str, dict[str, Any]] = {
    # It thinks by default, which uses up the room for the answer.
    "api.deepseek.com": {"thinking": {"type": "disabled"}},
    # By default it may choose a provider that stores prompts and trains on them.
    "openrouter.ai": {"provider": {"data_collection": "deny"}},
}


class UrlModel:
    """Servers differ in what they take. What one refuses is left out, from then until the end of the run."""

    def __init__(self, url: str, name: str, *, key: str, seconds: float) -> None:
        logging.getLogger("openai").setLevel(logging.WARNING)  # Below that, it logs each prompt.
        self._address = urlsplit(url)
        self._host = self._address.hostname or ""
        self._name = name
        self._key = key
        self._seconds = seconds
        self._formats = ["json_schema", "json_object"]
        self._limits = ["max_tokens", "max_completion_tokens"]
        self._stops_thinking = _is_local(self._host) or self._address.port == _OLLAMA_PORT

    def __call__(self, question: Question) -> Reply:
        try:
            body = asyncio.run(self._ask(question))
        except TimeoutError:
            raise timed_out(self._seconds) from None
        except openai.APIStatusError as error:
            failure = tr("{host} answered with status {status}.", host=self._host, status=error.status_code)
            cause = likely_cause(f"{error.status_code} {error.message}")
            raise ModelFailed(run_on(failure, cause)) from None
        except openai.OpenAIError:
            raise ModelFailed(tr("{host} could not be reached. Check --model-url.", host=self._host)) from None
        return self._reply_in(body)

    async def _ask(self, question: Question) -> str:
        """Return the response's body. One deadline covers it all, since a server may trickle bytes for ever."""
        async with asyncio.timeout(self._seconds), self._client() as client:
            while True:
                try:
                    response = await client.chat.completions.with_raw_response.create(
                        model=self._name,
                        messages=[{"role": "user", "content": question.prompt}],
                        extra_body=self._options(question),
                    )
                except openai.APIStatusError as error:
                    if not self._leave_out_what_was_refused(error):
                        raise
                else:
                    return response.text

    def _client(self) -> openai.AsyncOpenAI:
        transport = httpx2.AsyncClient(
            follow_redirects=False,
            trust_env=not _is_local(self._host),  # What is meant for a local model must not go to a proxy.
            event_hooks={"request": [self._set_headers]},
        )
        return openai.AsyncOpenAI(
            base_url=self._address._replace(query="").geturl(),
            default_query=dict(parse_qsl(self._address.query)),
            api_key="unused",
            max_retries=0,
            timeout=None,
            http_client=transport,
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        """Send the owner's key, and none of the keys and headers that the package finds in its own variables."""
        for name in list(request.headers):
            if name.lower() not in _HEADERS_TO_SEND and name.lower() != "x-stainless-raw-response":
                del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _options(self, question: Question) -> dict[str, Any]:
        options = dict(_OPTIONS_BY_HOST.get(self._host, {}))
        if self._limits:
            options[self._limits[0]] = question.answer_tokens
        if self._stops_thinking:
            options["reasoning_effort"] = "none"
        if "json_schema" in self._formats:
            schema = {"name": question.job, "strict": True, "schema": question.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif self._formats:
            options["response_format"] = {"type": "json_object"}
        return options

    def _leave_out_what_was_refused(self, error: openai.APIStatusError) -> bool:
        """Give up one option that the server may have refused. Return False if the fault lies elsewhere."""
        names_the_format = "response_format" in error.message or "json_schema" in error.message
        if error.status_code not in _REFUSED_THE_REQUEST and not names_the_format:
            return False
        if self._limits and self._limits[0] in error.message:
            self._limits.pop(0)
        elif self._stops_thinking and ("reasoning" in error.message or not self._formats):
            self._stops_thinking = False
        elif self._formats:
            self._formats.pop(0)
        else:
            return False
        return True

    def _reply_in(self, body: str) -> Reply:
        """Read a response of status 200, which may still be an error or a web page."""
        try:
            choice = json.loads(body)["choices"][0]
            message = choice["message"]
            content = message.get("content") or _json_among_thoughts(message)
            is_cut_off = choice.get("finish_reason") in ("length", "content_filter", "error")
        except (ValueError, LookupError, TypeError, AttributeError):
            failure = tr("{host} sent no answer. Check --model-url: most end in /v1.", host=self._host)
            raise ModelFailed(run_on(failure, likely_cause(body))) from None
        return Reply(content if isinstance(content, str) else "", is_cut_off)


def _json_among_thoughts(message: dict[str, Any]) -> str:
    """Return the model's thoughts if they are nothing but JSON: LM Studio puts some models' answers there."""
    thoughts = str(message.get("reasoning_content") or message.get("reasoning") or "")
    try:
        json.loads(thoughts)
    except ValueError:
        return ""
    return thoughts


def _is_local(host: str) -> bool:
    """Return whether the host is this machine, or one on its own network."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal", ".lan"))
