"""Markdown inside a block of HTML, which CommonMark would print as it is typed, or as code."""

import re
import textwrap

from markdown_it import MarkdownIt

from datspace_importer.reading.body import Body, Edit

_MARKDOWN = MarkdownIt("commonmark")
_BLOCKS = (
    "div|section|article|aside|details|figure|figcaption|center|table|td|th|ul|ol|li|dl|dd"
    "|blockquote|header|footer|main|p"
)
_VERBATIM = (
    r"<!--.*?-->|<(?P<element>pre|script|textarea|d-code)\b.*?</(?P=element)>"
    r"|(?P<fence>`{3,}|~{3,}).*?(?P=fence)|`[^`\n]+`|(?<=\{%)-?\s*highlight\b.*?endhighlight"
)
_TAG = re.compile(rf"{_VERBATIM}|<(?P<end>/?)(?P<name>{_BLOCKS})(?=[\s>])[^<>]*>", re.DOTALL)
_ASKS = re.compile(r"""\smarkdown=["']?(?:1|block|span)["']?""")
_INDENT = re.compile(rf"{_VERBATIM}|(?P<indent>(?<=\n)[ \t]++(?![-*+] |\d+\. |```|~~~))", re.DOTALL)
_FENCE = re.compile(r"\n[ \t]*(?:```|~~~)")
_LINK = r"!?\[(?:[^\[\]]|\[[^\[\]]*\])*+\]\((?:[^()\n]|\([^()\n]*\))*+\)"
# Words between tags. A dollar or a backslash ends them, as it may begin a formula.
_WORDS = re.compile(rf"{_VERBATIM}|<[^<>]*>|(?P<words>(?:{_LINK}|[^<>$\\`])++)", re.DOTALL)


def open_blocks(body: Body, *, is_all_markdown: bool) -> None:
    """For kramdown, whose HTML runs to its closing tag and may ask for Markdown inside it."""
    edits = []
    for start, end in _elements(body.text):
        line = body.text[body.text.rfind("\n", 0, start.start()) + 1 : start.start()]
        if len(line) < 4 and not line.strip() and not body.is_code(start.start()):
            new = _opened(body.text[start.start() : end.end()], is_all_markdown)
            # The indent of its first line may keep it in a list.
            edits.append((start.start(), end.end(), new.replace("\n", f"\n{line}")))
    body.edit(edits)


def _elements(text: str) -> list[tuple[re.Match[str], re.Match[str]]]:
    """The tags of each element that is inside no other."""
    opened: list[re.Match[str]] = []
    closed: list[tuple[re.Match[str], re.Match[str]]] = []
    for tag in _TAG.finditer(text):
        if tag["name"] and not tag["end"]:
            opened.append(tag)
        elif tag["name"] and any(other["name"] == tag["name"] for other in reversed(opened)):
            while (start := opened.pop())["name"] != tag["name"]:
                pass
            while closed and closed[-1][0].start() > start.start():
                closed.pop()
            closed.append((start, tag))
    return closed


def _opened(text: str, is_all_markdown: bool, *, is_markdown: bool = False) -> str:
    """HTML loses its indent, and Markdown gets an empty line on each side."""

    def outdented(part: str) -> str:
        return part if is_markdown else _INDENT.sub(lambda f: "" if f["indent"] else f[0], part)

    parts, position = [], 0
    for start, end in _elements(text):
        inner, tag = text[start.end() : end.start()], _ASKS.sub("", start[0])
        is_block = start["name"] not in ("table", "ul", "ol", "dl", "p")
        if tag != start[0] or (is_all_markdown and is_block):
            inner = _opened(textwrap.dedent(inner), is_all_markdown, is_markdown=True)
            inner = f"\n\n{inner.strip()}\n\n"
        else:
            inner = _opened(inner, is_all_markdown)
        parts += [outdented(text[position : start.start()]), tag, inner, end[0]]
        position = end.end()
    return "".join([*parts, outdented(text[position:])])


def convert_inside_html(body: Body) -> None:
    """Writes a picture or a link in a block of HTML as HTML, and sets a block of code apart."""
    edits: list[Edit] = []
    for start, end in body.html_blocks():
        fence = _FENCE.search(body.text, start, end)
        if fence and not re.search("<(pre|script|textarea|!--)", body.text[start : fence.start()]):
            edits.append((fence.start(), fence.start(), "\n"))
    body.edit(edits)
    edits = []
    for start, end in body.html_blocks():
        for found in _WORDS.finditer(body.text, start, end):
            words = found["words"]
            if words and re.search(_LINK, words) and not body.is_formula(found.start()):
                new = _MARKDOWN.renderInline(words.strip())
                edits.append((*found.span(), words.replace(words.strip(), new)))
    body.edit(edits)
