"""The MCP surface: turns requests into work on a thread, and every failure into a safe message."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import anyio.from_thread
import anyio.to_thread
import mcp_types as types
from mcp import MCPError
from mcp.server import MCPServer, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.lowlevel.helper_types import ReadResourceContents
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ResourceNotFoundError
from pydantic import ValidationError

from inner_life.schemas.base import compact
from inner_life.schemas.publish import input_schema, output_schema
from inner_life.server import version
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.language.problems import explain
from inner_life.server.mcp import narrator
from inner_life.server.mcp.arguments import describe
from inner_life.server.mcp.current import CurrentCharacter
from inner_life.server.mcp.instructions import instructions
from inner_life.server.mcp.resources import Readable, readables
from inner_life.server.mcp.tools import offered
from inner_life.server.mcp.tools.tool import InMarkdown, Tool, success
from inner_life.server.mcp.tools.waking import wake_up
from inner_life.server.roles import may, narrowest
from inner_life.server.settings import Settings
from inner_life.storage.clock import Clock
from inner_life.storage.files.durable import raise_if_cancelled
from inner_life.storage.log import log_failure, logger
from inner_life.storage.problems import Refusal
from inner_life.storage.text import encodable, one_line

T = TypeVar("T")
Request = Context[Any, Any] | None

_MARKDOWN = "text/markdown"


class InnerLife(MCPServer[Any]):
    """The server. It overrides the SDK's handlers, whose decorators drop unknown arguments and publish `anyOf`."""

    def __init__(
        self, character: Settings | CurrentCharacter, *, hooked: bool = False, clock: Clock | None = None
    ) -> None:
        """`character` is the settings to open one from, with `clock`, or one that the HTTP app has open already."""
        self._current = character if isinstance(character, CurrentCharacter) else CurrentCharacter(character, clock)
        settings = self._current.get().settings
        self._audience = settings.audience
        self._listed = self._offered(self._current.get())
        """The tools that the host knows of."""
        super().__init__(
            "inner-life",
            version=version(),
            instructions=instructions(self._listed, hooked=hooked),
            log_level=None,
            subscriptions=False,
            middleware=[_refuse_cursors],
        )
        # The SDK would report each call to any tracer that is set up for this Python, and takes time even with none.
        self.middleware[:] = [each for each in self.middleware if type(each).__name__ != "OpenTelemetryMiddleware"]
        logger().debug("ready: diary in %s, %d tools", settings.dir, len(self._listed))

    async def list_tools(self) -> list[types.Tool]:
        self._listed = self._offered(self._current.get())
        return [_publish(tool) for tool in self._listed.values()]

    async def _handle_list_tools(
        self, ctx: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        """Unlike `list_tools`, this is told who asks."""
        listed = await super()._handle_list_tools(ctx, params)
        listed.tools = [
            tool.model_copy(update={"output_schema": None}) if _is_text_only(self._listed[tool.name], ctx) else tool
            for tool in listed.tools
        ]
        return listed

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Request = None) -> types.CallToolResult:
        caller = self._caller(context)
        tools = self._offered(caller.character)
        if not (tool := tools.get(name)):
            if name in self._listed:
                return _failure(tr("{tool} has been turned off in inner-life.toml. Go on without it.", tool=name))
            raise MCPError(code=types.INVALID_PARAMS, message=tr("Unknown tool: {name}", name=one_line(name, 60)))
        raise_if_cancelled.set(anyio.from_thread.check_cancelled)
        result = await anyio.to_thread.run_sync(_answer, tool, caller, arguments)
        if context and _is_text_only(tool, context.request_context):
            result.structured_content = None
        if notice := self._current.fault or _restart_notice(tools.keys() - self._listed.keys()):
            result.content.append(types.TextContent(text=tr("Note: {problem}", problem=encodable(notice))))
        return result

    async def list_resources(self) -> list[types.Resource]:
        character = self._current.get()
        return [
            types.Resource(uri=each.uri, name=each.name, title=each.title, mime_type=_MARKDOWN, _meta=each.meta)
            for each in await _guarded(lambda: list(readables(Caller(character, self._audience))))
        ]

    async def read_resource(self, uri: Any, context: Request = None) -> list[ReadResourceContents]:
        caller = self._caller(context)

        def find() -> Readable | None:
            everything = readables(caller)
            return next((each for each in everything if each.uri == str(uri)), None)

        if not (found := await _guarded(find)):
            raise ResourceNotFoundError(
                tr("{uri} is unknown or empty. List the resources.", uri=one_line(str(uri), 60))
            )
        return [ReadResourceContents(found.text, _MARKDOWN, found.meta)]

    async def list_prompts(self) -> list[types.Prompt]:
        character = self._current.get()
        prompts = [types.Prompt(name="wake_up", description=tr("Start as the character, knowing what has happened."))]
        if character.has("world") and may(self._audience, "narrate"):
            prompts.append(types.Prompt(name="narrate_day", description=tr("Write the days missing from its life.")))
        return prompts

    async def get_prompt(
        self, name: str, arguments: dict[str, Any] | None = None, context: Request = None
    ) -> types.GetPromptResult:
        if name not in [prompt.name for prompt in await self.list_prompts()]:
            raise MCPError(code=types.INVALID_PARAMS, message=tr("Unknown prompt: {name}", name=one_line(name, 60)))
        caller = self._caller(context)
        text = await _guarded(lambda: wake_up(caller).text) if name == "wake_up" else tr(narrator.PROMPT)
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))])

    def _caller(self, context: Request) -> Caller:
        role = narrowest(self._audience, "shared" if _is_from_subagent(context) else "main")
        return Caller(self._current.get(), role, _Progress(context))

    def _offered(self, character: Character) -> dict[str, Tool]:
        return offered(character.settings.toolsets, self._audience)


class _Progress:
    """Reports progress to the client. One call may build two indexes, and MCP wants one rising number."""

    def __init__(self, context: Request) -> None:
        self._context = context
        self._earlier = 0
        self._sent = -1

    def __call__(self, done: int, total: int) -> None:
        if not done:
            self._earlier = max(self._sent, 0)
        if self._context and self._earlier + done > self._sent:
            self._sent = self._earlier + done
            try:
                anyio.from_thread.run(self._context.report_progress, self._sent, self._earlier + total, tr("Indexing"))
            except Exception as error:  # A client that has gone is no reason to stop building.
                log_failure("Could not report progress", error)


def _is_from_subagent(context: Request) -> bool:
    """Return whether Codex, which marks each call, has marked this one as a sub-agent's."""
    mark: Any = (context.request_context.meta or {}).get("x-codex-turn-metadata") if context else None
    if isinstance(mark, str):
        try:
            mark = json.loads(mark)
        except (ValueError, RecursionError):
            return True  # We can't tell who asks.
    return isinstance(mark, dict) and mark.get("thread_source") == "subagent"


async def _refuse_cursors(ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
    """Every list fits on one page, so no cursor can be one that we gave out."""
    if ctx.method.endswith("/list") and ctx.params and ctx.params.get("cursor"):
        raise MCPError(code=types.INVALID_PARAMS, message=tr("Unknown cursor. Ask for the list without one."))
    return await call_next(ctx)


def _is_text_only(tool: Tool, request: ServerRequestContext[Any]) -> bool:
    """Return whether to leave out the fields. Claude Code shows a model those, and Markdown would arrive escaped."""
    client = request.session.client_params
    return tool.in_markdown and client is not None and client.client_info.name == "claude-code"


def _answer(tool: Tool, caller: Caller, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        caller.require(tool.needs, tool.name)
        try:
            given = tool.arguments.model_validate(arguments)
        except ValidationError as error:
            raise Refusal(describe(error, tool.arguments)) from None
        outcome = tool.handle(caller, given)
        fields = success(outcome.result if isinstance(outcome, InMarkdown) else outcome)
        text = outcome.text if isinstance(outcome, InMarkdown) else compact(fields)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=fields)
    except Exception as error:
        _log(f"The tool {tool.name} failed", error)
        return _failure(explain(error))


def _log(what: str, error: Exception) -> None:
    logger().debug(what, exc_info=True)
    if not isinstance(error, Refusal):
        log_failure(what, error)


def _failure(reason: str) -> types.CallToolResult:
    text = compact({"ok": False, "error": encodable(reason)})
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


def _restart_notice(unlisted: set[str]) -> str:
    if not unlisted:
        return ""
    return tr("inner-life.toml now offers more tools. Its owner must restart the server for the host to see them.")


async def _guarded(work: Callable[[], T]) -> T:
    try:
        return await anyio.to_thread.run_sync(work)
    except Exception as error:
        _log("A request failed", error)
        raise MCPError(code=types.INTERNAL_ERROR, message=explain(error)) from None


def _publish(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tr(tool.description),
        input_schema=input_schema(tool.arguments, tr),
        output_schema=output_schema(tool.result),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only,
            destructive_hint=tool.destructive,
            idempotent_hint=tool.idempotent,
            open_world_hint=False,
        ),
    )
