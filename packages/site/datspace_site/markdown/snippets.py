"""CommonMark that is not a file's body: a summary, a beat, a line of the CV."""

import re

from markupsafe import Markup, escape

from datspace_site.markdown import anchors, document, source, text
from datspace_site.markdown.dialects import TooMuch, commonmark
from datspace_site.markdown.notes import Notes

# A private-use character, which keeps what follows it from being a tag or starting a block.
_UNSEEN = "\ue000"
_MID_LINE = f"{_UNSEEN} "
_TAG_START = re.compile(r"(?<!\]\()<(?=[A-Za-z/])(?![\w.+-]+[:@][^\s<>]*>)")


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


def plain(markdown: str) -> str:
    """The words on one line, in which a heading or a list item ends like a sentence."""
    markdown = without_comments(markdown)
    try:
        return text.take_words(document.parse(markdown, commonmark, Notes(markdown)))[0]
    except TooMuch:
        return " ".join(markdown.split())
