"""An export gives away no name, and replaces no file but an earlier export."""

import json

import pytest

from support import contents


def card(home):
    return json.loads(home.run("export", "--format", "card").stdout)["data"]


def append(home, name, text):
    home.put(name, (home.workspace / name).read_text("utf-8") + text)


@pytest.mark.parametrize(
    ("user", "typed", "exported"),
    [
        (
            "Sam",
            "Sam's tea, for _SAM_ and sam, is the same.",
            "{{user}}'s tea, for _{{user}}_ and {{user}}, is the same.",
        ),
        ("Sam Okafor", "Mr Okafor, or Sam Okafor", "Mr {{user}}, or {{user}}"),
        ("Will", "Will will come.", "{{user}} will come."),
        ("小林", "她等小林回家。", "她等{{user}}回家。"),
        ("张伟", "她們等張偉和张伟。", "她們等{{user}}和{{user}}。"),
        ("Zoë", "Zoe\u0308 and Zoe", "{{user}} and {{user}}"),
    ],
)
def test_the_name_is_taken_out_of_edited_lines(home, bring, user, typed, exported):
    book = {"entries": [{"keys": ["{{user}}"], "content": "{{user}} rows."}]}
    bring({"name": "Ida", "description": "Hi", "scenario": "Sea", "character_book": book}, "--user", user)
    for name in ("openclaw/SOUL.md", ".life/WORLD.md", "openclaw/lore/Ida.md"):
        append(home, name, typed)
    home.put("openclaw/lore/mine.md", f"## On {user}\nkeys: /\\b{user}\\b/\n\nText")
    data = card(home)
    assert (data["description"], data["scenario"]) == (f"Hi\n{exported}", f"Sea\n{exported}")
    assert user not in json.dumps(data, ensure_ascii=False)


def test_examples_with_spaces_and_a_card_named_after_the_user(home, bring):
    fields = {
        "name": "{{user}}'s tutor",
        "nickname": "<user>的老师",
        "description": "{{char}} teaches {{user}}.",
        "mes_example": "<START>\n  {{user}}: hi \n{{char}}: Two {{user}}ish things \n<START> {{user}}: bye",
        "character_book": {"entries": [{"keys": ["{{char}}"], "content": "  {{char}} is strict. "}]},
    }
    bring(fields, "--user", "Zelda")
    text = home.run("export", "--format", "card").stdout
    assert "Zelda" not in text
    assert json.loads(text)["data"]["name"] == "{{user}}'s tutor"


@pytest.mark.parametrize("about", ["- **Name:** Noor", "They are called Noor.", "称呼：Noor（朋友）"])
def test_the_name_in_the_users_file_is_taken_out_too(home, about):
    home.put("openclaw/IDENTITY.md", "Name: Wren")
    home.put("openclaw/SOUL.md", "You love Noor.")
    home.put("openclaw/USER.md", about)
    assert card(home)["description"] == "You love {{user}}."


def test_a_name_that_the_character_shares_stays_in_its_own(home, bring):
    bring({"name": "Mara Okafor", "description": "Hi"}, "--user", "Sam Okafor")
    append(home, "openclaw/SOUL.md", "Mara Okafor married Sam Okafor.")
    data = card(home)
    assert (data["name"], data["description"]) == ("Mara Okafor", "Hi\nMara Okafor married {{user}}.")


def test_only_an_earlier_export_of_the_same_kind_is_replaced(home, bring, tmp_path):
    bring({"name": "Mara", "description": "Hi"})
    home.put_entries("2026-01-01", "A secret")
    (out := tmp_path / "out").mkdir()
    own = {
        "Mara.json": json.dumps({"name": "Mara", "description": "Hi"}),
        "book.json": '{"entries": [\n{"keys": []}]}',
        "notes.md": "# 2026-01-01\n\nMy own journal",
        "site.html": "<!doctype html>\n<title>Mine</title>",
        "photo.png": "A picture",
    }
    for name, text in own.items():
        home.put(out / name, text)
    for name, kind in (
        ("a.md", "md"),
        ("a.json", "json"),
        ("a.html", "html"),
        ("a.png", "card"),
        ("card.json", "card"),
    ):
        for _ in range(2):
            home.run("export", "-o", out / name, "--format", kind)
    home.put(out / "edited.json", (out / "card.json").read_text("utf-8").replace("Hi", "My work"))
    before = contents(out)
    attempts = [[name] for name in (*own, "card.json")]
    attempts += [[name, "--format", "card"] for name in ("Mara.json", "a.json", "edited.json")]
    for name, *flags in [*attempts, ["a.html", "--format", "md"]]:
        assert "not an earlier export" in home.run("export", "-o", out / name, *flags, status=1).stderr
    assert contents(out) == before
