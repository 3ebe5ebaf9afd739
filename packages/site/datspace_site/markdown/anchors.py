"""Gives each heading every name that a link may know it by, and keeps ids unique on the page."""

import re
import unicodedata
from collections import Counter
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_site.markdown.blocks import element

# The ids of the templates that a body is shown in.
PAGE_IDS = {"main-content", "page-data"}
PREFIX = "user-content-"

_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_PUNCTUATION = re.compile(r"[^\w\- ]")


def name_places(tree: LexborHTMLParser, title: str | None = None) -> None:
    """The owner's own ids come first, then GitHub's names for headings, then datspace's.

    `title` is a heading that GitHub shows above these, and counts.
    """
    owners: dict[str, LexborNode] = {}
    for node in tree.css("[id], a[name]"):
        # cmark-gfm percent-encodes the id of a footnote such as [^é].
        name = unquote(node.attrs.get("id") or node.attrs.get("name") or "")
        for attribute in ("id", "name"):
            if attribute in node.attrs:
                del node.attrs[attribute]
        _claim(owners, name, node)
    headings = tree.css(", ".join(_HEADINGS))
    above = [title] if title else []
    names = _github_names([*above, *(heading.text() for heading in headings)])
    on_github = dict(zip(names[len(above) :], headings, strict=True))
    # Ours is claimed first, to be the heading's id, unless GitHub gives it to another heading.
    for name, heading in zip(_our_names(headings), headings, strict=True):
        if on_github.get(name, heading).mem_id == heading.mem_id:
            _claim(owners, name, heading)
    for name, heading in on_github.items():
        _claim(owners, name, heading)
    for link in tree.css('a[href^="#"]'):
        written = link.attrs.get("href") or ""
        name = unquote(written[1:])
        if name not in owners:
            # GitHub finds a heading whatever the case, and under its own prefix.
            name = name.removeprefix(PREFIX).lower()
        if name in owners and _id(name) != unquote(written[1:]):
            link.attrs["href"] = f"#{_id(name)}"


def _id(name: str) -> str:
    return PREFIX + name if name in PAGE_IDS else name


def _claim(owners: dict[str, LexborNode], name: str, node: LexborNode) -> None:
    if not name or name in owners:
        return
    owners[name] = node
    if "id" not in node.attrs:
        node.attrs["id"] = _id(name)
    elif node.first_child:
        node.first_child.insert_before(element("span", id=_id(name)))


def _our_names(headings: list[LexborNode]) -> list[str]:
    """Words joined by hyphens, so What's next? is what-s-next. A repeat ends in -2."""
    names, seen = [], Counter[str]()
    for heading in headings:
        words = "".join(
            (node.attrs.get("alt") if node.tag == "img" else node.text_content) or ""
            for node in heading.traverse(include_text=True)
        )
        name = "-".join(re.findall(r"\w+", words.replace("\n", "").lower())) or "section"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return names


def _github_names(headings: list[str]) -> list[str]:
    """Punctuation goes and each space is a hyphen, so whats-next. A repeat ends in -1."""
    names: dict[str, None] = {}
    repeats = Counter[str]()
    for heading in headings:
        name = stem = _PUNCTUATION.sub(_if_mark, heading.lower()).replace(" ", "-")
        while name in names:
            repeats[stem] += 1
            name = f"{stem}-{repeats[stem]}"
        names[name] = None
    return list(names)


def _if_mark(found: re.Match[str]) -> str:
    """The vowel signs of Hindi or Thai are parts of words, though not to `\\w`."""
    return found[0] if unicodedata.category(found[0]).startswith("M") else ""
