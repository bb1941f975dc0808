"""Answers the character's jobs with one of AstrBot's models. A prompt or an answer may hold diary text: log neither."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from astrbot.api import logger
from astrbot.api.provider import Provider

from .server import Server

_USUAL_CONTEXT = 16_000
_LEAST_CONTEXT = 2048
_MOST_CONTEXT = 32_000
_ANSWER_SECONDS = 480  # inner-life waits for ten minutes.


async def do_jobs(server: Server, model: Provider) -> AsyncIterator[str]:
    """Do the jobs that are due, and yield a few words after each. If the model fails, the rest must wait."""
    context = model.provider_config.get("max_context_tokens") or _USUAL_CONTEXT
    room = {"contextTokens": min(max(int(context), _LEAST_CONTEXT), _MOST_CONTEXT)}
    while job := (await server.api("POST", "jobs", room))["job"]:
        while job:
            answer = await _ask(model, job["prompt"])
            receipt = await server.api("POST", f"jobs/{job['id']}", answer)
            job = receipt["retry"]
        yield receipt["summary"]
        if answer["text"] is None:
            return


async def _ask(model: Provider, prompt: str) -> dict[str, Any]:
    """Such a request has no persona, history or tools, and no other plugin sees it."""
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            response = await model.text_chat(prompt=prompt)
    except Exception as error:  # Each provider has errors of its own.
        logger.warning("inner-life: the model failed at a job: %s", type(error).__name__)
        return {"text": None}
    if response.role != "assistant":
        return {"text": None}
    choices = getattr(response.raw_completion, "choices", None)
    return {"text": response.completion_text or "", "cutOff": bool(choices and choices[0].finish_reason == "length")}
