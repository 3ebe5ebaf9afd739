"""Puts a drawing above each `mermaid` fence, and folds the fence away beneath it."""

from dataclasses import dataclass
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_site.drawings.mermaid import Drawing

# The room for a drawing, in the column of text and on a phone.
_COLUMN, _PHONE = 792, 328
# Any smaller and a label could not be read, so a wider drawing scrolls.
_SMALLEST = 0.65


@dataclass(frozen=True)
class Diagram:
    drawing: Drawing
    alt: str
    source_label: str


def fences(tree: LexborHTMLParser) -> list[LexborNode]:
    return tree.css('pre > code[class="language-mermaid" i]:only-child')


def show(fence: LexborNode, diagram: Diagram) -> None:
    """`src` is the one in black on white, which print takes, as does a feed reader that cleans."""
    drawing = diagram.drawing

    def size(room: int) -> str:
        scale = max(_SMALLEST, min(1, room / drawing.width))
        return f'width="{round(drawing.width * scale)}" height="{round(drawing.height * scale)}"'

    alt, themed = escape(diagram.alt), drawing.on_screen
    figure = LexborHTMLParser(
        '<figure class="diagram"><div tabindex="0"><picture>'
        f'<source media="screen and (max-width: 40rem)" srcset="{themed}" {size(_PHONE)}>'
        f'<source media="screen" srcset="{themed}">'
        f'<img src="{drawing.on_paper}" alt="{alt}" {size(_COLUMN)}></picture></div>'
        f'<details class="source"><summary>{escape(diagram.source_label)}</summary>'
        f"{fence.parent.html if fence.parent else ''}</details></figure>"
    ).css("figure")[0]
    (fence.parent or fence).replace_with(figure)
