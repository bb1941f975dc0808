"""Someone's words as HTML. Pure.

A Markdown parser consumes its signs, and can't tell them from a sum or a face. Here they only set the type, and every
one stays on the page. There are no links or images, which would hide text or make requests.
"""

import re

from markupsafe import Markup

_STYLED = re.compile(
    r"""
      (?P<block>
          # A block in backticks, to its closing fence or the end.
          ^[ ]*+(?P<ticks>`{3,}+) (?=[^`\n]*+$) (?s:.*?) (?:\n[ ]*+(?P=ticks)`*+[ ]*+$|\Z)
          # Tildes are also an ornament, so they need a closing fence, and at most a language's name after the first.
        | ^[ ]*+(?P<tildes>~{3,}+) [ ]*+[A-Za-z0-9+\#-]*+[ ]*+ (?:\n(?![ ]*+~~~).*+)*+ \n[ ]*+(?P=tildes)~*+[ ]*+$
      )
      # `code`
    | (?<!`) (?P<tick>`) (?P<code>[^`\n]++) `
      # *emphasis*, but not 2*3*4
    | (?<![A-Za-z0-9*\\]) (?P<stars>\*{1,3}+) (?=[^\W_]|["'“‘「『《]) (?P<starred>[^*\n]++) (?<!\s)
      (?P=stars) (?![A-Za-z0-9*])
      # _emphasis_, but not snake_case_name
    | (?<![\w\\]) (?P<bars>_{1,3}+) (?=[^\W_]) (?P<barred>[^_\n]++) (?<!\s) (?P=bars) (?!\w)
    """,
    re.VERBOSE | re.MULTILINE,
)
_BLOCK = Markup('<code class="block">{text}</code>')
_SPAN = Markup('<span class="sign">{sign}</span><{tag}>{text}</{tag}><span class="sign">{sign}</span>')


def prose(text: str) -> Markup:
    """Return `text` as HTML, with its emphasis and code set in type."""
    text = text.replace("\0", "\N{SYMBOL FOR NULL}")  # A browser would drop it.
    pieces: list[str] = []
    position = 0
    for match in _STYLED.finditer(text):
        pieces += [text[position : match.start()], _styled(match)]
        position = match.end()
    return Markup().join([*pieces, text[position:]])


def _styled(match: re.Match[str]) -> Markup:
    if match["block"]:
        return _BLOCK.format(text=match["block"])
    if match["code"]:
        return _SPAN.format(sign=match["tick"], tag="code", text=match["code"])
    sign = match["stars"] or match["bars"]
    return _SPAN.format(sign=sign, tag="em" if len(sign) == 1 else "strong", text=match["starred"] or match["barred"])
