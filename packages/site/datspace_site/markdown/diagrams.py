"""Puts a drawing above each `mermaid` fence, and folds the fence away beneath it."""

import re
from dataclasses import dataclass
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_site.drawings.mermaid import Drawing
from datspace_site.markdown.dialects import Dialect
from datspace_site.markdown.source import Span, in_fences

# The room for a drawing, in the column of text and on a phone.
_COLUMN, _PHONE = 792, 328
# Any smaller and a label could not be read, so a wider drawing scrolls.
_SMALLEST, _SCROLLED = 0.55, 0.75
# Not in a quoted label, and not a directive.
_COMMENT = re.compile(r'"[^"\n]*+"|(?<![^\s>;])(%%(?!\{).*)')
_FRONT_MATTER = re.compile(r"(?i)mermaid.*\n[\s>]*+---[ \t]*\n(?:[^`~\n]*\n)*?[ \t>]*---")
_YAML_COMMENT = re.compile(r"""\"[^"\n]*+"|'[^'\n]*+'|(?<=\s)(#.*)""")


@dataclass(frozen=True)
class Diagram:
    drawing: Drawing
    alt: str
    source_label: str


def fences(tree: LexborHTMLParser) -> list[LexborNode]:
    return tree.css('pre > code[class="language-mermaid" i]:only-child')


def comments_in(markdown: str, dialect: Dialect) -> list[Span]:
    """Each leaves its line, so that the line which an error names is the owner's."""
    if "mermaid" not in markdown.lower():
        return []
    found = list(_COMMENT.finditer(markdown))
    for front in _FRONT_MATTER.finditer(markdown):
        found += _YAML_COMMENT.finditer(markdown, *front.span())
    return in_fences(markdown, dialect, "mermaid", sorted(m.span(1) for m in found if m[1]))


def show(fence: LexborNode, diagram: Diagram) -> None:
    """The drawing for print is a picture of its own, as Chromium prints the screen's <source>."""
    drawing = diagram.drawing

    def size(room: int) -> str:
        scale = min(1, room / drawing.width) if drawing.width * _SMALLEST <= room else _SCROLLED
        return f'width="{round(drawing.width * scale)}" height="{round(drawing.height * scale)}"'

    alt, themed = escape(diagram.alt), drawing.on_screen
    figure = LexborHTMLParser(
        '<figure class="diagram"><div tabindex="0"><picture>'
        f'<source media="(max-width: 40rem)" srcset="{themed}" {size(_PHONE)}>'
        f'<img src="{themed}" alt="{alt}" {size(_COLUMN)}></picture>'
        f'<img src="{drawing.on_paper}" alt="{alt}" {size(_COLUMN)} hidden></div>'
        f'<details class="source"><summary>{escape(diagram.source_label)}</summary>'
        f"{fence.parent.html if fence.parent else ''}</details></figure>"
    ).css("figure")[0]
    (fence.parent or fence).replace_with(figure)
