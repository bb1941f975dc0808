import base64
import json
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit
from urllib.request import url2pathname

import pytest
from ruamel.yaml import YAML

from inner_life.server.chat_apps.known import APPS
from inner_life.server.hosts.known import HOSTS, NAMES
from inner_life.server.hosts.launch import shell_line, split_shell_line
from inner_life.server.settings import load_settings
from support import COMMAND, contents, run

JSON = '\ufeff{\r\n    // mine\r\n    "mcpServers": {"other": {"command": "灯"}},\r\n    "n": 1.0 /* too */\r\n}'
HOOKS = '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo mine"}]}], "Stop": []}}'
DESKTOP = {"darwin": "Library/Application Support/Claude", "win32": "Claude"}.get(sys.platform, ".config/Claude")
CONFIGS = {
    "dsh": {".dsh/cordis.patch.yml": "# mine\n-   id: x\n    config: {a: !!js process.env.A}  # why"},
    "codex": {
        ".codex/config.toml": '# mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x"\r\n\r\n[z]\r\na = 1',
        ".codex/hooks.json": HOOKS,
    },
    "gemini": {".gemini/settings.json": JSON},
    "claude-code": {".mcp.json": JSON, ".claude/settings.json": HOOKS},
    "claude-desktop": {f"{DESKTOP}/claude_desktop_config.json": '{"mcpServers": {}}'},
    "cursor": {
        ".cursor/mcp.json": "",
        ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "mine"}]}}',
    },
    "qwen": {".qwen/settings.json": JSON},
    "kimi": {
        ".kimi-code/config.toml": '[[hooks]]\nevent = "Stop"\ncommand = "mine"\n\n# why\n[z]\na = 1\n',
        ".kimi-code/mcp.json": JSON,
    },
    "opencode": {".config/opencode/opencode.json": '{"mcp": {"other": {"command": ["mine"]},}, /* too */}'},
    "openclaw": {".openclaw/openclaw.json": "// mine\n{plugins: {allow: ['it\\'s \"x\"',], $a: 'b: c,]'},\n}"},
    "lm-studio": {".lmstudio/mcp.json": JSON},
}


@pytest.mark.parametrize("existing", [True, False])
@pytest.mark.parametrize("host", CONFIGS)
def test_connect_is_repeatable_and_remove_gives_back_every_byte(home, scratch_user, host, existing):
    for name, text in CONFIGS[host].items() if existing else ():
        home.put(scratch_user / name, text)
    before = contents(scratch_user)
    assert "inner-life" in run("connect", host, "--print").stdout
    assert contents(scratch_user) == before

    assert "Next: " in run("connect", host).stdout
    connected = contents(scratch_user)
    for name, text in CONFIGS[host].items():
        assert b"inner-life" in connected[name]
        assert connected.get(f"{name}.inner-life.bak") == (text.encode() if existing else None)
        assert (b"mine" in connected[name]) == (existing and "mine" in text)
    run("connect", host)
    assert contents(scratch_user) == connected
    run("connect", host, "--window-hours", "48")
    assert "passed --window-hours" in run("connect", host).stdout
    assert all(
        data.count(b"inner-life") == connected[name].count(b"inner-life")
        for name, data in contents(scratch_user).items()
    )

    run("connect", host, "--remove")
    assert contents(scratch_user) == before


@pytest.mark.parametrize(
    ("host", "added"),
    [
        ("dsh", "# later\n- id: y\n"),
        ("codex", "\r\n# later\r\n[y]\r\nb = 2\r\n# last\r\n[mcp_servers.b]\r\n"),
        ("gemini", "\r\n// later"),
        ("kimi", '\n# later\n[[hooks]]\nevent = "Stop"\ncommand = "too"\n'),
    ],
)
def test_remove_keeps_what_the_user_changed_since(home, scratch_user, host, added):
    name, text = next(iter(CONFIGS[host].items()))
    path = home.put(scratch_user / name, text)
    run("connect", host)
    path.write_bytes(path.read_bytes() + added.encode())
    run("connect", host, "--remove")
    assert path.read_bytes().decode().split() == f"{text}\n{added}".split()


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("dsh", ".dsh/cordis.patch.yml", "- [broken"),
        ("dsh", ".dsh/cordis.patch.yml", "a: mapping"),
        ("dsh", ".dsh/cordis.patch.yml", "- insert: [{id: inner-life, name: dsh-inner-life}]"),
        ("codex", ".codex/config.toml", "a = "),
        ("codex", ".codex/config.toml", '[mcp_servers.inner-life]\nurl = "x"'),
        ("codex", ".codex/hooks.json", '{"hooks": []}'),
        ("gemini", ".gemini/settings.json", '{"a": 1,,}'),
        ("cursor", ".cursor/mcp.json", "{}".encode("utf-16")),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_alone(home, scratch_user, host, name, text):
    home.put(scratch_user / name, text)
    before = contents(scratch_user)
    assert "Nothing was changed" in run("connect", host, status=1).stderr
    assert contents(scratch_user) == before


@pytest.mark.parametrize("text", ["[]\n", "# only a comment\n", "---\n", "[{id: x}]\n", "  - id: x\n"])
def test_every_shape_of_dsh_list(home, scratch_user, text):
    path = home.put(scratch_user / ".dsh/cordis.patch.yml", text)
    run("connect", "dsh", "--workspace", home.workspace)
    *others, ours = YAML(typ="safe").load(path)
    assert others == ([{"id": "x"}] if "x" in text else [])
    name = ours["insert"][0]["name"]
    assert os.path.isfile(url2pathname(name.removeprefix("file:")) if sys.platform == "win32" else name)
    assert ours["insert"][0]["config"]["args"][:2] == ["--workspace", str(home.workspace)]
    run("connect", "dsh", "--remove")
    assert path.read_text("utf-8") == text


def test_an_awkward_path_stays_a_path_when_the_host_starts_in_the_root(home, scratch_user):
    soul = home.put("it's 灯 $(touch x); & `y`/openclaw/SOUL.md", "FOUND")
    run("connect", "codex", "--workspace", soul.parents[1].name, cwd=home.workspace)
    server = tomllib.loads((scratch_user / ".codex/config.toml").read_text("utf-8"))["mcp_servers"]["inner-life"]
    assert (server["command"], server["required"]) == (COMMAND, True)
    assert server["args"][:3] == ["serve", "--workspace", str(soul.parents[1])]
    line = json.loads((scratch_user / ".codex/hooks.json").read_bytes())["hooks"]["SessionStart"][0]["hooks"][0][
        "command"
    ]
    payload = b'{"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/"}'
    if sys.platform != "win32":
        shell = ["sh", "-c"]
    elif "5.1" in subprocess.getoutput('powershell -Command "$PSVersionTable.PSVersion.ToString()"'):
        shell = ["powershell", "-Command"]
    else:
        pytest.skip("Wine's PowerShell is a stub that runs nothing")
    assert b"FOUND" in subprocess.check_output([*shell, line], cwd="/", input=payload)


def test_quoting_for_windows_shells(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = [r"C:\Program Files\inner-life.exe", "hook", r"D:\it's"]
    assert shell_line(words, "cmd") == '"C:/Program Files/inner-life.exe" hook "D:/it\'s"'
    assert shell_line(words, "powershell") == "& 'C:/Program Files/inner-life.exe' 'hook' 'D:/it''s'"


@pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell's pwsh on PATH")
@pytest.mark.parametrize("name", ["plain-灯", "Program Files", "it's Ann’s $(x); & `y` @a,b #c"])
def test_powershell_runs_our_line(home, monkeypatch, name):
    soul = home.put(home.root / name / "openclaw/SOUL.md", "FOUND")
    program = shutil.copy(COMMAND, soul.parents[1])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = shell_line([program, "hook", "--workspace", str(soul.parents[1])], "powershell")
    payload = b'{"hook_event_name": "SessionStart", "session_id": "s"}'
    quiet = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    assert b"FOUND" in subprocess.check_output(["pwsh", "-NoProfile", "-Command", line], input=payload, env=quiet)


def test_a_registration_made_by_hand_is_never_lost(home, scratch_user):
    server = {"command": "inner-life", "args": ["serve"], "env": {"INNER_LIFE_SALT": "PEPPER"}}
    hooks = {"BeforeAgent": [{"hooks": [{"command": "git pull; inner-life hook"}]}]}
    text = json.dumps({"mcpServers": {"inner-life": server}, "hooks": hooks})
    path = home.put(scratch_user / ".gemini/settings.json", text)
    assert "PEPPER" not in run("connect", "gemini", "--print").stdout
    run("connect", "gemini", env={"DSH_HOME": "d"})
    assert json.loads(path.read_bytes())["mcpServers"]["inner-life"]["env"] == server["env"] | {"DSH_HOME": "d"}
    run("connect", "gemini", "--remove")
    assert path.read_text("utf-8") == text


def test_our_dsh_row_keeps_its_place_and_the_users_keys(scratch_user):
    run("connect", "dsh")
    path, added = scratch_user / ".dsh/cordis.patch.yml", "      disabled: true\n- id: y\n"
    path.write_text(path.read_text("utf-8") + added, "utf-8")
    run("connect", "dsh", "--budget", "5000")
    assert path.read_text("utf-8").endswith(f'"5000"], "toolBudget": 48000}}\n{added}')


@pytest.mark.parametrize("shell", ["cmd", "powershell", "bash"])
def test_a_windows_line_is_read_back_as_its_words(monkeypatch, shell):
    monkeypatch.setattr(sys, "platform", "win32")
    words = ["C:/Program Files/inner-life.exe", "hook", "D:/it's Ann’s $x", "a,b"]
    assert split_shell_line(shell_line(words, shell)) == words
    assert shell_line([r"C:\bin\inner-life.exe", "hook"], shell) == "C:/bin/inner-life.exe hook"


@pytest.mark.parametrize("host", ["codex", "cursor", "gemini", "qwen", "claude-code"])
def test_hooks_on_windows_suit_powershell(home, monkeypatch, host):
    setup = HOSTS[host].setup(load_settings({"workspace": str(home.workspace)}))
    setup = replace(HOSTS[host].with_flags(setup, everywhere=True), command=r"C:\Program Files\inner-life.exe")
    monkeypatch.setattr(sys, "platform", "win32")
    handler = next(entry.handler for entry in HOSTS[host].files(setup)[-1].entries if hasattr(entry, "handler"))
    if host == "claude-code":  # It takes the words, and needs no shell.
        assert (handler["command"], handler["args"][-1]) == (setup.command, str(home.workspace))
    else:
        assert handler["command"].startswith("& 'C:/Program Files/inner-life.exe' 'hook' ")


def test_claude_desktop_from_the_microsoft_store(scratch_user, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert HOSTS["claude-desktop"].folder(os.environ) == scratch_user / "Claude"
    (package := scratch_user / "Packages" / "Claude_pzs8sxrjxfjjc").mkdir(parents=True)
    assert HOSTS["claude-desktop"].folder(os.environ) == package / "LocalCache" / "Roaming" / "Claude"


def test_cherry_studio_gets_a_link(home, scratch_user):
    lines = run("connect", "cherry-studio", "--workspace", home.workspace).stdout.splitlines()
    (link,) = [line for line in lines if line.startswith("cherrystudio://mcp/install?")]
    servers = json.loads(base64.b64decode(parse_qs(urlsplit(link).query)["servers"][0]))
    server = servers["mcpServers"]["inner-life"]
    assert (server["name"], server["args"][:3]) == ("inner-life", ["serve", "--workspace", str(home.workspace)])
    assert "Cherry Studio" in run("connect", "cherry-studio", "--remove", "--workspace", home.workspace).stdout
    assert not contents(scratch_user)


def test_json5_keeps_its_meaning(home, scratch_user):
    path = home.put(scratch_user / ".openclaw/openclaw.json", CONFIGS["openclaw"][".openclaw/openclaw.json"])
    run("connect", "openclaw")
    plugins = json.loads(path.read_text("utf-8").removeprefix("// mine"))["plugins"]
    assert (plugins["allow"], plugins["$a"]) == (['it\'s "x"', "inner-life"], "b: c,]")


@pytest.mark.parametrize("host", ["dsh", "codex", "cursor", "opencode"])
def test_another_character_is_named_when_it_is_replaced(home, tmp_path, host):
    assert "replaces" not in run("connect", host, "--workspace", home.workspace).stdout
    assert "replaces" not in run("connect", host, "--workspace", home.workspace, "--budget", "9000").stdout
    assert f"replaces the character in {home.workspace}" in run("connect", host, "--workspace", tmp_path).stdout


@pytest.mark.parametrize(
    ("host", "name", "text", "later"),
    [
        ("cursor", ".cursor/mcp.json", '{"mcpServers": {"inner-life": {"command": COMMAND, "args": ["serve"]}}}', "\n"),
        ("codex", ".codex/config.toml", '[mcp_servers.inner-life]\ncommand = "uvx"  # mine\nargs = ["x"]\n', "[y]\n"),
        (
            "kimi",
            ".kimi-code/config.toml",
            'hooks = [{event = "UserPromptSubmit", command = "inner-life hook"}]\n',
            "a=1",
        ),
        ("claude-code", ".claude/settings.json", '{"permissions": {"allow": ["mcp__inner-life__wake_up"]}}', "\n"),
        (
            "dsh",
            ".dsh/cordis.patch.yml",
            "- insert: [{id: inner-life, name: /x/dsh-plugin.mjs, config: {a: 1}}]\n",
            "- b",
        ),
    ],
)
@pytest.mark.parametrize("is_edited", [False, True])
def test_remove_puts_back_an_entry_made_by_hand(home, scratch_user, host, name, text, later, is_edited):
    text = text.replace("COMMAND", json.dumps(COMMAND))
    path = home.put(scratch_user / name, text)
    run("connect", host, "--window-hours", "48")
    run("connect", host)
    assert path.read_text("utf-8") != text
    if is_edited:
        home.put(path, path.read_text("utf-8") + later)
        path.with_name(f"{path.name}.inner-life.bak").unlink()
    assert "Put back" in run("connect", host, "--remove").stdout
    run("connect", host, "--remove")
    parse = {".json": json.loads, ".toml": tomllib.loads, ".yml": YAML(typ="safe").load}[path.suffix]
    assert parse(path.read_text("utf-8")) == parse(text + later * is_edited)
    assert is_edited or path.read_text("utf-8") == text


@pytest.mark.parametrize(
    ("pointer", "has_old_folder", "folder"),
    [
        (None, False, ".lmstudio"),
        (None, True, ".cache/lm-studio"),
        ("{user}/模型 here", True, "模型 here"),
        ("\ufeff{user}/elsewhere \r\n", False, "elsewhere"),
    ],
)
def test_lm_studio_is_connected_in_the_folder_that_it_uses(home, scratch_user, pointer, has_old_folder, folder):
    if pointer:
        home.put(scratch_user / ".lmstudio-home-pointer", pointer.format(user=scratch_user))
    if has_old_folder:
        (scratch_user / ".cache/lm-studio").mkdir(parents=True)
    run("connect", "lm-studio", "--workspace", home.workspace)
    assert list(scratch_user.rglob("mcp.json")) == [scratch_user / folder / "mcp.json"]


@pytest.mark.parametrize("pointer", [b"relative", "/x".encode("utf-16")])
def test_a_pointer_of_lm_studios_that_names_no_folder_is_refused(home, scratch_user, pointer):
    home.put(scratch_user / ".lmstudio-home-pointer", pointer)
    assert ".lmstudio-home-pointer" in run("connect", "lm-studio", status=1).stderr
    assert "its config cannot be read" in run("connect").stdout


def test_the_user_is_told_that_kimi_prints_the_briefing():
    assert "prints the whole briefing" in run("connect", "kimi").stdout


def test_the_user_is_told_until_openclaw_names_an_owner(home, scratch_user):
    assert "commands.ownerAllowFrom" in run("connect", "openclaw").stdout
    home.put(scratch_user / ".openclaw/openclaw.json", "{commands: {ownerAllowFrom: ['telegram:1']}}")
    assert "commands.ownerAllowFrom" not in run("connect", "openclaw").stdout


def test_with_no_host_it_lists_them(home, scratch_user):
    def rows():
        lines = run("connect", env={"PATH": os.path.dirname(COMMAND)}).stdout.splitlines()[:-1]
        return {line.split()[0]: " ".join(line.split()[1:]) for line in lines}

    home.put(scratch_user / ".codex/auth.json", "{}")
    home.put(scratch_user / ".qwen/settings.json", "{broken")
    run("connect", "cursor", "--workspace", home.workspace)
    run("connect", "codex")
    listed = rows()
    assert tuple(listed) == (*NAMES, *APPS)
    assert listed["codex"] == "installed connected to the folder where each conversation starts"
    assert listed["cursor"] == f"not found connected to {home.workspace}"
    assert listed["qwen"] == "installed its config cannot be read"
    run("connect", "cursor", "--remove")
    assert rows()["cursor"] == listed["kimi"] == "not found not connected"


@pytest.mark.parametrize(("host", "name"), [("claude-code", ".claude/settings.json"), ("qwen", ".qwen/settings.json")])
def test_only_tools_that_destroy_nothing_are_allowed(home, scratch_user, host, name):
    assert "allows inner-life's tools" in run("connect", host).stdout
    allowed = json.loads((scratch_user / name).read_bytes())["permissions"]["allow"]
    tools = home.open().do("list_tools").tools
    assert set(allowed) == {f"mcp__inner-life__{tool.name}" for tool in tools if not tool.annotations.destructive_hint}
    assert "mcp__inner-life__life_react" in allowed
    assert len(allowed) < len(tools)


@pytest.mark.parametrize(
    ("rules", "is_trusted"),
    [
        ({}, False),
        ({"": "TRUST_FOLDER"}, True),
        ({"sibling": "TRUST_PARENT"}, True),
        ({"": "TRUST_FOLDER", "小 wren": "DO_NOT_TRUST"}, False),
        ({"小": "TRUST_FOLDER"}, False),
    ],
)
def test_gemini_must_trust_the_folder(home, scratch_user, rules, is_trusted):
    rules = {str(home.root / name): level for name, level in rules.items()}
    home.put(scratch_user / ".gemini/trustedFolders.json", json.dumps(rules))
    assert ("is not trusted" not in run("connect", "gemini", "--workspace", home.workspace).stdout) == is_trusted


def test_a_new_character_does_not_inherit_the_variables_of_the_old(home, scratch_user, tmp_path):
    variables = {
        "INNER_LIFE_WORKSPACE": str(home.workspace),
        "INNER_LIFE_DIR": str(home.diary),
        "INNER_LIFE_SALT": "ab" * 16,
    }
    handmade = '[mcp_servers.inner-life]\ncommand = "inner-life"\n\n[mcp_servers.inner-life.env]\n' + "".join(
        f"{name} = '{value}'\n" for name, value in variables.items()
    )
    config = home.put(scratch_user / ".codex/config.toml", handmade)

    def kept():
        return tomllib.loads(config.read_text("utf-8"))["mcp_servers"]["inner-life"]["env"]

    said = run("connect", "codex", "--workspace", home.workspace).stdout
    assert "keeps INNER_LIFE_WORKSPACE, INNER_LIFE_DIR" in said
    assert kept().items() >= variables.items()
    said = run("connect", "codex", "--workspace", tmp_path).stdout
    assert f"INNER_LIFE_DIR={home.diary}" in said
    assert kept().keys() & variables.keys() == {"INNER_LIFE_SALT"}
    run("connect", "codex", "--remove")
    assert tomllib.loads(config.read_text("utf-8")) == tomllib.loads(handmade)
