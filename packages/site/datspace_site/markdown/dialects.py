"""Markdown to HTML that is not yet safe, in either dialect."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import cmarkgfm
from cmarkgfm.cmark import Options

if TYPE_CHECKING:
    from markdown import Markdown

Dialect = Callable[[str], str]

MAX_DEPTH = 100
# Python-Markdown's time grows with the square of these characters in a block, or faster.
MAX_PYTHON_MARKS = 500
MAX_PYTHON_TAGS = 5_000

_EXTENSIONS = ["autolink", "strikethrough", "table", "tasklist"]
# One tilde is text, as in ~/a~b, and must stay so for the sites that have it.
_SAFE = Options.CMARK_OPT_FOOTNOTES | Options.CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE
_MAYBE_HTML = re.compile(r"<[A-Za-z/!?]")
_DEEP = re.compile(rf"^(?:> ?|[-*+] ){{{MAX_DEPTH + 1}}}", re.MULTILINE)
_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)
_FENCED = re.compile(r"^(```|~~~).*?^\1", re.MULTILINE | re.DOTALL)
# A list item, a table's row or a definition is parsed alone.
_BLOCK_END = re.compile(r"\n(?:[ \t\r]*\n)+|\n(?= *(?:\||[-*+] |\d+\. |\[.*\]:))")


class TooMuch(ValueError):
    """A document is past a limit."""


def too_deep() -> TooMuch:
    return TooMuch(f"lists, quotes, emphasis or HTML are nested more than {MAX_DEPTH} deep")


def commonmark(markdown: str) -> str:
    return _cmark(markdown, _SAFE | Options.CMARK_OPT_UNSAFE)


def has_html(markdown: str) -> bool:
    """Asking the parser takes a fraction of the time that cleaning its output would."""
    if not _MAYBE_HTML.search(markdown):
        return False
    return "<!-- raw HTML omitted -->" in _cmark(markdown, _SAFE)


def python(markdown: str) -> str:
    _check_marks(markdown)
    try:
        return _python_parser().reset().convert(markdown)
    except RecursionError:
        _python_parser.cache_clear()  # It stopped halfway, and `reset` does not undo that.
        raise too_deep() from None


DIALECTS: dict[str, Dialect] = {"commonmark": commonmark, "python": python}


def _cmark(markdown: str, options: int) -> str:
    html: str = cmarkgfm.markdown_to_html_with_extensions(markdown, options, _EXTENSIONS)
    return html


def _check_marks(markdown: str) -> None:
    if len(_FENCE.findall(markdown)) > 2 * MAX_PYTHON_MARKS:
        raise TooMuch(f"there are more than {MAX_PYTHON_MARKS} blocks of code")
    if markdown.count("<") > MAX_PYTHON_TAGS:
        raise TooMuch(f"there are more than {MAX_PYTHON_TAGS:,} HTML tags")
    for block in _BLOCK_END.split(_FENCED.sub("", markdown)):
        if _DEEP.search(block):
            raise too_deep()
        if block.startswith(("    ", "\t")):
            continue
        counts = {mark: block.count(mark) for mark in "[`*_"}
        counts["<"] = block.count("<") - block.count(">")
        counts["|"] = block.partition("\n")[0].count("|")
        for mark, count in counts.items():
            if count > MAX_PYTHON_MARKS:
                raise TooMuch(f"a paragraph has {mark} more than {MAX_PYTHON_MARKS} times")


@cache
def _python_parser() -> "Markdown":
    from markdown import Markdown

    # Pelican's defaults, less `meta` as the front matter is read already, and two that its
    # sites often add. `codehilite` only names the language: the colouring is shared.
    parser = Markdown(
        extensions=["extra", "codehilite", "admonition", "toc"],
        extension_configs={
            "codehilite": {"use_pygments": False},
            "extra": {"tables": {"use_align_attribute": True}},
        },
        output_format="html",
    )
    parser.ESCAPED_CHARS.append("$")  # So that \$ is a dollar, as in CommonMark.
    return parser
