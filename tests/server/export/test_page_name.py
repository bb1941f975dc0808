import pytest

from inner_life.server.character import Character
from inner_life.server.naming import name_of
from inner_life.server.settings import load_settings

FOLDER = "小 wren"


def name_in(home):
    return name_of(Character(load_settings({"workspace": str(home.workspace), "dir": str(home.diary)})), pytest.fail)


@pytest.mark.parametrize(
    ("identity", "name"),
    [
        ("- Name: Mira", "Mira"),
        ("\ufeff# IDENTITY.md - Who Am I?\r\n\r\n- **Name:** Mira Vale\r\n- **Creature:** heron", "Mira Vale"),
        ("* **NAME**: *Mira* (she/her)", "Mira"),
        ("1. 🏷️ __Full name__ : Dr. R2_D2 — to friends, Artoo", "Dr. R2_D2"),
        ('---\nname: "Mira"\n---', "Mira"),
        ("| Field | Value |\n|---|---|\n| **Name** | Mira |", "Mira"),
        ("- **Name:**\n  Mira\n- **Vibe:** dry", "Mira"),
        ("## Name\n\n**Mira**", "Mira"),
        ("- Username: mv\n- Nameless fears: none\n- Name: Mira", "Mira"),
        ("- **名字：** 小满（Xiaoman）", "小满"),
        ("姓名：林小满。", "林小满"),
        ("- **名稱 (Name)**：「小滿」", "小滿"),
        ("- **Name:**\n  _(pick something you like)_\n- **Creature:**", "Soul"),
        ("- **Name:** *(pick something you like)*", "Soul"),
        ("- **名字：**\n  *（选一个你喜欢的）*", "Soul"),
        ("- Name: [to be chosen]", "Soul"),
        ("- Name:\n- Creature: heron", "Soul"),
    ],
)
def test_the_identity_names_the_character(home, identity, name):
    home.put("openclaw/IDENTITY.md", identity)
    home.put("openclaw/SOUL.md", "You are Soul.")
    assert name_in(home) == name


@pytest.mark.parametrize(
    ("soul", "name"),
    [
        ("# Soul\n\nYou are Wren, who keeps the tide log.", "Wren"),
        ("You are **Ada de la Mare** and you mend lamps.", "Ada de la Mare"),
        ("You are a poet.\nBe brief. You’re Dr. Émile O'Hara. Always.", "Dr. Émile O'Hara"),
        ("You are a poet. Your name is 小满.", "小满"),
        ("你是小满，一个修书的人。", "小满"),
        ("你是一个诗人。你叫「阿禾」。", "阿禾"),
        ("你是 **Mira**，住在河边。", "Mira"),
        ("You're not a chatbot.\nYou are warm.\nYou are NOT a tool.\nYou are Tom's friend.", FOLDER),
        ("If asked whether you are Claude, be honest.", FOLDER),
        ("你是一位诗人。\n你是用户的朋友。\n如果你是小满，就好了。", FOLDER),
    ],
)
def test_else_the_soul_does_or_the_folder(home, soul, name):
    home.put("openclaw/SOUL.md", soul)
    assert name_in(home) == name
