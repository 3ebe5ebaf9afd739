"""CommonMark that is not a file's body: a summary, a beat, a line of the CV."""

import re

from markupsafe import Markup, escape
from selectolax.lexbor import LexborHTMLParser

from datspace_site.markdown import anchors, document, source, text
from datspace_site.markdown.dialects import TooMuch, commonmark
from datspace_site.markdown.notes import Notes

# A private-use character, which keeps what follows it from being a tag or starting a block.
_UNSEEN = "\ue000"
_MID_LINE = f"{_UNSEEN} "
_TAG_START = re.compile(r"(?<!\]\()<(?=[A-Za-z/])(?![\w.+-]+[:@][^\s<>]*>)")
_INLINE_MARKUP = re.compile(
    r"\]\(|`[^`]+`|<https?://|(?<![\w*])(\*{1,3}|~~|_)[^\s*_][^*_~]*(?<!\s)\1(?![\w*])"
)


def without_comments(markdown: str) -> str:
    comments = source.find_comments(markdown, commonmark, Notes(markdown))
    return source.without_unseen(source.cut(markdown, comments), commonmark)


def prose(markdown: str) -> Markup:
    """Blocks, with addresses as they are written. Text that is past a limit stays text."""
    notes = Notes(markdown)
    try:
        tree = document.parse(without_comments(markdown), commonmark, notes)
    except TooMuch:
        return escape(without_comments(markdown))
    anchors.name_places(tree)
    return Markup(document.html_of(tree))


def phrase(markdown: str) -> Markup:
    """One line, with no paragraph around it. HTML in it stays text."""
    lines = _TAG_START.sub(f"<{_UNSEEN}", without_comments(markdown)).strip().split("\n")
    html = str(prose("\n".join(_MID_LINE + line.lstrip() for line in lines)))
    html = html.strip().removeprefix("<p>").removesuffix("</p>")
    return Markup(html.replace(_MID_LINE, "").replace(_UNSEEN, ""))


def summary_of(typed: str) -> tuple[str, Markup]:
    """A summary's words, for lists and tags, and its HTML, for its own page.

    One with no link, code or emphasis stays as typed, so that `2*3*4` and `__init__.py` do. Only
    links to the web are kept, as nothing resolves or checks the others.
    """
    if not _INLINE_MARKUP.search(typed):
        return typed, escape(typed)
    tree = LexborHTMLParser(f"<body>{phrase(typed)}")
    for picture in tree.tags("img"):
        picture.replace_with(picture.attrs.get("alt") or "")
    for link in tree.css("a:not([href^='https://']):not([href^='http://'])"):
        link.unwrap(delete_empty=True)
    assert tree.body, "the parser makes one"
    return " ".join(tree.body.text().split()), Markup(tree.body.inner_html)


def plain(markdown: str) -> str:
    """The words on one line, in which a heading or a list item ends like a sentence."""
    markdown = without_comments(markdown)
    try:
        return text.take_words(document.parse(markdown, commonmark, Notes(markdown)))[0]
    except TooMuch:
        return " ".join(markdown.split())
