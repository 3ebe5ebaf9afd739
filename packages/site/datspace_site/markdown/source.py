"""Edits Markdown where it has a comment or an address, and leaves every other byte.

A pattern finds what looks like one, but only the parser knows whether that is in code. So each
place is marked with a number, the marked copy is rendered, and the HTML shows where each went.
"""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from datspace_site.markdown.dialects import Dialect
from datspace_site.markdown.notes import Notes

Span = tuple[int, int]
Edit = tuple[int, int, str]  # A span, and what takes its place.

_MARK = "zq{}qz"
_MARKS = re.compile(r"zq(\d+)qz")
_OPENING = re.compile(r"<!--(?<!\\<!--)")  # With the look-behind first, it is far slower.
# A diagram's arrow ends no comment that holds all of the diagram.
_END_OR_DIAGRAM = re.compile(r"-->|\n[ \t]*(```|~~~)[ {.]*(?i:mermaid).*?\1", re.DOTALL)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_CODE = re.compile(r"<code\b[^<>]*>([^<]*)</code>")
_ADDRESS = re.compile(
    r"""
      \][(:] \s*+ (?:>\s++)* (?: <([^<>\n]+)> | ((?:[^\s()\\]|\\.|\([^\s()]*+\))++) )
    | \b(?:href|src|poster) \s*=\s* (?: "([^"\n]+)" | '([^'\n]+)' | ([^\s"'<>]+) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A footnote, or a comment that is written as a link's definition: [//]: # (Like this).
_DEFINITION = re.compile(
    r"""^ {0,3}\[(?:\^[^\[\]\s]++\]:|[^\[\]\n]++\]:[ \t]*(?:#|<>)\s++(["'(]))""", re.MULTILINE
)
_NEW_BLOCK = r" {0,3}(?:\[\^|[>`~]{3}|[><]|(?:#+|[*+-]|\d+[.)]) |---)"
# By the mark that opens a comment. A footnote has none.
_REST_OF = {
    None: rf".*(?:\n(?![ \t\r]*(?:\n|\Z)|{_NEW_BLOCK}).*|\n\s*\n(?: {{4}}|\t).*)*",
    "(": r"(?ms).*?(?:\)[ \t\r]*$|\Z)",
    '"': r'(?ms).*?(?:"[ \t\r]*$|\Z)',
    "'": r"(?ms).*?(?:'[ \t\r]*$|\Z)",
}
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def find_comments(markdown: str, dialect: Dialect, notes: Notes) -> list[Span]:
    """A comment runs to its `-->`, even over a blank line, where CommonMark would show it."""
    openings = [match.end() for match in _OPENING.finditer(markdown)]
    if not openings:
        return []
    rendered = dialect(marked(markdown, openings))
    in_code = marks_in_code(rendered)
    last_end = markdown.rfind("-->")
    spans = [(0, 0)]
    for number, opening in enumerate(openings):
        start = opening - len("<!--")
        if number in in_code or start < spans[-1][1]:
            continue
        if last_end >= opening - 2:  # <!--> is a whole comment.
            ends = (m.end() for m in _END_OR_DIAGRAM.finditer(markdown, opening - 2) if not m[1])
            end = next(ends, last_end + len("-->"))
            spans.append((start, end))
            # The <!-- may be meant as words, and the --> as an arrow far below.
            if not _starts_line(markdown, start) and _BLANK_LINE.search(markdown, start, end):
                notes.at(start, "this comment runs past its paragraph; put <!-- on a new line")
        elif _starts_line(markdown, start):
            notes.at(start, "this comment has no -->, so all that follows it is left out")
            spans.append((start, len(markdown)))
    return spans[1:]


def cut(markdown: str, comments: Iterable[Span], *, keep_breaks: bool = False) -> str:
    """`keep_breaks` leaves an empty comment for one that is a block, which may part two lists."""
    parts, done = [], 0
    for start, end in comments:
        parts.append(markdown[done:start])
        done = end
        if _starts_line(markdown, start):
            while markdown.startswith((" ", "\t"), done):
                done += 1
            if keep_breaks and markdown.startswith(("\n", "\r"), done):
                parts.append("<!-- -->")
    return "".join([*parts, markdown[done:]])


def without_unseen(markdown: str, dialect: Dialect) -> str:
    """Less the footnotes that nothing refers to, and the comments that look like definitions."""
    found = list(_DEFINITION.finditer(markdown))
    if not found:
        return markdown
    shown = set(_MARKS.findall(dialect(marked(markdown, [each.end() for each in found]))))
    spans = [(0, 0)]
    for number, each in enumerate(found):
        is_unseen = str(number) not in shown and each.start() >= spans[-1][1]
        if is_unseen and (rest := re.compile(_REST_OF[each[1]]).match(markdown, each.end())):
            spans.append((each.start(), rest.end()))
    return cut(markdown, spans[1:])


def readdress(markdown: str, dialect: Dialect, moved: Mapping[str, str]) -> str:
    """`moved` gives the new address for each old one, which is percent-decoded."""
    found = [(*span, moved[old]) for span, old in addresses_in(markdown) if old in moved]
    rendered = dialect(marked(markdown, [start for start, _, _ in found]))
    real = marks_in(re.findall(r"<\w[^<>]*>", rendered))
    return replaced(markdown, [edit for number, edit in enumerate(found) if number in real])


def addresses_in(markdown: str) -> Iterator[tuple[Span, str]]:
    """All that looks like the address of a link or a picture, percent-decoded."""
    for match in _ADDRESS.finditer(markdown):
        group = match.lastindex or 0
        yield match.span(group), unquote(html.unescape(_ESCAPE.sub(r"\1", match[group])))


def replaced(markdown: str, edits: Iterable[Edit]) -> str:
    """An edit that starts inside the one before it is passed over."""
    parts, done = [], 0
    for start, end, new in edits:
        if start >= done:
            parts += [markdown[done:start], new]
            done = end
    return "".join([*parts, markdown[done:]])


def marks_in(pieces: Iterable[str]) -> set[int]:
    return {int(number) for number in _MARKS.findall(" ".join(pieces))}


def marks_in_code(rendered: str) -> set[int]:
    return marks_in(_CODE.findall(rendered))


def in_fences(markdown: str, dialect: Dialect, language: str, spans: list[Span]) -> list[Span]:
    """Those that start in a block of code in that language."""
    if not spans or language not in markdown.lower():
        return []
    rendered = dialect(marked(markdown, [start for start, _ in spans]))
    inside = marks_in(re.findall(rf'(?i)<code class="language-{language}">([^<]*)', rendered))
    return [span for number, span in enumerate(spans) if number in inside]


def marked(markdown: str, offsets: list[int]) -> str:
    parts, done = [], 0
    for number, offset in enumerate(offsets):
        # In <!--> and <!---> the opening's dashes also close it, and the mark would part them.
        closes = markdown.startswith((">", "->"), offset)
        parts += [markdown[done:offset], _MARK.format(number), "--" if closes else ""]
        done = offset
    return "".join([*parts, markdown[done:]])


def _starts_line(markdown: str, offset: int) -> bool:
    while offset and markdown[offset - 1] in " \t":
        offset -= 1
    return offset == 0 or markdown[offset - 1] == "\n"
