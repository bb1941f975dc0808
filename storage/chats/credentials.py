"""Blanks the keys, tokens and passwords in a message, before it is stored. Pure.

A kept message may later go to another provider, so a credential that was pasted once must not be in it.
"""

import re

from inner_life.storage.text import BLANK

_ON_ITS_OWN = r"(?<![A-Za-z0-9_-])"
_PRIVATE_KEY = r"(?s)-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z0-9 ]{1,50}-----|\Z)"
_KNOWN_SHAPES = (
    r"(?:sk|pk|rk)[-_](?=[\w-]{0,200}(?:\d|\w{16}))[\w-]{16,}",  # OpenAI, Anthropic, DeepSeek, Stripe and others.
    r"(?:gh[pousr]|github_pat|hf|npm|gsk|r8|shpat|whsec|dop_v1)_\w{20,}",
    r"(?:glpat|xox[a-z]|xapp|xai|pplx|pypi|tvly|nvapi)-[\w-]{16,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"(?:AIza|ya29\.|SG\.|GOCSPX-)[\w.-]{20,}",
    r"(?:LTAI|AKID)[A-Za-z0-9]{12,}",  # Alibaba Cloud and Tencent Cloud.
    r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",  # A JSON web token.
    r"\d{8,10}:[\w-]{35}",  # A Telegram bot.
    r"[0-9a-f]{32}\.[A-Za-z0-9]{16}",  # Zhipu.
    r"ms-[0-9a-f]{8}-[0-9a-f-]{27}",  # ModelScope.
    r"[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}",  # A Discord bot.
    r"AGE-SECRET-KEY-[A-Z0-9]{20,}",
    r"0x[0-9a-fA-F]{64}",  # A wallet's private key.
)
# A long run of both cases and digits is no word. One in an address is left, since it is usually a page's id.
_RANDOM_RUN = r"(?<![\w+/=.?&#%~-])[A-Za-z0-9+/_-]{32,}+={0,2}"

_PASSWORD = (
    r"(?:(?:pass(?:word|wort|wd|phrase|code)|pwd|(?<![a-z])pw|(?<=_)pass|^pass(?=:)|\bpass(?==))(?![a-z0-9_])"
    r"|(?<!财富)(?<!流量)密[码碼]|口令|パスワード)"  # 财富密码 and 流量密码 are sayings.
)
_KEY = (
    r"(?:(?:api|access|secret|private|auth|account)[ _-]?key|(?<=_)key|secret|token"
    r"|[密秘私][钥鑰]|令牌|授权码|授權碼)"
)
_ANY_KEY = rf"(?:{_KEY}|(?<![a-z])key)"
_MARKUP = r"""["'*`]{0,3}"""
_EQUALS = rf"{_MARKUP}[ \t]*(?:=>|:=|[=＝])[ \t]*"
_COLON = rf"{_MARKUP}[ \t]*[:：]\**+[ \t]*"
_IS = (
    r"(?:(?: (?:for|to|on|of) [^\n.,]{1,40}?)? (?:is|was)(?: now)?\b|['’]s\b|[ \t]*(?:就?是|[改设設换換]?[成为為]了?))"
)
_QUOTED = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|`[^`\n]{1,500}`|“[^”\n]{1,500}”)"""
_PRINTABLE = r"[!-~]"
_NOT_A_WORD = rf"(?![/.,)])(?={_PRINTABLE}{{0,100}}[0-9_@#$%&]){_PRINTABLE}{{4,}}"
_UP_TO_A_PAUSE = rf"{_PRINTABLE}+(?:(?<![.,;!?]) {_PRINTABLE}+){{0,7}}"
# Patterns, by the signs that one of them may match. The first group is a label, which stays.
_LABELLED = {
    ("pass", "pw", "密", "口令", "パスワード"): (
        rf"({_PASSWORD}{_EQUALS})(?:{_QUOTED}|\S[^\n]*)",
        rf"({_PASSWORD}{_COLON})(?!=)(?:{_QUOTED}|{_NOT_A_WORD}|{_UP_TO_A_PAUSE})",
        rf"({_PASSWORD}{_IS}[:： \t]*){_QUOTED}",
        rf"({_PASSWORD}{_IS}?[\s:：|>*-]{{0,8}}+){_NOT_A_WORD}",
    ),
    ("pin",): (rf"((?<![a-z])pin(?: code| number|码|碼)?{_IS}?[:：= \t]{{0,4}})\d{{4,8}}(?![a-z0-9])",),
    ("key", "secret", "token", "钥", "鑰", "令牌", "授"): (
        rf"({_KEY}{_EQUALS})(?:{_QUOTED}|{_PRINTABLE}{{6,}})",
        rf"""({_KEY}{_COLON}{_MARKUP})[!#-&(-_a-~]{{16,}}""",  # Anything printable but a quotation mark.
        rf"({_ANY_KEY}(?:{_COLON}|{_IS}[ \t]*| ){_MARKUP})(?=[\w+/.-]{{0,200}}\d)[A-Za-z0-9+/_.=-]{{16,}}",
    ),
    ("phrase", "助记词"): (
        r"((?:(?:seed|recovery) phrase|助记词)(?: is|是)?[:：\s]{0,4})(?:[a-z]{3,8} ){11,23}[a-z]{3,8}",
    ),
    ("authorization", "bearer", "cookie", "://", "curl"): (
        r"(authorization:[ \t]*(?:bearer|basic|token)[ \t]+|bearer (?=[\w.~+/=-]{16}))[\w.~+/=-]+",
        r"(cookie:[ \t]*)[\w.-]{1,100}=[^\n]+",
        r"(://[^\s/:@]{0,100}:)[^\s/]{1,200}(?=@)",  # The password in an address.
        r"(://hooks\.slack\.com/services/|/api/webhooks/)[\w/-]{16,}",
        r"""(curl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{1,100}:)[^\s"']+""",
    ),
}
# A key may stand a few words after its label, as in "my key for the weather service is …".
_RUN_AFTER_A_LABEL = rf"({_ANY_KEY}[^\n]{{0,40}}?\s{{0,4}})(?<![A-Za-z0-9+/_.-])([A-Za-z0-9+/_-]{{20,}}+=*)"


def without_credentials(text: str) -> str:
    # Each check spares most messages the compiling of the patterns after it, which would slow every turn.
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, BLANK, text)
    has_a_long_run = bool(re.search("[!-~]{16}", text))
    if has_a_long_run:
        text = re.sub(f"{_ON_ITS_OWN}(?:{'|'.join(_KNOWN_SHAPES)})", BLANK, text, flags=re.ASCII)
        text = re.sub(_RANDOM_RUN, _blank_if_random, text, flags=re.ASCII)
    lowered = text.lower()
    for signs, patterns in _LABELLED.items():
        if any(sign in lowered for sign in signs):
            for pattern in patterns:
                text = re.sub(pattern, rf"\g<1>{BLANK}", text, flags=re.IGNORECASE | re.MULTILINE)
    if has_a_long_run:
        text = re.sub(_RUN_AFTER_A_LABEL, _blank_if_key, text, flags=re.IGNORECASE)
    return text


def _blank_if_random(run: re.Match[str]) -> str:
    has_each_kind = all(re.search(kind, run[0]) for kind in ("[a-z]", "[A-Z]", "[0-9]"))
    return BLANK if has_each_kind and _changes_per_character(run[0]) > 0.42 else run[0]


def _blank_if_key(found: re.Match[str]) -> str:
    """After a label, less is needed: a key in hexadecimal has only two kinds of character."""
    label, run = found.groups()
    is_key = re.search("[0-9]", run) and _changes_per_character(run) > 0.25
    return label + BLANK if is_key else found[0]


def _changes_per_character(run: str) -> float:
    """Tell a key from a path or a long name, which seldom changes between small letters, capitals and digits."""
    return len(re.findall(r"[a-z]+|[A-Z]+|[0-9]+", run)) / len(run)
