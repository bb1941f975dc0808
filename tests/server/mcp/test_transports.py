"""A real `inner-life serve`, over each transport and protocol version."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import forking
import mcp_types as types
import pytest
from mcp import Client, ClientSession, MCPError, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from inner_life.storage.http_token import read_or_make_token
from inner_life.storage.persona.sections import SECTIONS
from support import CALLS, COMMAND, ROOT, arguments_of, connected, needs_modes, run

HANDSHAKES = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
STATELESS = "2026-07-28"


def transport(home, kind):
    if kind == "stdio":
        return stdio_client(home.process())
    url = home.listen("--no-token")
    return sse_client(f"{url}/sse") if kind == "sse" else streamable_http_client(f"{url}/mcp")


@pytest.fixture
def furnished(home):
    home.happen("seal")
    for section in SECTIONS:
        home.put(f"openclaw/{section.file.replace('/', '/2020-01-01.md')}", f"All about {section.key}")
    return home


async def use_everything(client):
    assert {tool.name for tool in (await client.list_tools()).tools} == set(CALLS)
    earlier = {}
    for name in CALLS:
        result = await client.call_tool(name, arguments_of(name, earlier))
        earlier[name] = result.structured_content
        assert result.structured_content["ok"] is True, name
        if name not in ("wake_up", "life_context"):
            assert json.loads(result.content[0].text) == result.structured_content
        if name in ("inner_read", "inner_search", "recall"):
            assert "灯笼 lit" in result.content[0].text
    assert (await client.call_tool("inner_read", {"date": "soon"})).is_error
    resources = (await client.list_resources()).resources
    assert len(resources) == 10
    for resource in resources:
        text = (await client.read_resource(resource.uri)).contents[0].text
        assert ("Title of seal" if resource.uri == "life://window" else "All about") in text
    assert "All about soul" in (await client.get_prompt("wake_up")).messages[0].content.text
    assert "world_brief" in (await client.get_prompt("narrate_day")).messages[0].content.text


@pytest.mark.asyncio
@pytest.mark.parametrize("version", HANDSHAKES)
@pytest.mark.parametrize("kind", ["stdio", "sse", "http"])
async def test_every_tool_and_resource_after_a_handshake(furnished, kind, version):
    hello = types.InitializeRequestParams(
        protocol_version=version,
        capabilities=types.ClientCapabilities(),
        client_info=types.Implementation(name="test", version="1"),
    )
    async with transport(furnished, kind) as streams, ClientSession(*streams) as session:
        answer = await session.send_request(types.InitializeRequest(params=hello), types.InitializeResult)
        assert answer.protocol_version == version
        session.adopt(answer)
        await session.send_notification(types.InitializedNotification())
        await use_everything(session)


@pytest.mark.asyncio
@pytest.mark.parametrize("kind", ["stdio", "http"])
async def test_every_tool_and_resource_without_a_handshake(furnished, kind):
    async with Client(transport(furnished, kind), mode=STATELESS) as client:
        await use_everything(client)


@pytest.mark.parametrize("mode", ["legacy", STATELESS])
def test_a_list_with_an_unknown_cursor_is_refused(home, mode):
    with connected(home.server(), mode=mode) as client:
        for listing in ("list_tools", "list_resources", "list_resource_templates", "list_prompts"):
            assert client.do(listing).next_cursor is None
            with pytest.raises(MCPError) as refusal:
                client.do(listing, cursor="page-2")
            assert refusal.value.code == -32602


def status(url, method="POST", **headers):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).encode()
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream", **headers}
    request = urllib.request.Request(url, body if method == "POST" else None, headers, method=method)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_host_and_origin_are_checked_on_every_route(home):
    url = home.listen("--no-token", "--allow-host", "wren.test")
    for path, method in (("/mcp", "POST"), ("/sse", "GET"), ("/messages/", "POST"), ("/other", "GET")):
        assert status(url + path, method, Host="stranger.test") == 421
        assert status(url + path, method, Origin="http://stranger.test") == 403
    assert status(f"{url}/mcp", Origin="http://localhost:6274") == 200
    assert status(f"{url}/mcp", Host="wren.test", Origin="https://wren.test") == 200
    assert status(f"{url}/mcp", **{"Content-Length": str(4 * 2**20 + 1)}) == 413


def test_a_token_guards_every_route(home):
    url = home.listen(env={"INNER_LIFE_TOKEN": "sesame"})
    for path, method in (("/mcp", "POST"), ("/sse", "GET"), ("/messages/", "POST"), ("/other", "GET")):
        assert status(url + path, method) == 401
        assert status(url + path, method, Authorization="Bearer sésame") == 401
    assert status(f"{url}/mcp", Authorization="bearer sesame") == 200
    assert status(f"{url}/sse", "GET", Authorization="Bearer sesame") == 200


def serve_as_a_user_would(home, exits, *flags):
    """Return the server's address, and the file that it says its token is in."""
    words = forking.command_line(["serve", *home.flags, "--transport", "http", "--port", "0", *flags], os.environ)
    process = exits.enter_context(subprocess.Popen(words, stderr=subprocess.PIPE, text=True))
    exits.callback(process.kill)
    address, advice = process.stderr.readline(), process.stderr.readline()
    token_file = Path(advice.partition("The token is in ")[2].strip())
    assert "Authorization: Bearer" in advice
    assert token_file.read_text("utf-8") not in address + advice
    return address.split()[2], token_file


def test_by_default_it_makes_a_token_and_keeps_it(home, exits):
    url, token_file = serve_as_a_user_would(home, exits)
    bearer = f"Bearer {token_file.read_text('utf-8')}"
    assert (status(url), status(url, Authorization="Bearer "), status(url, Authorization=bearer)) == (401, 401, 200)
    assert not token_file.is_relative_to(home.root)
    restarted, _ = serve_as_a_user_would(home, exits)
    assert status(restarted, Authorization=bearer) == 200
    for_others, _ = serve_as_a_user_would(home, exits, "--audience", "shared")
    assert status(for_others, Authorization=bearer) == 401


@needs_modes
def test_a_token_that_is_empty_or_that_others_could_read_is_replaced(tmp_path):
    path = tmp_path / "tokens" / "a.token"
    first = read_or_make_token(path)
    path.chmod(0o644)
    assert read_or_make_token(path) != first
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    path.write_bytes(b"\n")
    assert len(read_or_make_token(path)) == 64


def test_no_token_is_for_loopback_only(home):
    words = ("serve", "--transport", "http", "--host", "0.0.0.0", "--no-token")
    assert "loopback only" in home.run(*words, status=1).stderr


def test_it_will_not_listen_widely_without_a_token_or_on_a_taken_port(home):
    assert "INNER_LIFE_TOKEN" in home.run("serve", "--transport", "sse", "--host", "0.0.0.0", status=1).stderr
    port = home.listen().rpartition(":")[2]
    assert "Can't listen" in home.run("serve", "--transport", "http", "--port", port, status=1).stderr


def test_stdout_is_silent_and_only_debug_names_the_diary(home):
    quiet, debug = home.run("serve"), home.run("serve", "--debug")
    assert quiet.stdout == quiet.stderr == debug.stdout == ""
    assert debug.stderr.splitlines()[0] == f"inner-life: ready: diary in {home.diary}, 12 tools"


def test_the_config_snippet_works(furnished):
    server = json.loads((ROOT / "examples/mcp.json").read_bytes())["mcpServers"]["inner-life"]
    arguments = [word.replace("/path/to/character", str(furnished.workspace)) for word in server["args"]]
    with connected(StdioServerParameters(command=COMMAND, args=arguments, env=dict(os.environ), cwd="/")) as client:
        assert "All about soul" in client.text("wake_up")


def test_the_example_client_runs_as_its_docstring_says(tmp_path):
    run("init", tmp_path / "scratch")
    folder = os.path.dirname(COMMAND)
    done = subprocess.run(
        [sys.executable, ROOT / "examples/client.py", tmp_path / "scratch"],
        env=os.environ | {"PATH": folder + os.pathsep + os.environ["PATH"], "PYTHONUTF8": "1"},
        capture_output=True,
        check=True,
    )
    assert b"diary, today: Thirty-eight lanterns" in done.stdout
