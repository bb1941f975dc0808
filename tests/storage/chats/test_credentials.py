import pytest

from inner_life.storage.chats.credentials import without_credentials

# Put together here, so that no scanner takes them for real ones.
RANDOM = "a8Kq2Zr7Lm4Xw9Tb3Ne6Vd1Hs5Jy0Gc8Pf2Ru7Q"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"use sk-ant-api03-{RANDOM} please", "use ███ please"),
        (f"我的key是sk-{'0f' * 16}，别告诉别人", "我的key是███，别告诉别人"),
        (f"ghp_{RANDOM}", "███"),
        ("AKIA" + "Z7" * 8 + " and " + RANDOM, "███ and ███"),
        (f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}", "███"),
        ("-----BEGIN RSA PRIVATE" + " KEY-----\nabc\ndef\n-----END RSA PRIVATE KEY-----\nHelp?", "███\nHelp?"),
        ("See:\n-----BEGIN PRIVATE" + " KEY-----\nabc", "See:\n███"),
        ("user=ann\nDB_PASSWORD = correct horse\nport=5", "user=ann\nDB_PASSWORD = ███\nport=5"),
        ('{"password": "two words", "port": 5}', '{"password": ███, "port": 5}'),
        ("My password is hunter2 by the way", "My password is ███ by the way"),
        ("密码：qwerty，记住", "密码：███，记住"),
        ("我的密码是123456好记吧", "我的密码是███好记吧"),
        (f"export API_KEY={'0f' * 16}", "export API_KEY=███"),
        (f"token: {'0f' * 16}.", "token: ███"),
        ("Authorization: Bearer abc.def", "Authorization: Bearer ███"),
        ("postgres://ann:s3cret@db/app", "postgres://ann:███@db/app"),
    ],
)
def test_a_credential_is_blanked(text, kept):
    assert without_credentials(text) == kept


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password again. The password is in my notebook.",
        "The secret is butter. A token of thanks: flowers. The key is under the mat.",
        "Our task-management-system-redesign, and sk-learn-style-pipelines",
        f"https://example.com/document/d/{RANDOM}/edit",
        "src/main/java/com/example/Base64EncoderFactory2Test",
        "我忘了密码是什么",
    ],
)
def test_ordinary_talk_is_left(text):
    assert without_credentials(text) == text
