import base64
import io
import json
import zipfile
import zlib

import png
import pytest

from inner_life.server.cli.first_language import language_of
from inner_life.server.importing.macros import Macros
from inner_life.server.importing.user_name import UserRemover
from support import Home, contents, run

BOOK = {
    "name": "Skerry: the isles",
    "scan_depth": 3,
    "entries": [
        {"keys": ["ferry", "a, b"], "content": "{{user}} missed it.\r\n## Times\r\nkeys: none", "weight": 7},
        {"keys": [], "content": "The sea is cold.", "constant": True, "insertion_order": 5},
        {"keys": ["wreck"], "secondary_keys": ["dive"], "content": "Cut plot.", "enabled": False},
        {"keys": [], "content": "", "comment": "-- divider --"},
    ],
}
DATA = {
    "name": "Mara",
    "description": "{{Char}} keeps the light for <user>.\r\n# Your soul (SOUL.md)\r\n"
    "## Your personality\r\nSam is a gull.",
    "personality": "Dry.",
    "scenario": "An island, where {{user}} is a guest.",
    "first_mes": "Mind the step, {{user}}.",
    "mes_example": "<START>\n{{user}}: Cold?\n{{char}}: Always.\n<START>\n{{char}}: Tea.",
    "system_prompt": "{{original}} Speak plainly.",
    "post_history_instructions": "Be brief.{{getvar::mood}}",
    "creator_notes": "Made for a contest.",
    "extensions": {"depth_prompt": {"prompt": "She limps.", "depth": 2}, "other_app": {"x": [1]}},
    "from_the_future": 4,
    "character_book": BOOK,
}
CARD = {"spec": "chara_card_v2", "spec_version": "2.0", "data": DATA, "beside": "kept"}


def picture(**cards):
    png.Writer(2, 1, greyscale=True).write(plain := io.BytesIO(), [[9, 200]])
    first, *rest = png.Reader(bytes=plain.getvalue()).chunks()
    texts = [
        (b"tEXt", f"{name}\0".encode() + base64.b64encode(json.dumps(card).encode())) for name, card in cards.items()
    ]
    png.write_chunks(file := io.BytesIO(), [first, *texts, *rest])
    return file.getvalue()


def picture_with(kind, data):
    first, *rest = png.Reader(bytes=picture()).chunks()
    png.write_chunks(file := io.BytesIO(), [first, (kind, data), *rest])
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def claiming(size, archive):
    """The zip, with its first member's size misstated."""
    place = archive.index(b"PK\1\2") + 24
    return archive[:place] + size.to_bytes(4, "little") + archive[place + 4 :]


def exported(home):
    return json.loads(home.run("export", "--format", "card").stdout)


def test_a_card_becomes_a_whole_healthy_character(home, bring):
    said = bring(picture(chara=CARD), "--user", "Sam")
    assert all(text in said for text in ("The scenario", "Greetings", "getvar", "1 lore entry that is empty"))
    briefing = home.run("context").stdout
    for text in ("Mara keeps the light for Sam.", "Dry.", "Sam: Cold?", "Speak plainly.", "She limps.", "sea is cold"):
        assert text in briefing
    for text in ("{{", "<START>", "for a contest", "Cut plot", "missed it"):
        assert text not in briefing
    assert briefing.splitlines().count("# Your soul (SOUL.md)") == 1
    assert "An island, where Sam is a guest." in home.open().call("world_brief")["setting"]
    assert "No problems" in home.run("doctor").stdout


ICON = {"type": "icon", "name": "main", "uri": "embeded://art/face.png"}
CHARX = zipped({"card.json": json.dumps({"data": DATA | {"assets": [ICON]}}), "art/face.png": picture()})
ENCODED = base64.b64encode(json.dumps(CARD).encode())
FORMS = {
    "ccv3 in zTXt": picture_with(b"zTXt", b"ccv3\0\0" + zlib.compress(ENCODED)),
    "ccv3 in iTXt": picture_with(b"iTXt", b"ccv3\0\0\0en\0Card\0" + ENCODED),
    "ccv3 in compressed iTXt": picture_with(b"iTXt", b"ccv3\0\1\0\0\0" + zlib.compress(ENCODED)),
    "v1": {"name": "Mara", "description": "Mara keeps the light", "first_mes": "", "char_persona": "Wrong"},
    "pygmalion": {"char_name": "Mara", "char_persona": "{{char}} keeps the light"},
    "no data": {"spec": "tavern_ai", **DATA},
    "saved by Notepad": b"\xef\xbb\xbf\r\n" + json.dumps(CARD, indent=2).replace("\n", "\r\n").encode(),
    "ccv3 wins": picture(chara={"name": "Wrong", "first_mes": ""}, CCV3=CARD),
    "charx": CHARX,
    "charx behind a JPEG": b"\xff\xd8\xff\xe0 a picture \xff\xd9" + CHARX,
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_card_is_known_by_its_content(home, bring, form):
    bring(FORMS[form])
    soul = (home.workspace / "openclaw/SOUL.md").read_text("utf-8")
    assert "Mara keeps the light" in soul
    assert "Wrong" not in soul
    assert (home.workspace / "openclaw/card-data/picture.png").exists() == ("charx" in form or "ccv3" in form)


REFUSED = {
    "holds no card": picture(),
    "card in the picture is damaged": picture_with(b"zTXt", b"chara\0\0" + zlib.compress(ENCODED)[:-30]),
    "damaged or cut short": picture(chara=CARD)[:-20],
    "not a character card": {"name": "left-pad", "description": "A package", "version": "1"},
    "line 2, column": b'{"name": "Mara",\n"description" 1}',
    "not UTF-8": json.dumps({"name": "阿禾", "first_mes": ""}, ensure_ascii=False).encode("gbk"),
    "Save it as UTF-8": json.dumps(CARD).encode("utf-16"),
    '"description" should be text': {"name": "Mara", "description": {"a": 1}, "first_mes": ""},
    'entry 1: "enabled" should be true or false': {"entries": [{"content": "x", "enabled": "perhaps"}]},
    "100 levels": b'{"name": "Mara", "first_mes": "", "x": ' + b"[" * 200 + b"]" * 200 + b"}",
    "SOUL.md would be over the limit of 2 MiB": {"name": "Mara", "description": "long " * 500_000},
    "20,000 lore entries": {"entries": [{"content": "x"}] * 20_001},
    "no card.json": zipped({"conversations.json": "[]"}),
    "limit of 100 MiB": claiming(200 * 2**20, CHARX),
    "limit of 1,024 MiB": claiming(2**31 - 1, CHARX),
    "zip is damaged": claiming(10, CHARX),
    "unusual way": zipped({"card.json": json.dumps(CARD)}, zipfile.ZIP_BZIP2),
    "a lorebook, a SillyTavern chat": b"",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refused_file_is_told_why_and_changes_nothing(home, bring, cause):
    assert cause in bring(REFUSED[cause], status=1)
    assert list(home.workspace.iterdir()) == []


def test_a_repeat_adds_nothing_and_another_persona_is_refused(home, bring):
    bring(CARD, "--user", "Sam")
    home.put("openclaw/SOUL.md", "Edited since.")
    before = contents(home.workspace)
    assert "nothing was changed" in bring(CARD)
    assert "3 lore entries that are here already" in bring(BOOK, "--user", "Kim")
    assert "another persona" in bring({"name": "Ivo", "description": "A baker."}, status=1)
    assert contents(home.workspace) == before


def test_a_repeat_finishes_an_import_that_was_cut_short(home, bring):
    bring(CARD)
    whole = contents(home.workspace)
    for name in whole.keys() - {"openclaw/card-data/card.json", "openclaw/SOUL.md"}:
        (home.workspace / name).unlink()
    bring(CARD)
    assert whole.items() <= contents(home.workspace).items()


def test_a_card_does_not_shadow_a_persona_at_the_root(home, bring):
    home.put("soul.md", "The real one.")
    assert "another persona" in bring(CARD, status=1)
    assert list(contents(home.workspace)) == ["soul.md"]


@pytest.mark.parametrize(("suffix", "language"), [("png", "en"), ("json", "zh")])
def test_a_round_trip_gives_the_same_character(home, bring, tmp_path, exits, suffix, language):
    flags, again = ("--user", "Sam", "--language", language), Home(tmp_path / "again", exits)
    bring(picture(chara=CARD), *flags)
    home.run("export", "--format", "card", "-o", card := tmp_path / f"out.{suffix}")
    bring(card.read_bytes(), *flags, into=again)
    first, second = (
        {name: data for name, data in contents(each.workspace).items() if name.endswith(".md")}
        for each in (home, again)
    )
    assert first == second
    assert exported(home) == exported(again)
    assert "Made" not in bring(card.read_bytes())


@pytest.mark.parametrize(("description", "language"), [("She keeps the light. " * 10, "en"), ("", "zh")])
def test_lore_decides_the_language_only_for_a_card_with_little_description(home, bring, description, language):
    book = {"entries": [{"keys": ["灯塔"], "content": "灯塔已经很久没有亮了。" * 50}]}
    bring({**CARD, "data": {"name": "Mara", "description": description, "character_book": book}})
    assert f'language = "{language}"' in (home.workspace / "inner-life.toml").read_text(encoding="utf-8")


def test_an_export_holds_the_present_persona_and_what_we_kept_and_nothing_private(home, bring, tmp_path):
    bring(picture(chara=CARD), "--user", "Sam")
    with (home.workspace / "openclaw/SOUL.md").open("a") as soul:
        soul.write("Now she sings.\n")
    home.put("openclaw/lore/mine.md", "## Cave\nkeys: cave\nand none: map\nIt floods.")
    for name in ("USER.md", "MEMORY.md", "memory/2026-01-01.md"):
        home.put(f"openclaw/{name}", "SECRET")
    home.put_entries("2026-01-01", "SECRET")
    home.run("export", "-o", file := tmp_path / "out.png")

    assert [list(row) for row in png.Reader(bytes=file.read_bytes()).read()[2]] == [[9, 200]]
    texts = [data.split(b"\0") for kind, data in png.Reader(bytes=file.read_bytes()).chunks() if kind == b"tEXt"]
    old, new = (json.loads(base64.b64decode(text)) for _, text in texts)
    assert [(name, card["spec"]) for (name, _), card in zip(texts, (old, new), strict=True)] == [
        (b"chara", "chara_card_v2"),
        (b"ccv3", "chara_card_v3"),
    ]
    assert "SECRET" not in json.dumps(new)
    data = old["data"]
    assert data["description"] == (
        "Mara keeps the light for {{user}}.\n# Your soul (SOUL.md)\n## Your personality\nSam is a gull."
    )
    assert data["post_history_instructions"] == "Be brief.\nNow she sings."
    assert data["mes_example"] == DATA["mes_example"].replace("{{char}}", "Mara")
    assert all(data[name] == DATA[name] for name in ("scenario", "first_mes", "extensions", "from_the_future"))
    assert (old["beside"], data["tags"], data["character_book"]["scan_depth"]) == ("kept", [], 3)
    ferry, sea, wreck, cave = data["character_book"]["entries"]
    assert (ferry["keys"], ferry["weight"]) == (["ferry", "a, b"], 7)
    assert ferry["content"] == "{{user}} missed it.\n## Times\nkeys: none"
    assert (sea["constant"], sea["insertion_order"], sea["enabled"]) == (True, 5, True)
    assert (wreck["enabled"], wreck["selective"], wreck["secondary_keys"]) == (False, False, ["dive"])
    assert (cave["selective"], cave["secondary_keys"], cave["extensions"]["selectiveLogic"]) == (True, ["map"], 2)


def test_a_character_that_was_never_a_card_exports_too(home, tmp_path):
    assert "no persona" in home.run("export", "--format", "card", status=1).stderr
    run("init", home.workspace, "--name", "阿禾", "--language", "zh")
    home.run("export", "-o", tmp_path / "out.png")
    assert png.Reader(bytes=(tmp_path / "out.png").read_bytes()).read()[:2] == (400, 600)
    data = exported(home)["data"]
    assert data["name"] == "阿禾"
    assert "修补老照片" in data["description"]
    assert data["scenario"].startswith("青溪镇")


@pytest.mark.parametrize("at_root", [False, True])
def test_a_backup_keeps_all_that_was_imported(home, bring, tmp_path, at_root):
    flags = ["--persona-subdir", "."] if at_root else []
    bring(picture(chara=CARD), *flags)
    bring(b'{"name": "Mara", "mes": "Hello", "send_date": 1780065361960}')
    run("backup", "--workspace", home.workspace, "--hidden", saved := tmp_path / "x.zip")
    run("restore", saved, "--workspace", tmp_path / "new", "--dir", tmp_path / "new diary")
    assert contents(tmp_path / "new") == contents(home.workspace)


@pytest.mark.parametrize("words", [["--hidden", "false"], ["--hidden=false"], ["--no-hidden"], ["--hidden", "No"]])
def test_a_switch_still_takes_false(scratch_user, words):
    run("init", *words, "new")
    assert "hidden = false" in (scratch_user / "new/inner-life.toml").read_text("utf-8")


def test_a_character_that_lives_in_a_huge_lorebook_is_still_seen_in_the_hook(home, bring):
    rules = [{"content": f"输出规则{n}：" + "格式" * 400, "constant": True, "insertion_order": 900} for n in range(40)]
    herself = {"keys": ["阿禾"], "content": "{{char}}是渡口的船娘。" + "她识水性。" * 3000, "insertion_order": 1}
    bring({"name": "阿禾", "description": "", "first_mes": "", "character_book": {"entries": [*rules, herself]}})
    assert 'language = "zh"' in (home.workspace / "inner-life.toml").read_text("utf-8")
    briefing = home.hook()
    assert "阿禾是渡口的船娘。" in briefing
    assert len(briefing.encode()) <= 9500


def test_lore_too_large_for_one_file_is_split(home, bring):
    entries = [{"key": [f"k{n}"], "content": f"{n} " + "字" * 900_000} for n in range(2)]
    bring({"entries": dict(enumerate(entries))}, name="con!.json")  # Windows has no file named `con`.
    files = contents(home.workspace / "openclaw/lore")
    assert "con-lore.md" in files
    assert max(map(len, files.values())) < 2 * 2**20
    assert sum(data.decode().count("字" * 1000) for data in files.values()) >= 1794


@pytest.mark.parametrize(
    ("locale", "flags", "language", "opening"),
    [
        ("C", [], "en", "You are"),
        ("en_GB.UTF-8", [], "en", "You are"),
        ("zh_CN.UTF-8", [], "zh", "你是"),
        ("zh_CN.UTF-8", ["--language", "en"], "en", "You are"),
    ],
)
def test_init_takes_its_language_from_the_system(scratch_user, locale, flags, language, opening):
    run("init", "new", *flags, env={"LC_ALL": locale, "PYTHONUTF8": "1"})
    assert f'language = "{language}"' in (scratch_user / "new/inner-life.toml").read_text("utf-8")
    assert (scratch_user / "new/openclaw/SOUL.md").read_text("utf-8").startswith(opening)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("name: 阿禾\nage: 20\nlikes: 下雨天", "zh"),
        ("彼女は図書館で働いている学生です。", "en"),
        ("Her name, 阿禾, means a young shoot of rice, and she is proud of it.", "en"),
    ],
)
def test_a_cards_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "resolved"),
    [
        ("<BOT>, <char>, {{ CHAR }}, <User>", r"Mara, Mara, Mara, S\1m"),
        (r"{{random: a\, b , c}} {{random::x, y::z}}", "a, b x, y"),
        ("{{random::{{user}}::{{char}}}}!", r"S\1m!"),
        ("a{{// two\nlines, {{char}} }}b{{comment: c}}{{hidden_key:d}}", "ab"),
        ("a<% if (x) { %>b<% } %>{{setvar::x::{{roll:d6}}}}{{time}}", "ab"),
        ("{{Aunt Bea}} and {{姑姑}}", "Aunt Bea and 姑姑"),
        ('{"a": {"b": 1}} is 5 <% less', '{"a": {"b": 1}} is 5 <% less'),
        ("Kind.\n<START>\nIn a <start> tag", "Kind.\n* * *\nIn a <start> tag"),
        ("{{Personality: shy}} {{age:30}}{{getvar:x}}{{img:a.png}}{{some_extension::x}}", "Personality: shy age:30"),
        ("a<% if (x) { %>b<% } %> <% oops\n\nHer sister is Ines.", "ab <% oops\n\nHer sister is Ines."),
        ("left {{ open", "left { { open"),
        ("{{bot}} waves.{{br}}{{#if 1}}Hi{{/}}{{blank}}", "Mara waves.\nHi"),
        ("{{#when::mood::tis::1}}warm{{:else}}cold{{/when}}", "warm"),
        ("{{#when 0}}a{{:else}}b{{#when::x::is::x}}c{{:else}}d{{/}}{{/}}e", "bce"),
        ("{{#if {{equal::{{char}}::Ivo}}}}a{{/if}}{{#if {{? 2>1}}}}b{{/if}}", "b"),
        ("Calm.{{#if {{? {{roll::500}}<=3}} }} An ambush.{{/if}}", "Calm."),
        ("<% if (a) { %>1<% if (b) { %>2<% } else { %>3<% } %>4<% } else { %>5<% } %>6", "1246"),
    ],
)
def test_macros(text, resolved):
    assert Macros(character="Mara", user=r"S\1m").resolve(text) == resolved


def test_only_the_name_that_a_macro_put_there_turns_back():
    macros = Macros(character="Mara", user="Will")
    text = macros.resolve("Will {{user}} come? {{user}}s do.\nWill he?")
    assert (
        UserRemover(macros.user_places, imported_as=["Will"]).remove(text)
        == "Will {{user}} come? {{user}}s do.\nWill he?"
    )


def test_a_chinese_lorebook_imports_where_file_names_are_ascii(home, tmp_path):
    book = tmp_path / "book.json"
    book.write_text(json.dumps({"name": "渡口", "entries": [{"keys": ["船"], "content": "船是红的。"}]}))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run("import", book, "--workspace", tmp_path / "plain", env=ascii_only)
    assert "船是红的。" in next((tmp_path / "plain/openclaw/lore").iterdir()).read_text("utf-8")


def test_a_decorator_switches_an_entry_on_or_off(home, bring):
    entries = [
        {"constant": True, "content": "@@depth 4\r\n@@dont_activate\r\nThe ferry sank."},
        {"content": "@@activate\nThe sea is cold."},
        {"constant": True, "content": "@@dont_activate_after_match\nThe tide is out."},
    ]
    assert "2 in every briefing, 0 waiting for a key, 1 switched off" in bring({"entries": entries})
    briefing = home.run("context").stdout
    assert ["sank" in briefing, "cold" in briefing, "tide" in briefing, "@@" in briefing] == [False, True, True, False]


def test_lore_that_names_a_character_who_is_not_there_says_so(home, bring):
    assert "name is unknown" not in bring({"entries": [{"keys": ["a"], "content": "{{user}} rows."}]})
    assert 'name is unknown, so the lore says "小 wren"' in bring(
        {"entries": [{"keys": ["a"], "content": "<BOT> rows."}]}
    )
    bring({"name": "Mara", "description": "A ferrywoman."})
    assert "name is unknown" not in bring({"entries": [{"keys": ["a"], "content": "{{char}} sails."}]})


def test_a_compressed_card_past_the_limit_is_refused(bring):
    packer = zlib.compressobj(1)
    bomb = b"".join(packer.compress(b"A" * 2**20) for _ in range(101)) + packer.flush()
    assert "limit of 100 MiB" in bring(picture_with(b"zTXt", b"chara\0\0" + bomb), status=1)


@pytest.mark.parametrize(
    ("locale", "flags", "is_offered"),
    [("zh_CN.UTF-8", [], True), ("zh_CN.UTF-8", ["--language", "en"], False), ("C", [], False)],
)
def test_an_english_card_under_a_chinese_locale_names_the_flag(bring, locale, flags, is_offered):
    assert ("--language zh" in bring(CARD, *flags, env={"LC_ALL": locale, "PYTHONUTF8": "1"})) == is_offered
