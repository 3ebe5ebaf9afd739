"""Rewrites Markdown so that some of its links are only their words."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from datspace_site.drafts import diagrams
from datspace_site.markdown.diagrams import comments_in
from datspace_site.markdown.dialects import Dialect, TooMuch
from datspace_site.markdown.maths.formulas import hide
from datspace_site.markdown.notes import Notes
from datspace_site.markdown.source import (
    Edit,
    addresses_in,
    find_comments,
    in_fences,
    marked,
    marks_in_code,
    replaced,
)

MAX_LINKS = 1_000
# So far back a link's words, or its tag, may start.
_REACH = 2_000
_TITLE = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\([^()]*+\))"""
_END_OF_INLINE = re.compile(rf">?\s*+(?:{_TITLE}\s*+)?\)(?:\{{[:.#][^{{}}\n]*\}})?")
_END_OF_DEFINITION = re.compile(rf">?(?:\s*+{_TITLE})?(?=[ \t\r]*(?:\n|\Z))")
_BRACKET = re.compile(r"\\.|`[^`\n]*`|[\[\]]")
_REFERENCE = re.compile(r"(?<!\\)!?\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\](?:\[([^\[\]]*+)\])?(?![(:])")
_BARE = re.compile(r"<(https?://[^\s<>]++)>|(https?://[^\s<>\[\]()\"'`]*[\w/])")

# Where the link is, its address, and what takes it out.
_Link = tuple[int, str, list[Edit]]


def unlink(
    markdown: str, dialect: Dialect, is_gone: Callable[[str], bool]
) -> tuple[str, list[tuple[int, str]]]:
    """The new Markdown, and the line (from 0) and address of each link that went. Raises TooMuch.

    A link's title and its label go with it, as they may name what it led to.
    """
    found = chain(_links(markdown, is_gone), _diagrams_links(markdown, dialect, is_gone))
    links = list(islice(found, MAX_LINKS + 1))
    if not links:
        return markdown, []
    if len(links) > MAX_LINKS:
        raise TooMuch(f"there are more than {MAX_LINKS:,} links to drafts")
    links.sort()
    with_marks = marked(markdown, [offset for offset, _, _ in links])
    in_code = marks_in_code(dialect(hide(with_marks, dialect)[0]))
    # A diagram is no sample of code: a link in its label is meant as one.
    in_diagrams = in_fences(markdown, dialect, "mermaid", [(at, at) for at, _, _ in links])
    in_code -= {number for number, (at, _, _) in enumerate(links) if (at, at) in in_diagrams}
    comments = find_comments(markdown, dialect, Notes(markdown)) + comments_in(markdown, dialect)
    real = [
        link
        for number, link in enumerate(links)
        if number not in in_code and not any(start <= link[0] < end for start, end in comments)
    ]
    edits = [edit for _, _, own in real for edit in own]
    new = replaced(markdown, sorted(edits, key=lambda edit: (edit[0], -edit[1])))
    # A reference has its address elsewhere, and a whole address is also found as a bare one.
    gone = {(markdown.count("\n", 0, at), to): None for at, to, own in real if to and own}
    return new, list(gone)


def _links(markdown: str, is_gone: Callable[[str], bool]) -> Iterator[_Link]:
    labels = set()
    for (start, end), address in addresses_in(markdown):
        if not is_gone(address):
            continue
        reach = max(0, start - _REACH)
        before = markdown[reach:start].rstrip(" \t\r\n<>")
        close = reach + len(before) - 2
        if not before.endswith(("](", "]:")):
            yield start, address, _tag(markdown, markdown.rfind("<", reach, start), end)
            continue
        opening = _opening(markdown, reach, close)
        is_inline = before.endswith("(")
        tail = (_END_OF_INLINE if is_inline else _END_OF_DEFINITION).match(markdown, end)
        if opening is None or tail is None:
            continue
        if is_inline:
            first = opening - markdown.endswith("!", 0, opening)
            yield start, address, [(first, opening + 1, ""), (close, tail.end(), "")]
        elif markdown[opening + 1] != "^":  # That is a footnote.
            labels.add(_label(markdown[opening + 1 : close]))
            lines = "\n" * markdown.count("\n", opening, tail.end())
            yield start, address, [(opening, tail.end(), lines)]
    for use in _REFERENCE.finditer(markdown) if labels else ():
        if _label(use[2] or use[1]) in labels:
            yield use.start(), "", [(use.start(), use.start(1), ""), (use.end(1), use.end(), "")]
    for bare in _BARE.finditer(markdown) if "://" in markdown else ():
        if is_gone(address := bare[1] or bare[2]):  # Its words are the address.
            yield bare.end(), address, [(*bare.span(), "…")]


def _diagrams_links(
    markdown: str, dialect: Dialect, is_gone: Callable[[str], bool]
) -> Iterator[_Link]:
    if "mermaid" in markdown.lower():
        found = diagrams.links_in(markdown)
        gone = {edit[:2]: (edit[0], to, [edit]) for edit, to in found if is_gone(to)}
        for span in in_fences(markdown, dialect, "mermaid", sorted(gone)):
            yield gone[span]


def _opening(markdown: str, reach: int, close: int) -> int | None:
    """Where the bracket is that the one at `close` closes."""
    opened = []
    for mark in _BRACKET.finditer(markdown, reach, close):
        if mark[0] == "[":
            opened.append(mark.start())
        elif mark[0] == "]" and opened:
            opened.pop()
    return opened[-1] if opened else None


def _tag(markdown: str, start: int, inside: int) -> list[Edit]:
    end = markdown.find(">", inside) + 1
    if start < 0 or not end or ">" in re.sub(r"\"[^\"]*\"|'[^']*'", "", markdown[start:inside]):
        return []
    edits = [(start, end, "")]
    name = re.findall(r"\w*", markdown[start + 1 : end])[0]
    if closing := re.compile(rf"</{name}\s*>", re.IGNORECASE).search(markdown, end):
        edits.append((*closing.span(), ""))
    return edits


def _label(text: str) -> str:
    return " ".join(text.split()).casefold()
