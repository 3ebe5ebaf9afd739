"""Markdown to HTML. Raw HTML in the source stays text."""

import re
from collections import Counter

from markdown_it import MarkdownIt
from markupsafe import Markup

_MARKDOWN = MarkdownIt("js-default")


def prose(markdown: str) -> Markup:
    tokens, seen = _MARKDOWN.parse(markdown), Counter[str]()
    for at, token in enumerate(tokens):
        if token.tag == "h1":
            token.tag = "h2"  # The page's title is its one h1.
        if token.type == "heading_open":
            words = "".join(child.content for child in tokens[at + 1].children or [])
            name = "-".join(re.findall(r"\w+", words.lower())) or "section"
            seen[name] += 1
            token.attrSet("id", name if seen[name] == 1 else f"{name}-{seen[name]}")
        elif token.type in ("th_open", "td_open") and (style := token.attrs.pop("style", None)):
            # The content security policy refuses inline styles.
            token.attrSet("class", str(style).removeprefix("text-align:"))
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # A wide table scrolls, so the keyboard must reach it.
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def phrase(markdown: str) -> Markup:
    """One line, with no paragraph around it."""
    return Markup(_MARKDOWN.renderInline(markdown))
