"""Blanks the keys, tokens and passwords in a message, before it is stored. Pure.

A kept message may later go to another provider, so a credential that was pasted once must not be in it.
"""

import re

from inner_life.storage.text import BLANK

_ON_ITS_OWN = r"(?<![A-Za-z0-9_-])"
_PRIVATE_KEY = r"(?s)-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z0-9 ]{1,50}-----|\Z)"
_KNOWN_SHAPES = (
    r"(?:sk|pk|rk)[-_](?=[\w-]{0,200}[0-9A-Z])[\w-]{16,}",  # OpenAI, Anthropic, DeepSeek, Stripe and many others.
    r"(?:gh[pousr]|github_pat|hf|npm|gsk|r8|shpat|whsec|dop_v1)_\w{20,}",
    r"(?:glpat|xox[a-z]|xapp|xai|pplx|pypi|tvly|nvapi)-[\w-]{16,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"(?:AIza|ya29\.|SG\.|GOCSPX-)[\w.-]{20,}",
    r"(?:LTAI|AKID)[A-Za-z0-9]{12,}",  # Alibaba Cloud and Tencent Cloud.
    r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",  # A JSON web token.
    r"\d{8,10}:[\w-]{35}",  # A Telegram bot.
    r"[0-9a-f]{32}\.[A-Za-z0-9]{16}",  # Zhipu.
)
# A long run of both cases and digits is no word. One in an address is left, since it is usually a page's id.
_RANDOM_RUN = r"(?<![\w+/=.?&#%~-])[A-Za-z0-9+/_-]{32,}+={0,2}"

_PASSWORD = r"(?:pass(?:word|wd|phrase|code)|pwd|(?<=_)pass|密码|密碼|口令)"
_KEY = r"(?:(?:api|access|secret|private|auth|account)[ _-]?key|(?<=_)key|secret|token|密钥|密鑰|秘钥|令牌)"
_SIGNS_OF_A_LABEL = ("pass", "pwd", "key", "secret", "token", "bearer", "authorization", "://", "密", "钥", "令")
_QUOTED = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}')"""
_PRINTABLE = r"[!-~]"
# In each of these, the first group is a label that stays, and the rest is the credential.
_LABELLED = (
    rf"""({_PASSWORD}["']?[ \t]*[=＝][ \t]*)(?:{_QUOTED}|\S[^\n]*)""",
    rf"""({_PASSWORD}["']?[ \t]*[:：][ \t]*)(?:{_QUOTED}|[^\s，。；]+)""",
    rf"({_PASSWORD}(?: is | was |[ \t]*(?:是|为|為)[:： \t]*))(?:{_QUOTED}|(?={_PRINTABLE}{{0,100}}[0-9_@#$%&*]){_PRINTABLE}{{4,}})",  # noqa: E501
    rf"""({_KEY}["']?[ \t]*[=＝][ \t]*)(?:{_QUOTED}|{_PRINTABLE}{{6,}})""",
    rf"""((?:{_KEY}|key)["']?(?:[ \t]*[:：是为][ \t]*| is | )["']?)(?=[\w+/.-]{{0,200}}\d)[A-Za-z0-9+/_.=-]{{16,}}""",
    r"(authorization:[ \t]*(?:bearer|basic|token)[ \t]+|bearer (?=[\w.~+/=-]{16}))[\w.~+/=-]+",
    r"(://[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)",  # The password in an address.
)


def without_credentials(text: str) -> str:
    # Each check spares most messages the compiling of the patterns after it, which would slow every turn.
    if "PRIVATE KEY" in text:
        text = re.sub(_PRIVATE_KEY, BLANK, text)
    if re.search("[!-~]{16}", text):
        text = re.sub(f"{_ON_ITS_OWN}(?:{'|'.join(_KNOWN_SHAPES)})", BLANK, text, flags=re.ASCII)
        text = re.sub(_RANDOM_RUN, _blank_if_random, text, flags=re.ASCII)
    lowered = text.lower()
    if any(sign in lowered for sign in _SIGNS_OF_A_LABEL):
        for pattern in _LABELLED:
            text = re.sub(pattern, rf"\g<1>{BLANK}", text, flags=re.IGNORECASE)
    return text


def _blank_if_random(run: re.Match[str]) -> str:
    """Tell a key from a path or a long name, which seldom changes between small letters, capitals and digits."""
    changes = len(re.findall(r"[a-z]+|[A-Z]+|[0-9]+", run[0]))
    has_each_kind = all(re.search(kind, run[0]) for kind in ("[a-z]", "[A-Z]", "[0-9]"))
    return BLANK if has_each_kind and changes > len(run[0]) * 0.42 else run[0]
