"""What each release offered and stored still works. Adding is free; removing or narrowing fails."""

import json
import shutil
from datetime import datetime

import pytest
from record import defaults_in, flags_in

from support import ROOT, ZONE, assert_holds, contents, run

RELEASES = sorted((ROOT / "tests/data/released").iterdir())
BOUNDS = {"minimum": max, "minLength": max, "minItems": max, "maximum": min, "maxLength": min, "maxItems": min}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def surface(release):
    return json.loads((release / "surface.json").read_bytes())


def breaks(old, new, *, is_input, place=""):
    """Each way in which a program written against `old` could fail with `new`."""
    if new is None:
        return [f"{place} is gone"]
    found = [f"{place}: {key} changed" for key in ("type", "anyOf") if old.get(key) != new.get(key)]
    was_required, is_required = set(old.get("required", ())), set(new.get("required", ()))
    if is_input:
        found += [f"{place}.{name} is now required" for name in is_required - was_required]
        if "enum" in new and not set(old.get("enum", [None])) <= set(new["enum"]):
            found.append(f"{place} takes fewer values")
        if "default" in old and old["default"] != new.get("default"):
            found.append(f"{place} has another default")
        for bound, tighter in BOUNDS.items():
            if bound in new and (bound not in old or tighter(old[bound], new[bound]) != old[bound]):
                found.append(f"{place} has a tighter {bound}")
    else:
        found += [f"{place}.{name} may now be missing" for name in was_required - is_required]
    for name, field in old.get("properties", {}).items():
        found += breaks(field, new.get("properties", {}).get(name), is_input=is_input, place=f"{place}.{name}")
    if "items" in old:
        found += breaks(old["items"], new.get("items"), is_input=is_input, place=f"{place}[]")
    return found


@pytest.mark.parametrize(
    ("change", "as_input", "as_output"),
    [
        ({"properties": {}}, True, True),
        ({"properties": {"a": {"type": "integer"}}}, True, True),
        ({"properties": {"a": {"type": "string", "enum": ["x"]}}}, True, False),
        ({"properties": {"a": {"type": "string", "maxLength": 9}}}, True, False),
        ({"properties": {"a": {"type": "string"}, "b": {"type": "string"}}}, False, False),
        ({"required": ["a", "b"]}, True, False),
        ({"required": []}, False, True),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(change, as_input, as_output):
    old = {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"]}
    assert [bool(breaks(old, old | change, is_input=side)) for side in (True, False)] == [as_input, as_output]


def test_tools_and_prompts(home, surface):
    client = home.open()
    tools = {tool.name: tool for tool in client.do("list_tools").tools}
    for name, schemas in surface["tools"].items():
        assert breaks(schemas["input"], tools[name].input_schema, is_input=True, place=name) == []
        assert breaks(schemas["output"], tools[name].output_schema, is_input=False, place=name) == []
    assert set(surface["prompts"]) <= {prompt.name for prompt in client.do("list_prompts").prompts}


def test_commands_and_settings(surface):
    for command, released in surface["commands"].items():
        flags = flags_in(run(command, "--help").stdout)
        assert [flag for flag, choices in released.items() if not set(choices) <= set(flags[flag])] == []
    assert surface["settings"].items() <= defaults_in(run("doctor").stdout).items()


@pytest.mark.parametrize("route", ["in place", "from its backup"])
def test_the_character_opens_whole_and_goes_on(home, release, surface, route):
    if route == "in place":
        shutil.copytree(release / "character", home.workspace, dirs_exist_ok=True)
    else:
        run("restore", release / "backup.zip", "--workspace", home.workspace)
    assert contents(release / "character").items() <= (before := contents(home.workspace)).items()
    home.now = datetime.fromisoformat(f"{surface['written']}T23:59").replace(tzinfo=ZONE)
    client = home.open(dir=None, toolsets=None, timezone=None, window_hours=24 * 400)

    for tool, arguments, answer in surface["answers"]:
        assert_holds(client.call(tool, **arguments), answer)
    assert set(surface["resources"]) <= set(client.uris())
    (event,) = client.call("life_context")["events"]
    assert (event["title"], event["actors"], event["react"]["action"]) == ("A seal", ["Ferro", "阿禾"], "Name it")
    assert client.snippets("bees", "recall") == ["They keep bees."]
    assert "No problems" in run("doctor", "--workspace", home.workspace, now=home.now).stdout
    assert contents(home.workspace) == before

    assert client.call("inner_write", text="x" * 901)["truncated"]
    assert 0 < client.texts()[2].count("x") <= 900
    assert len(list(home.workspace.glob(".diary/*/*/*.md"))) == 1


def test_a_diary_in_the_default_folder_is_still_its_characters(home, release, surface, scratch_user):
    shutil.copytree(release / "character", home.workspace, dirs_exist_ok=True)
    shutil.move(home.workspace / ".diary", scratch_user / ".dsh/inner-life")
    settings = (home.workspace / "inner-life.toml").read_text("utf-8")
    home.put("inner-life.toml", settings.replace('dir = ".diary"', ""))
    exported = run("export", "--format", "json", "--workspace", home.workspace).stdout
    entries = json.loads(exported)["entries"]
    assert [(entry["date"], entry["kind"]) for entry in entries] == [
        (surface["written"], "joy"),
        (surface["written"], "amend"),
    ]
