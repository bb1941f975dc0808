"""A model behind a URL or a command. The real hosts are in tests/outside."""

import os
import socket
import sys
from pathlib import Path

import psutil
import pytest

from inner_life.server.hosts.launch import shell_line
from inner_life.server.jobs.choice import ModelChoice
from inner_life.server.jobs.models.model import ModelFailed, Question, Reply
from inner_life.storage.problems import Refusal

QUESTION = Question("diary", "灯笼 json", {"type": "object"}, 900)


def completion(content="{}", finish="stop", **message):
    return 200, {"choices": [{"message": {"content": content, **message}, "finish_reason": finish}]}


def open_model(**flags):
    return ModelChoice(**flags).open(os.environ, None)


@pytest.fixture
def model(server):
    server.respond = lambda request: completion()
    return open_model(name="qwen3", url=f"{server.url}/v1/")


def test_a_server_gets_the_schema_and_no_tools(server, model):
    assert model(QUESTION) == Reply("{}")
    (request,) = server.requests
    assert request["response_format"]["json_schema"] == {"name": "diary", "strict": True, "schema": {"type": "object"}}
    assert (request["model"], request["max_tokens"], "tools" in request) == ("qwen3", 900, False)


def test_only_the_owners_key_is_sent_and_a_local_model_gets_no_proxy(server, model, monkeypatch, tmp_path):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "FOUND")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: FOUND")
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    (tmp_path / "key").write_bytes("\ufeffsk-mine\r\n".encode())
    model(QUESTION)
    open_model(name="m", url=server.url, key_file=str(tmp_path / "key"))(QUESTION)
    assert "FOUND" not in "".join(server.headers)
    assert ["Bearer sk-mine" in headers for headers in server.headers] == [False, True]
    assert server.paths == ["/v1/chat/completions", "/chat/completions"]


def test_what_a_server_refuses_is_left_out_from_then_on(server, model):
    def respond(request):
        if "max_tokens" in request:
            return 400, {"error": {"message": "Use 'max_completion_tokens', not 'max_tokens'"}}
        return (400, "no") if "response_format" in request else completion()

    server.respond = respond
    model(QUESTION)
    assert server.requests[-2]["response_format"] == {"type": "json_object"}
    count = len(server.requests)
    model(QUESTION)
    assert [request["max_completion_tokens"] for request in server.requests[count:]] == [900]


@pytest.mark.parametrize(
    "response", [(200, {"error": "SECRET"}), (200, "<html>SECRET"), (307, ""), (429, "SECRET"), (500, "SECRET")]
)
def test_a_failure_is_neither_repeated_nor_followed_nor_quoted(server, model, response):
    server.respond = lambda request: response
    with pytest.raises(ModelFailed) as raised:
        model(QUESTION)
    assert len(server.requests) == 1
    assert "SECRET" not in str(raised.value)


@pytest.mark.parametrize(
    ("response", "reply"),
    [
        (completion("{}", "length"), Reply("{}", is_cut_off=True)),
        (completion(None, refusal="No."), Reply("")),
        (completion("", reasoning_content='{"a": 1}'), Reply('{"a": 1}')),
        (completion("", reasoning_content='Perhaps {"a": 1}'), Reply("")),
    ],
)
def test_thoughts_refusals_and_cut_answers(server, model, response, reply):
    server.respond = lambda request: response
    assert model(QUESTION) == reply


def test_a_silent_server_is_given_up_on():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(ModelFailed, match="--model-timeout"):
        open_model(name="m", url=f"http://127.0.0.1:{silent.getsockname()[1]}", seconds=0.2)(QUESTION)


@pytest.mark.parametrize(
    "flags",
    [
        {},
        {"name": "cursor"},
        {"url": "http://127.0.0.1/v1"},
        {"name": "m", "url": "localhost:11434"},
        {"name": "m", "url": "http://me:SECRET@127.0.0.1/v1"},
        {"name": "m", "url": "http://127.0.0.1:port/v1"},
        {"name": "m", "url": "http://127.0.0.1/v1", "key_file": "missing"},
        {"name": "codex", "command": "cat"},
    ],
)
def test_flags_that_name_no_one_model_are_refused(flags):
    with pytest.raises(Refusal) as raised:
        open_model(**flags)
    assert "SECRET" not in str(raised.value)


def python(tmp_path, code):
    (tmp_path / "model.py").write_text(f"import os, subprocess, sys, time\n{code}", "utf-8")
    return shell_line([sys.executable, str(tmp_path / "model.py")])


def test_a_command_gets_the_prompt_and_the_jobs_name_and_none_of_our_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("INNER_LIFE_NOTIFY", "SECRET")
    line = python(tmp_path, "print(sys.stdin.read(), [v for n, v in os.environ.items() if 'INNER_LIFE' in n])")
    assert open_model(command=line)(QUESTION).text.strip() == "灯笼 json ['diary']"


def test_a_failed_commands_output_is_no_answer(tmp_path):
    line = python(tmp_path, "print('{}'); sys.exit('SECRET: Not logged in')")
    with pytest.raises(ModelFailed, match="not logged in") as raised:
        open_model(command=line)(QUESTION)
    assert "SECRET" not in str(raised.value)


def test_an_answer_in_another_encoding_is_refused(tmp_path):
    line = python(tmp_path, """sys.stdout.buffer.write('{"text": "灯笼"}'.encode("gbk"))""")
    with pytest.raises(ModelFailed, match="UTF-8"):
        open_model(command=line)(QUESTION)


def test_a_host_is_the_one_on_path_and_gets_its_arguments_through_npms_script(tmp_path):
    def install(folder, code):
        folder.mkdir(exist_ok=True)
        line = python(folder, code)
        (folder / "claude.cmd").write_text(f"@{line} %*\n", "utf-8")
        (folder / "claude").write_text(f'#!/bin/sh\nexec {line} "$@"\n', "utf-8")
        (folder / "claude").chmod(0o755)

    install(Path.cwd(), "print('from the current folder')")
    install(tmp_path / "npm global", "print(sys.argv[1:4], sys.argv[-1])")
    environment = os.environ | {"PATH": str(tmp_path / "npm global")}
    reply = ModelChoice(name="claude-code").open(environment, tmp_path / "scratch")(QUESTION)
    assert reply.text == "['-p', '--tools', ''] Answer with one JSON object. You have no tools."


@pytest.mark.skipif(os.name == "nt", reason="Wine's taskkill has no /T")
def test_a_hung_command_is_stopped_with_its_children(tmp_path):
    # It prints without end once its child runs, so that the test waits for no timer.
    code = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
open("child", "w").write(str(child.pid))
print("x" * 5_000_000, flush=True)
time.sleep(600)
"""
    with pytest.raises(ModelFailed, match="stopped"):
        open_model(command=python(tmp_path, code))(QUESTION)
    with open("child", encoding="utf-8") as file:
        pid = int(file.read())
    children = [each for each in psutil.process_iter() if each.pid == pid]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(children, timeout=1)[1])
    with pytest.raises(ModelFailed, match="--model-timeout"):
        open_model(command=python(tmp_path, "time.sleep(600)"), seconds=0.1)(QUESTION)
