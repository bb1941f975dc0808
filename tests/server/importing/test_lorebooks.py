"""Lore that holds only sometimes, and newer editions of a book."""

import json

import pytest

from support import contents

MARA = {"name": "Mara", "description": "She keeps the light on the far skerry, and has for years."}


def lore_for(home, message=""):
    """All the lore that a new conversation gets with this message."""
    return home.say(message, session_id=message + str(contents(home.workspace / "openclaw/lore")))


def exported_entries(home):
    return json.loads(home.run("export", "--format", "card").stdout)["data"]["character_book"]["entries"]


def standing(content, **fields):
    return {"key": [], "constant": True, "content": content, **fields}


def test_what_holds_only_sometimes_is_switched_off_and_the_import_says_why(home, bring):
    holds = [
        standing("@@is_greeting 0\n@@@dont_activate\nTrue1"),
        standing("True2", probability=1, useProbability=False),
        standing("True3", group="sky, sea", groupWeight=200),
        standing("True4", characterFilter={"isExclude": False, "names": ["default_Mara"], "tags": []}),
        standing("True5", characterFilter={"isExclude": True, "names": ["Ivo"], "tags": []}),
        standing("True6{{#when::{{getvar::x}}::is::1}} False1{{:else}} False2{{/when}}"),
        standing("{{if she likes}} True8"),
        standing("{{#if 1}}True7{{/if}}", probability=100, delay=0, group=""),
    ]
    sometimes = [
        standing("{{#if {{? {{roll::500}}<=3}} }}False3{{/if}}"),
        standing("<% if (getvar('love') > 50) { %>False4<% } %>"),
        standing("False5", probability=1, useProbability=True, comment="The ambush"),
        standing("False6", group="sea"),
        standing("@@is_greeting 1\nFalse7"),
        standing("@@activate_only_after 50\nFalse8"),
        standing("@@another_apps_own 3\n@@@dont_activate\nFalse9"),
        standing("False10", characterFilter={"isExclude": False, "names": ["Ivo"], "tags": []}),
        standing("False11", characterFilter={"isExclude": True, "names": ["Mara"], "tags": []}),
        standing("False15", probability="n/a"),
        standing("False16", activationPercent=5),
        standing("{{random::False17::::}}{{pick:False18, ,}}"),
        standing("False12", delay=20),
        standing("@@probability 5\nFalse13"),
        {"keys": ["ferry"], "content": "False14", "extensions": {"probability": 30}},
    ]
    bring(MARA)
    said = bring({"entries": [*sometimes, *holds]})
    assert "since it holds by a chance of 1%: The ambush" in said
    assert all(why in said for why in ("another greeting", "its group", "another character", "number of messages"))
    briefing = lore_for(home, "the ferry")
    assert [n for n in range(1, 9) if f"True{n}" not in briefing] == []
    assert "False" not in briefing


def test_an_export_keeps_decorators_and_conditions(home, bring, tmp_path):
    contents_ = ["@@depth 4\n@@exclude_keys toy,plush\n@@additional_keys night\nThey hunt.", "@@is_greeting 1\nDead."]
    entries = [{"keys": ["wolf|wolves"], "use_regex": True, "content": content} for content in contents_]
    bring(MARA | {"character_book": {"entries": entries}})
    fires = ["They hunt." in lore_for(home, text) for text in ("wolves at night", "wolves", "a toy wolf at night")]
    assert fires == [True, False, False]
    assert [(each["content"], each["enabled"], each["use_regex"]) for each in exported_entries(home)] == [
        (content, True, True) for content in contents_
    ]
    file = home.workspace / "openclaw/lore/Mara.md"
    home.put(file, file.read_text("utf-8").replace("toy, plush", "cub"))
    assert exported_entries(home)[0]["content"] == "@@depth 4\n@@additional_keys night\n@@exclude_keys cub\nThey hunt."


def test_a_risu_lorebook(home, bring):
    entries = [
        {"key": "\uf000folder:1", "comment": "Places", "content": "A heading", "mode": "folder", "alwaysActive": True},
        {"key": "quay, pier", "secondkey": "night", "selective": True, "content": "{{bot}} fishes.", "insertorder": 5},
        {"key": "", "content": "The sea is cold.", "alwaysActive": True, "mode": "normal"},
        {"key": "/gulls?/i", "useRegex": True, "content": "They steal."},
        {"key": "", "content": "A storm.", "alwaysActive": True, "activationPercent": 10},
    ]
    bring(MARA)
    assert "1 in every briefing, 2 waiting for a key, 1 switched off" in bring(
        {"type": "risu", "ver": 1, "data": entries}
    )
    briefing = lore_for(home, "Gulls on the pier at night")
    assert [text in briefing for text in ("Mara fishes.", "is cold", "They steal", "A heading")] == [True] * 3 + [False]
    assert "fishes" not in lore_for(home, "the pier")


def edition(mayor, **changes):
    entries = {
        "0": {"uid": 0, "key": ["mayor"], "comment": "The mayor", "content": f"{mayor} is mayor."},
        "1": {"uid": 1, "key": ["mill"], "comment": "The mill", "content": "It grinds."},
        "2": {"uid": 2, "key": ["inn"], "comment": "The inn", "content": "{{user}} lodges there."},
    }
    for uid, fields in changes.items():
        entries[uid[1:]] = fields and entries[uid[1:]] | fields
    return {"entries": {uid: entry for uid, entry in entries.items() if entry}}


@pytest.mark.parametrize("name", ["Town.json", "Town v2 (1).json"])
def test_a_newer_edition_supersedes_by_book_and_id(home, bring, name):
    bring(edition("Ann"), name="Town.json")
    newer = edition("Bo", _0={"key": ["mayor", "reeve"], "comment": "Reeve"}, _1={"disable": True}, _2=None)
    said = bring(newer, name=name)
    assert "2 lore entries replace their earlier editions" in said
    assert "1 lore entry that this edition lacks" in said
    briefing = lore_for(home, "mayor mill inn")
    assert [text in briefing for text in ("Bo is", "Ann is", "grinds", "lodges")] == [True, False, False, False]
    assert "nothing was changed" in bring(newer, name=name)
    bring(edition("Ann"), name="Town.json")
    briefing = lore_for(home, "mayor mill inn")
    assert [text in briefing for text in ("Bo is", "Ann is", "grinds", "lodges")] == [False, True, True, True]


def test_an_edited_entry_is_kept_and_named_and_the_owners_own_lines_stay(home, bring):
    bring(edition("Ann"), name="Town.json")
    file = home.workspace / "openclaw/lore/Town.md"
    typed = file.read_text("utf-8").replace("Ann is", "Old Ann is") + "\n## Mine\nKEYS:  well\nIt is dry."
    home.put(file, "\ufeff" + typed.replace("\n", "\r\n"))
    said = bring(edition("Bo", _1={"content": "It burned.", "order": 7}), name="Town.json")
    assert "lore that you have edited: The mayor" in said
    after = file.read_bytes().decode()
    assert after.startswith("\ufeff")
    assert after.endswith("\r\n## Mine\r\nKEYS:  well\r\nIt is dry.")
    assert [text in after for text in ("Old Ann", "Bo is", "It burned", "It grinds")] == [True, False, True, False]


@pytest.mark.parametrize(("name", "key"), [("Port.json", "mayor"), ("Town.json", "harbour")])
def test_another_book_with_the_same_ids_supersedes_nothing(home, bring, name, key):
    bring(edition("Ann"), name="Town.json")
    bring({"entries": {"0": {"uid": 0, "key": [key], "content": "Boats lie here."}}}, name=name)
    briefing = lore_for(home, "mayor harbour mill")
    assert all(text in briefing for text in ("Ann is", "Boats lie", "grinds"))


def test_a_newer_card_supersedes_its_own_book(home, bring):
    for mayor in ("Ann", "Bo"):
        bring(MARA | {"character_book": {"entries": [{"id": 4, "keys": [], "constant": True, "content": mayor * 3}]}})
    assert [entry["content"] for entry in exported_entries(home)] == ["BoBoBo"]


def test_lore_whose_record_has_no_ids_or_digests_is_superseded_too(home, bring):
    bring(edition("Ann"), "--user", "Sam", name="Town.json")
    (path,) = (home.workspace / "openclaw/card-data").glob("lorebook-*.json")
    record = json.loads(path.read_bytes())
    home.put(path, json.dumps({name: record[name] for name in ("entry_fields", "book_fields", "user_places")}))
    file = home.workspace / "openclaw/lore/Town.md"
    home.put(file, file.read_text("utf-8").replace("It grinds", "It creaks"))
    said = bring(edition("Bo", _1={"content": "It burned."}, _2={"content": "It closed."}), name="Town.json")
    assert "edited: The mill" in said
    briefing = lore_for(home, "mayor mill inn")
    assert [text in briefing for text in ("Bo is", "creaks", "closed", "Ann is", "lodges")] == [True] * 3 + [False] * 2
