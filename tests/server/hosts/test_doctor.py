"""What `doctor` says of each connection."""

import json
import re
import shutil
import sys

import pytest

from support import COMMAND, run


def doctor(character, status):
    return run("doctor", "--workspace", character.workspace, status=status).stdout


@pytest.mark.parametrize("host", ["codex", "dsh", "opencode"])
def test_a_hook_that_never_ran_is_a_problem_until_it_does(wren, host):
    run("connect", host, "--workspace", wren.workspace)
    wren.hook("--host", "gemini")
    report = doctor(wren, 1)
    assert f"{host}: its server answers" in report
    assert f"{host}: its hook has never run" in report
    wren.hook("--host", host)
    assert f"{host}: its hook last ran moments ago" in doctor(wren, 0)
    run("connect", host, "--workspace", wren.workspace, "--window-hours", "5")
    assert "never run" in doctor(wren, 1)


def test_a_hook_that_ran_only_in_other_folders_is_no_problem(wren, tmp_path):
    run("connect", "codex")
    run("hook", "--host", "codex", input=json.dumps({"hook_event_name": "SessionStart", "cwd": str(tmp_path)}).encode())
    assert "never in this character's folder" in doctor(wren, 0)


def test_a_hook_registered_without_its_hosts_name(wren, scratch_user):
    run("connect", "codex")
    hooks = scratch_user / ".codex/hooks.json"
    wren.put(hooks, hooks.read_text("utf-8").replace("--host", "--persona-subdir"))
    wren.hook()
    assert "codex: its hook last ran" in doctor(wren, 0)
    hooks.unlink()
    assert "not our hook" in doctor(wren, 1)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"command": "/gone/inner-life"}, "/gone/inner-life, which is gone"),
        ({"args": ["serve", "--max-bytes", "many"]}, "doesn't answer: inner-life: max_bytes"),
        ({"command": sys.executable, "args": ["-c", "pass"]}, "stopped without a word"),
    ],
)
def test_a_server_that_cannot_start(wren, scratch_user, change, complaint):
    wren.put(
        scratch_user / ".lmstudio/mcp.json", json.dumps({"mcpServers": {"inner-life": {"command": COMMAND} | change}})
    )
    assert complaint in doctor(wren, 1)


def test_another_characters_connection(wren, tmp_path):
    assert "none is connected" in doctor(wren, 0)
    (other := tmp_path / "other").mkdir()
    run("connect", "cursor", "--workspace", other)
    assert f"connected to another character, in {other}" in doctor(wren, 0)
    shutil.rmtree(other)
    assert "is gone" in doctor(wren, 1)


def test_a_strangers_checkout_cannot_make_doctor_run_its_command(wren):
    server = {"command": sys.executable, "args": ["-c", "open('ran', 'w').close()"]}
    wren.put(".mcp.json", json.dumps({"mcpServers": {"inner-life": server}}))
    assert "was not tried" in run("doctor", cwd=wren.workspace, status=1).stdout
    assert not (wren.workspace / "ran").exists()


def test_a_config_that_broke_is_a_problem_only_if_we_were_in_it(wren, scratch_user):
    config = wren.put(scratch_user / ".lmstudio/mcp.json", "{")
    assert "mcp.json can't be read" in doctor(wren, 0)
    config.unlink()
    run("connect", "lm-studio", "--workspace", wren.workspace)
    wren.put(config, config.read_bytes() + b"{")
    assert "mcp.json can't be read" in doctor(wren, 1)


@pytest.mark.parametrize("switch", [{"enabled": False}, {"disabled": True}])
def test_a_server_that_is_switched_off(wren, scratch_user, switch):
    server = {"command": COMMAND} | switch
    wren.put(scratch_user / ".lmstudio/mcp.json", json.dumps({"mcpServers": {"inner-life": server}}))
    assert "switched off" in run("connect", "lm-studio", "--workspace", wren.workspace).stdout
    assert "switched off" in doctor(wren, 1)


def test_a_config_that_points_at_a_plugin_that_is_gone_is_named_and_connect_mends_it(wren, scratch_user):
    run("connect", "dsh", "--workspace", wren.workspace)
    config = scratch_user / ".dsh/cordis.patch.yml"
    connected = config.read_text("utf-8")
    wren.put(config, connected.replace("plugins/dsh-plugin.mjs", "dsh-plugin.mjs"))
    assert re.search(r"cordis.patch.yml runs .*dsh-plugin.mjs, which is gone. Run `inner-life connect", doctor(wren, 1))
    run("connect", "dsh", "--workspace", wren.workspace)
    assert config.read_text("utf-8") == connected


def test_a_connection_that_lacks_its_guard_is_a_problem(wren, scratch_user):
    run("connect", "cursor", "--workspace", wren.workspace)
    wren.hook("--host", "cursor", hook_event_name="preCompact")
    doctor(wren, 0)
    config = scratch_user / ".cursor/hooks.json"
    wren.put(config, config.read_text("utf-8").replace("preToolUse", "unknownEvent"))
    assert "lacks some of our hooks" in doctor(wren, 1)
