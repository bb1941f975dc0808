"""`connect astrbot`, its `--remove`, and `doctor`."""

import json

import pytest

from support import COMMAND, contents, run

PLUGIN = "data/plugins/astrbot_plugin_inner_life"


@pytest.fixture
def bot(home):
    home.put("openclaw/SOUL.md", "You are Wren.")
    home.put("inner-life.toml", 'dir = ".diary"\ntoolsets = "diary,persona,memory"\nkeep_conversations = true\n')
    folder = home.root / "我的 bot"
    home.put(folder / "data/cmd_config.json", '\ufeff{"admins_id": ["astrbot", "10001"]}\r\n')
    return folder


def connect(home, bot, *flags, **options):
    return run("connect", "astrbot", "--path", bot, "--workspace", home.workspace, *flags, **options)


def doctor(home, status=0):
    return run("doctor", "--workspace", home.workspace, status=status).stdout


def test_it_installs_a_plugin_and_removes_it(home, bot):
    before = contents(bot)
    connect(home, bot, "--print")
    assert contents(bot) == before

    output = connect(home, bot).stdout
    assert "The owner is 10001" in output and "/innerlife" in output and "keeps no conversations" not in output
    connection = json.loads((bot / PLUGIN / "connection.json").read_bytes())
    assert (connection["command"], connection["folder"]) == (COMMAND, str(home.workspace))
    schema = json.loads((bot / PLUGIN / "_conf_schema.json").read_bytes())
    chinese = json.loads((bot / PLUGIN / ".astrbot-plugin/i18n/zh-CN.json").read_bytes())["config"]
    assert schema["jobs"]["default"] is False
    assert chinese.keys() == schema.keys() and not any(each["hint"].isascii() for each in chinese.values())
    assert "astrbot: " in doctor(home)

    run("connect", "astrbot", "--remove")
    assert contents(bot) == before and "astrbot" not in doctor(home).replace(str(home.root.parent), "")


def test_a_folder_that_is_not_astrbots_is_refused(home, bot):
    assert "data/cmd_config.json" in connect(home, bot / "data", status=1).stderr
    assert not (bot / "data/data").exists()


@pytest.mark.parametrize("admins", [["astrbot"], ["10001", "10002"]])
def test_an_unknown_owner_is_a_problem_until_the_settings_name_one(home, bot, admins):
    home.put(bot / "data/cmd_config.json", json.dumps({"admins_id": admins}))
    assert "the owner is unknown" in connect(home, bot).stdout
    assert "the owner is unknown" in doctor(home, status=1)
    home.put(bot / "data/config/astrbot_plugin_inner_life_config.json", '\ufeff{"owner": ["qq:10002"]}')
    doctor(home)


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("wren", {"command": "python3", "args": ["C:\\venv\\Scripts\\inner-life.exe", "serve"]}),
        ("wren", {"command": "uvx", "args": ["--from", ".", "inner-life", "serve"], "active": True}),
        ("Inner_Life", {"url": "http://127.0.0.1:8765/mcp"}),
    ],
)
def test_a_plain_mcp_server_of_ours_is_turned_off(home, bot, name, entry):
    other = {"command": "npx", "args": ["files", "/home/noor/inner-life"]}
    original = "\ufeff" + json.dumps({"mcpServers": {"files": other, name: entry}}, indent=4)
    file = home.put(bot / "data/mcp_server.json", original)
    assert "Would turn off" in connect(home, bot, "--print").stdout and file.read_bytes() == original.encode()
    connect(home, bot)
    assert json.loads(file.read_bytes())["mcpServers"] == {"files": other, name: entry | {"active": False}}
    home.put(file, original)
    assert "lets anyone read the diary" in doctor(home, status=1)


@pytest.mark.parametrize("text", ["{", "[]"])
def test_broken_settings_leave_everything_alone(home, bot, text):
    home.put(bot / "data/mcp_server.json", text)
    before = contents(bot)
    assert "mcp_server.json" in connect(home, bot, status=1).stderr
    assert contents(bot) == before


def test_it_says_in_chinese_that_conversations_are_not_kept(home, bot):
    home.put("inner-life.toml", 'dir = ".diary"\nlanguage = "zh"\n')
    output = connect(home, bot).stdout
    assert "主人是 10001" in output and "不保存对话" in output


@pytest.mark.parametrize(("zone", "differs"), [("UTC", True), ("Asia/Singapore", False)])
def test_it_says_when_the_two_clocks_differ(home, bot, zone, differs):
    home.put("inner-life.toml", f'dir = ".diary"\ntimezone = "{zone}"\n')
    assert ("two times" in connect(home, bot).stdout) == differs


def test_doctor_notices_a_plugin_from_another_version(home, bot):
    connect(home, bot)
    home.put(bot / PLUGIN / "main.py", "# Older.")
    assert "from another version" in doctor(home, status=1)
    connect(home, bot)
    doctor(home)
