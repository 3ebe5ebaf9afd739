"""Markdown to a safe tree, and the tree to HTML: the steps that need no other file."""

import re

from selectolax.lexbor import LexborHTMLParser

from datspace_site.markdown import blocks, code, diagrams, raw_html, references
from datspace_site.markdown.dialects import MAX_DEPTH, Dialect, TooMuch, commonmark, has_html
from datspace_site.markdown.maths import formulas
from datspace_site.markdown.notes import Notes
from datspace_site.markdown.source import Span, replaced

MAX_HTML_CHARACTERS = 4_000_000

_NESTABLE = ("<blockquote", "<ul", "<ol", "<em", "<strong", "<del")
_H1 = re.compile(r"<(/?)h1\b", re.IGNORECASE)


def parse(markdown: str, dialect: Dialect, notes: Notes) -> LexborHTMLParser:
    """Raises TooMuch."""
    markdown, hidden = formulas.hide(markdown, dialect)
    html = dialect(markdown)
    if len(html) > MAX_HTML_CHARACTERS:
        raise TooMuch(f"its page would have more than {MAX_HTML_CHARACTERS:,} characters; split it")
    # Python-Markdown takes attributes in braces too.
    if dialect is not commonmark or has_html(markdown):
        html = raw_html.clean(html, notes)
    elif sum(map(html.count, _NESTABLE)) > MAX_DEPTH:
        raw_html.check_depth(html)
    html = _H1.sub(r"<\1h2", html)  # The page's title is its one h1.
    tree = LexborHTMLParser(f"<!doctype html><body>{html}")
    formulas.restore(tree, hidden)
    references.drop_unsafe(tree, notes)
    blocks.dress(tree, notes)
    return tree


def inner_comments(markdown: str, dialect: Dialect) -> list[Span]:
    """Those in its formulas and diagrams. Raises TooMuch."""
    spans = formulas.comments_in(markdown, dialect) + diagrams.comments_in(markdown, dialect)
    return sorted(spans)


def without_inner_comments(markdown: str, dialect: Dialect) -> str:
    return replaced(markdown, [(*span, "") for span in inner_comments(markdown, dialect)])


def html_of(tree: LexborHTMLParser) -> str:
    html = tree.body.inner_html if tree.body else None
    return code.highlight(html or "")
