"""What a reader gets from a built page: its passages and pictures, without the theme's parts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Chinese and Japanese have no spaces, so each sign counts as a word.
_SIGNS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_SIGNS}]|[^\W_{_SIGNS}]+")
_NEVER_READ = (
    "script, style, template, noscript, svg, button, form, select, iframe, rp, [hidden], .sr-only,"
    " video, audio, .katex-html, semantics > :not(annotation),"
    # The numbers beside lines of code.
    " .lnt, .ln, .lineno, .linenos, .gutter, .gl, pre [style*=user-select]"
)
_AROUND = "nav, footer, aside, [role=navigation], [role=banner], [role=contentinfo]"
_THEME_NAME = re.compile(
    r"(?<![a-z])(nav(bar|igation)?|menu|sidebar|footer|masthead|breadcrumbs?|toc|tableofcontents"
    r"|pagination|pager|paginator|share|sharing|social|related|comments?|meta(data)?|byline|tags"
    r"|(post|article|entry|header)[-_]+(info|date)|read(ing)?[-_]?(time|more))(?![a-z])"
)
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins"),
    *("kbd", "mark", "q", "s", "samp", "small", "span", "strong", "time", "tt", "u", "var", "wbr"),
    *("-text", "sup", "sub", "img", "math", "semantics", "annotation"),
}
_APART = {"sup", "sub", "math", "time"}
_DATE_PART = re.compile(
    r"\d+(st|nd|rd|th)?|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\b"
)


def words_in(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def is_date(text: str) -> bool:
    return not _WORD.search(_DATE_PART.sub("", text.lower()))


class _Piece(NamedTuple):
    """A run of text, or a picture."""

    passage: int
    text: str
    picture: str
    # Where the link that it is in leads.
    link: str
    # The same wherever a template prints it, whatever the date. Empty in code.
    shape: str


@dataclass
class Page:
    pieces: list[_Piece] = field(default_factory=list)
    # Every address that it names, the theme's too.
    addresses: list[str] = field(default_factory=list)
    # Whether it only sends the reader on.
    is_alias: bool = False

    @property
    def pictures(self) -> list[str]:
        return list(dict.fromkeys(piece.picture for piece in self.pieces if piece.picture))

    @property
    def links(self) -> set[str]:
        return {piece.link for piece in self.pieces if piece.link}

    def passages(self) -> Iterator[tuple[str, set[str]]]:
        """The text of each block, with the link that each of its words is in, or ""."""
        for _, group in groupby(self.pieces, lambda piece: piece.passage):
            pieces = list(group)
            if text := " ".join("".join(piece.text for piece in pieces).split()):
                yield text, {piece.link for piece in pieces if _WORD.search(piece.text)}


def read_page(html: bytes, *, whole: bool = False) -> Page:
    """`whole` keeps what looks like navigation."""
    tree = LexborHTMLParser(html, encoding=True)
    named = (node.attrs.get("href") or node.attrs.get("src") for node in tree.css("[href], [src]"))
    page = Page(addresses=[address for address in named if address])
    refresh = tree.css_first("meta[http-equiv=refresh i][content*=url i]")
    page.is_alias = refresh is not None
    if tree.body is None or page.is_alias:
        return page
    skipped = {node.mem_id for node in tree.css(_NEVER_READ)}
    root = tree.css_first("main, [role=main]") or tree.body
    if not whole:
        skipped |= _theme_parts(root)
    page.pieces = list(_pieces(root, skipped))
    return page


def _theme_parts(root: LexborNode) -> set[int]:
    named = (
        node
        for node in root.css(":is([class], [id]):not(pre *, code *, h1, h2, h3, h4, h5, h6)")
        if _THEME_NAME.search(f"{node.attrs.get('class')} {node.id}".lower())
    )
    # A name such as `has-sidebar` is also given to what holds the content.
    half = len(root.text(strip=True)) / 2
    return {
        node.mem_id
        for node in (*root.css(_AROUND), *named)
        if node.tag == "nav"
        or not (len(node.text(strip=True)) > half and node.css_first("article, h1, p"))
    }


def _pieces(root: LexborNode, skipped: set[int]) -> Iterator[_Piece]:
    passage = 0
    # With no recursion, as a page may nest deeply. None ends a block.
    stack: list[tuple[LexborNode, str, bool] | None] = [(root, "", False)]
    while stack:
        if (top := stack.pop()) is None:
            passage += 1
            continue
        node, link, is_code = top
        if node.mem_id in skipped:
            continue
        if node.is_text_node:
            text, parent = node.text_content or "", node.parent
            shape = " ".join(words_in(_DATE_PART.sub("0", text.lower())))
            place = f"{parent.tag}.{parent.attrs.get('class')}" if parent else ""
            yield _Piece(passage, text, "", link, f"{place} {shape}" * bool(shape and not is_code))
        elif node.tag == "img":
            source = node.attrs.get("data-src") or node.attrs.get("src") or ""
            yield _Piece(passage, " ", source, link, f"img {source}")
        elif node.is_element_node:
            if node.tag in _APART:
                yield _Piece(passage, " ", "", link, "")
            if node.tag not in _INLINE:
                passage += 1
                stack.append(None)
            link = (node.tag == "a" and node.attrs.get("href")) or link
            is_code = is_code or node.tag in ("pre", "code")
            children = list(node.iter(include_text=True))
            stack += ((child, link, is_code) for child in reversed(children))


def drop_repeated(*groups: Sequence[Page]) -> None:
    """Takes out what a template printed, which is what a third of a group's pages have alike."""
    printed = set()
    for pages in groups:
        uses = Counter(shape for page in pages for shape in {piece.shape for piece in page.pieces})
        printed |= {shape for shape, n in uses.items() if shape and n >= max(2, len(pages) / 3)}
    for page in chain(*groups):
        kept: list[_Piece] = []
        for _, group in groupby(page.pieces, lambda piece: piece.passage):
            pieces = list(group)
            # A word between two links may be common by chance, but a whole block is not.
            shapes = {p.shape for p in pieces if _WORD.search(p.text) and not p.link}
            is_printed = bool(shapes) and shapes <= printed
            kept += (p for p in pieces if not (p.shape in printed if p.picture else is_printed))
        page.pieces = kept
