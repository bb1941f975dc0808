import pytest

from inner_life.storage.chats.credentials import without_credentials

# Put together here, so that no scanner takes them for real ones.
RANDOM = "a8Kq2Zr7Lm4Xw9Tb3Ne6Vd1Hs5Jy0Gc8Pf2Ru7Q"
HEX = "3f9a1c7e5b2d48a6" + "c0e1f7b39d5a8c42"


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
    ("text", "credential"),
    [
        ("my API key for the weather thing is {}, is that bad?", HEX),
        ("api key:\n{}", HEX),
        ("**API key:** `{}`", HEX),
        ("https://api.example.com/v1?key={}&q=1", HEX),
        ("私钥：{}", HEX),
        ("授权码：{}", "abcdefghijklmnop"),
        ('SECRET_KEY: "{}"', "x#k!abc(def)gh$ijk"),
        ("Cookie: {}", f"session={HEX}; theme=dark"),
        ("https://hooks.slack.com/" + "services/{}", f"T0123/B0123/{RANDOM[:24]}"),
        ("the bot's is {}", f"M{RANDOM[:23]}.Cl2FMQ.{RANDOM[:27]}"),
        ("{}", f"0x{HEX}{HEX}"),
        ("seed phrase: {}", " ".join(["apple", "river", "stone"] * 4)),
        ("**Password:** {} and my mum's visit is on Friday", "hunter2x"),
        ("password:\n{}", "hunter2x"),
        ("password: {}\nThanks", "correct horse battery staple"),
        ("the wifi password for the flat is {}", "Sunfl0wer99"),
        ("my password is: {}", "hunter2"),
        ("my password is {}", "“open sesame”"),
        ("login --password {} --verbose", "S3cr3tPw"),
        ("password := {}", '"S3cr3tPw"'),
        ("user: ann\npass: {}", "swordfish"),
        ("my PIN is {}.", "4821"),
        ("curl -u ann:{} https://example.com", "S3cr3tPw"),
        ("redis://:{}@host:6379", "pa@ss"),
        ("wifi密码{}，别说出去", "abc123456"),
        ("密码改成了{}", "Abc12345"),
    ],
)
def test_a_credential_is_blanked_however_it_is_labelled(text, credential):
    assert without_credentials(text.format(credential)) == text.format("███")


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password again. The password is in my notebook.",
        "The secret is butter. A token of thanks: flowers. The key is under the mat.",
        "Our task-management-system-redesign, and sk-learn-style-pipelines",
        f"https://example.com/document/d/{RANDOM}/edit",
        "src/main/java/com/example/Base64EncoderFactory2Test",
        "我忘了密码是什么",
        "忘记密码：怎么办？今年的财富密码是AI2025",
        "My password is 12 characters long, and the password-protected file is from 2024.",
        'My secret: "I love Dana". Boarding pass: gate 12. A pin is 20mm long. Shopping 2024.',
        f"The fix is in commit {HEX}",
        "The key handler is in src/components/keyboard/handler2",
        "I bought sk-II-facial-treatment-essence",
    ],
)
def test_ordinary_talk_is_left(text):
    assert without_credentials(text) == text
