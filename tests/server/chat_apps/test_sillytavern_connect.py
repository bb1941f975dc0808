"""`connect sillytavern`, its `--remove`, and what `doctor` says of it."""

import json
import shutil
import sys

import pytest

from support import contents, run

CONFIG = "# Mine\nport: 8000\nenableServerPlugins: false # Off\nlisten: true\n"
EXTENSION = "public/scripts/extensions/third-party/inner-life"


def make_app(folder):
    (folder / "public/scripts/extensions").mkdir(parents=True)
    (folder / "server.js").touch()
    return folder


@pytest.fixture
def app(tmp_path):
    folder = make_app(tmp_path / "Silly 酒馆")
    (folder / "config.yaml").write_bytes(CONFIG.encode())
    return folder


def connect(*words, **options):
    return run("connect", "sillytavern", *words, **options)


def connection_of(app):
    return json.loads((app / "plugins/inner-life/connection.json").read_bytes())


def test_it_installs_both_parts_and_remove_leaves_the_app_as_it_was(app, scratch_user):
    before = contents(app)
    said = connect("--path", app).stdout
    assert "Turn on" in said.splitlines()[-1]
    assert connection_of(app)["folder"] == str(scratch_user / "inner-life-sillytavern")
    manifest = json.loads((app / EXTENSION / "manifest.json").read_bytes())
    assert (app / EXTENSION / manifest["js"]).is_file() and (app / "plugins/inner-life/index.mjs").is_file()
    assert "sillytavern     installed   connected to" in run("connect").stdout

    installed = contents(app)
    connect()
    assert contents(app) == installed
    connect("--remove")
    assert contents(app) == before


def test_print_changes_nothing(app):
    before = contents(app)
    assert "Would set enableServerPlugins to true" in connect("--path", app, "--print").stdout
    assert contents(app) == before
    connect("--path", app)
    installed = contents(app)
    assert "Would delete" in connect("--remove", "--print").stdout
    assert contents(app) == installed


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (CONFIG, CONFIG.replace("false", "true")),
        ("\ufeff# 酒馆 🍺\r\nenableServerPlugins: 'False'\r\n", "\ufeff# 酒馆 🍺\r\nenableServerPlugins: true\r\n"),
        ("a: 1\r\nb: 2", "a: 1\r\nb: 2\r\nenableServerPlugins: true\r\n"),
        ("enableServerPlugins:\nport: 1\n", "enableServerPlugins: true\nport: 1\n"),
        ("a:\n  enableServerPlugins: false\n", "a:\n  enableServerPlugins: false\nenableServerPlugins: true\n"),
        (None, "enableServerPlugins: true\n"),
    ],
)
def test_only_one_value_of_the_config_changes(app, before, after):
    config = app / "config.yaml"
    config.unlink()
    if before:
        config.write_bytes(before.encode())
    connect("--path", app)
    assert config.read_bytes().decode() == after


@pytest.mark.parametrize("text", [b"port: [", b"- a list", b"\xff\xfe"])
def test_a_broken_config_stops_it_before_anything_is_written(app, text):
    (app / "config.yaml").write_bytes(text)
    before = contents(app)
    assert "config.yaml can't be read" in connect("--path", app, status=1).stderr
    assert contents(app) == before


def test_plugins_stay_allowed_if_they_were_before_or_another_needs_them(app):
    (app / "plugins/other").mkdir(parents=True)
    assert "what else is in its plugins folder: other" in connect("--path", app).stdout
    connect("--remove")
    (app / "plugins/other").rmdir()
    connect("--path", app)
    connect("--remove")
    assert "enableServerPlugins: true" in (app / "config.yaml").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="SillyTavern's folder for the user is elsewhere")
def test_the_command_from_npm_has_a_config_in_the_users_folder(tmp_path, home, scratch_user):
    app = make_app(tmp_path / "node_modules/sillytavern")
    connect("--path", app)
    config = home.put(scratch_user / ".local/share/SillyTavern/config.yaml", CONFIG)  # As its first start does.
    assert f"enableServerPlugins is off in {config}" in run("doctor", status=1).stdout
    connect()
    assert "enableServerPlugins: true" in config.read_text("utf-8")


def test_connecting_again_keeps_the_folder_of_characters(app, scratch_user):
    connect("--path", app, "--characters", "~/角色")
    connect("--path", app)
    assert connection_of(app)["folder"] == str(scratch_user / "角色")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["sillytavern"], "Add --path DIR"),
        (["sillytavern", "--path", "."], "is not SillyTavern's folder"),
        (["sillytavern", "--remove", "--path", "."], "is not SillyTavern's folder"),
        (["sillytavern", "--path", "APP", "--workspace", "."], "use --characters DIR"),
        (["sillytavern", "--path", "APP", "--timezone", "UTC"], "takes no --timezone"),
        (["sillytavern", "--path", "APP", "--everywhere"], "not for a chat app"),
        (["codex", "--path", "APP"], "only for a chat app"),
    ],
)
def test_a_wrong_command_says_why_and_changes_nothing(app, words, cause):
    before = contents(app)
    assert cause in run("connect", *(app if word == "APP" else word for word in words), status=1).stderr
    assert contents(app) == before


def test_it_speaks_chinese(app):
    assert "勾选“开启”" in connect("--path", app, "--language", "zh").stdout


def test_doctor_names_each_fault_and_connecting_again_mends_them(app):
    connect("--path", app)
    (app / EXTENSION / "turn.mjs").write_bytes(b"// An older version.")
    (app / "config.yaml").write_bytes(CONFIG.encode())
    moved = connection_of(app) | {"command": str(app / "gone")}
    (app / "plugins/inner-life/connection.json").write_text(json.dumps(moved), "utf-8")
    said = run("doctor", status=1).stdout
    assert all(cause in said for cause in ("which is gone", "another version", "enableServerPlugins is off"))

    connect()
    assert "sillytavern: its server answers" in run("doctor").stdout


def test_an_app_that_was_deleted_is_no_problem_and_can_be_removed(app):
    connect("--path", app)
    shutil.rmtree(app)
    assert "To stop checking it" in run("doctor").stdout
    connect("--remove", "--path", app)
    assert "sillytavern:" not in run("doctor").stdout
