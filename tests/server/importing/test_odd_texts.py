"""What real cards and chats hold besides plain words."""

import json

from support import run


def imported(home, name, text):
    (path := home.root / name).write_text(text, "utf-8")
    run("import", path, "--workspace", home.workspace, "--user", "Zelda", "--language", "en")


def test_an_example_on_the_start_line_exports_without_the_users_name(home):
    imported(home, "c.json", json.dumps({"name": "Ida", "description": "d", "mes_example": "<START>{{user}}: hi"}))
    card = json.loads(home.run("export", "--format", "card").stdout)
    assert card["data"]["mes_example"] == "<START>\n{{user}}: hi"


def test_only_a_conditions_first_branch_is_kept(home):
    text = "<% if (a) { %>Warm.<% } else if (b) { %>Cool.<% } else { %>Cold.<% } %> {{#if user}}A{{else}}B{{/if}}!"
    imported(home, "c.json", json.dumps({"name": "Ida", "description": text}))
    assert "Warm. A!" in home.run("context").stdout


def test_a_chat_keeps_its_code_and_its_dates(home):
    code = "Why does vector<char> fail in {{ user.name }} <%= title %> in 2025?"
    said = [
        ("Hello {{user}}{{// hidden}}", False, "2025-05-01T10:00:00Z"),
        (code, True, "2025-05-01T10:01:00Z"),
        ("<think>Musing</think>{{user}}, try again.", False, "2025-05-01T10:02:00Z"),
        ("From a wrong clock", True, "2099-05-01T10:03:00Z"),
    ]
    lines = (
        {"name": "Zelda" if mine else "Ida", "is_user": mine, "mes": text, "send_date": at} for text, mine, at in said
    )
    imported(home, "chat.jsonl", "\n".join(map(json.dumps, lines)))
    home.run("forget", "2025", "--yes")
    hits = home.open().call("recall", **{"from": "2025-01-01", "to": "2100-01-01"})["hits"]
    expected = ["Ida: Hello Zelda", f"Zelda: {code.replace('2025', '███')}", "Ida: Zelda, try again."]
    assert [hit["snippet"] for hit in hits] == expected


def test_constant_lore_that_a_first_key_pushed_out_follows(home):
    entries = [{"keys": [], "constant": True, "content": f"Law{number} " + "word " * 300} for number in range(4)]
    book = {"entries": [*entries, {"keys": ["sword"], "content": "blade " * 900}]}
    imported(home, "c.json", json.dumps({"name": "Ida", "description": "d", "character_book": book}))
    first, second, third = (home.hook(prompt=message) for message in ("sword", "hi", "ok"))
    assert ("blade" in first, "Law" in second, third) == (True, True, "")
    assert [(first + second).count(f"Law{number}") for number in range(4)] == [1] * 4


def test_a_message_with_risuais_thinking_has_the_id_that_38cc4e0_gave_it(home):
    line = {"name": "Ida", "mes": "<Thoughts>Musing</Thoughts>\nHello.", "send_date": "2025-05-01T10:02:00Z"}
    imported(home, "chat.jsonl", json.dumps(line | {"is_user": False}))
    (stored,) = (home.workspace / "openclaw/memory/imported-chats").glob("*.md")
    assert stored.read_text("utf-8").endswith("<!-- abe18a12629a72d5 character -->\n\nHello.\n")


def test_an_undated_message_after_nothing_but_thinking_has_the_id_that_38cc4e0_gave_it(home):
    thinking = {"name": "Ida", "is_user": False, "mes": "<Thoughts>Musing</Thoughts>"}
    answer = {"name": "Zelda", "is_user": True, "mes": "Hello."}
    imported(home, "chat.jsonl", f"{json.dumps(thinking)}\n{json.dumps(answer)}")
    (stored,) = (home.workspace / "openclaw/memory/imported-chats").glob("*.md")
    assert stored.read_text("utf-8") == "## chat\n\n### Zelda <!-- d91594d59103b6bf user -->\n\nHello.\n"
