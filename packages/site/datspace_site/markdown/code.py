"""Marks the parts of code with classes, since the content security policy refuses styles."""

import re
from functools import cache
from html import escape, unescape
from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygments.lexer import Lexer
    from pygments.token import _TokenType

# Some lexers take quadratic time. Past either limit, code is shown plain.
MAX_CHARACTERS = 20_000
MAX_LINE = 1_000

_BLOCK = re.compile(r'(<pre[^<>]*><code class="language-([^"\s<>]+)">)([^<]*)(?=</code></pre>)')
# The name ends where options begin, as in js{1,3} or rust,ignore.
_LANGUAGE = re.compile(r"[\w+#.-]*")
# The first that a token's type starts with decides. The names are those of Pygments' own styles.
_CLASSES = {
    "Token.Comment.Preproc": "k",
    "Token.Comment": "c",
    "Token.Keyword": "k",
    "Token.Operator.Word": "k",
    "Token.Name.Tag": "k",
    "Token.Name.Function": "nf",
    "Token.Name.Class": "nf",
    "Token.Name.Decorator": "nf",
    "Token.Literal.String": "s",
    "Token.Generic.Inserted": "gi",
    "Token.Generic.Deleted": "gd",
    "Token.Generic.Heading": "k",
    "Token.Generic.Subheading": "k",
    "Token.Generic.Prompt": "c",
}


def highlight(html: str) -> str:
    return _BLOCK.sub(_block, html)


def _block(block: re.Match[str]) -> str:
    code = unescape(block[3])
    if len(code) > MAX_CHARACTERS or max(map(len, code.split("\n"))) > MAX_LINE:
        return block[0]
    lexer = _lexer(_LANGUAGE.findall(block[2])[0].lower())
    if lexer is None:
        return block[0]
    tokens = list(lexer.get_tokens(code))
    if "".join(text for _, text in tokens) != code:
        return block[0]  # A few lexers drop or add text.
    parts = [block[1]]
    for name, run in groupby(tokens, lambda token: _class_of(token[0])):
        text = escape("".join(text for _, text in run), quote=False)
        parts.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(parts)


@cache
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(
            {"yml": "yaml", "jsonc": "json"}.get(language, language), stripnl=False, ensurenl=False
        )
    except ClassNotFound:
        return None


@cache
def _class_of(kind: "_TokenType") -> str:
    return next((name for start, name in _CLASSES.items() if str(kind).startswith(start)), "")
