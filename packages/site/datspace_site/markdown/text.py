"""The words of a document, for search and for summaries."""

from collections.abc import Iterable, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

_BLOCKS = "p, li, h1, h2, h3, h4, h5, h6, pre, th, td, dt, dd, div, summary, caption, figcaption"
_NOT_READ = ".footnote-ref, .footnote-backref, [hidden], .diagram summary, .diagram picture"
_BREAK = "\x01"


def take_words(tree: LexborHTMLParser, plain: Mapping[str, str] | None = None) -> tuple[str, str]:
    """All the text and the first paragraph's, each on one line. This spoils the tree.

    The paragraph is for people, and has the `plain` spelling of a formula where there is one.
    """
    for node in reversed(tree.css(_NOT_READ)):
        node.decompose()
    for line_break in tree.tags("br"):
        line_break.replace_with(" ")
    paragraphs = (_for_people(node, plain or {}) for node in tree.css("body > p"))
    lead = next(filter(None, paragraphs), "")
    for picture in tree.tags("img"):
        picture.replace_with(picture.attrs.get("alt") or "")
    for block in tree.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    # A heading or a list item ends like a sentence, so that a quotation can run across it.
    return as_sentences(tree.body.text().split(_BREAK) if tree.body else ()), lead


def _for_people(paragraph: LexborNode, plain: Mapping[str, str]) -> str:
    words = " ".join(paragraph.text().split())
    typed = [" ".join(node.text().split()) for node in paragraph.css(".tex")]
    if words == " ".join(typed):
        return ""  # Formulas alone sum nothing up.
    for formula in sorted(plain.keys() & typed, key=len, reverse=True):
        words = words.replace(formula, plain[formula])
    return words


def as_sentences(parts: Iterable[str]) -> str:
    """One line of text, in which each part ends like a sentence."""
    lines = filter(None, (" ".join(part.split()) for part in parts))
    return " ".join(f"{line}." if line[-1].isalnum() else line for line in lines)
