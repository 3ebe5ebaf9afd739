"""Draws a Mermaid diagram as two SVG files: in the site's colours, and in black on white."""

import json
import math
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from datspace_site import cache
from datspace_site.drawings import native

MAX_CHARACTERS = 20_000
MAX_SIDE = 10_000

_MARGIN = 8
_BLACK, _WHITE = "#000000", "#ffffff"
# For slices and branches: greys while they can be told apart, and then hues.
_SERIES = """#ffffff #d4d4d4 #a8a8a8 #808080 #a9c9f5 #f5c98f #a8dba8 #f2b0b0 #cdb8ee #9fdcdc #e6e08a
#e3b0d3""".split()  # noqa: SIM905
_PAPER = """background primaryColor secondaryColor tertiaryColor mainBkg clusterBkg actorBkg
edgeLabelBackground labelBackgroundColor labelBoxBkgColor noteBkgColor sequenceNumberColor
taskBkgColor altSectionBkgColor rowOdd rowEven relationLabelBackground"""
_INK = """textColor primaryTextColor secondaryTextColor tertiaryTextColor lineColor titleColor
primaryBorderColor secondaryBorderColor tertiaryBorderColor nodeBorder clusterBorder actorBorder
noteBorderColor noteTextColor activationBorderColor taskBorderColor activeTaskBorderColor
doneTaskBorderColor critBorderColor taskTextColor taskTextDarkColor taskTextOutsideColor
pieSectionTextColor scaleLabelColor"""
_SETTINGS = {
    "theme": "base",
    "look": "classic",
    "themeVariables": {
        **dict.fromkeys(_PAPER.split(), _WHITE),
        **dict.fromkeys(_INK.split(), _BLACK),
        **dict.fromkeys(["doneTaskBkgColor", "activationBkgColor", "gridColor"], _SERIES[1]),
        **dict.fromkeys(["sectionBkgColor", "sectionBkgColor2"], _SERIES[1]),
        **{f"pie{n}": colour for n, colour in enumerate(_SERIES, 1)},
        **{f"cScale{n}": _SERIES[1 + n % 2] for n in range(12)},
        **{f"git{n}": colour for n, colour in enumerate(_SERIES[2:10])},
        **{f"gitBranchLabel{n}": _BLACK for n in range(8)},
        "xyChart": {"plotColorPalette": ",".join([_SERIES[2], _BLACK, *_SERIES[4:]])},
        "activeTaskBkgColor": _SERIES[2],
        "critBkgColor": _SERIES[7],
        "pieOpacity": "1",
        "fontSize": "16px",
        "useGradient": False,
    },
    "htmlLabels": False,  # The library misplaces one that is a link.
    "flowchart": {"minNodeWidth": 0, "wrappingWidth": 160},
    "state": {"minNodeWidth": 0},
    "sequence": {"mirrorActors": False},
    "gantt": {"useWidth": 760, "fontSize": 14, "sectionFontSize": 14, "barHeight": 24},
}
# A built page does not know on what day it is read, so a Gantt chart has no line for today.
_CSS = """
.today { display: none }
.legend rect { stroke: #000 !important }
.edgeLabel rect { opacity: 1 !important; fill: #fff !important }
.tick line { stroke: #aaa !important }
.tick text { font-size: 12px }
"""


@dataclass(frozen=True)
class Drawing:
    on_screen: str  # An address, as is the next.
    on_paper: str
    width: int
    height: int
    description: str  # From accTitle and accDescr.
    files: dict[str, Path]


def draw(root: Path, source: str, ink: bytes, paper: bytes) -> Drawing:
    """Raises ValueError with the cause."""
    if len(source) > MAX_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CHARACTERS:,} characters")
    folder = cache.folder(root, "diagrams")
    key = cache.key_of(folder, source, ink, paper)
    drawing: Drawing | None = cache.recall(folder / key, key)
    if not drawing or not all(file.exists() for file in drawing.files.values()):
        drawing = _draw(folder, source, ink, paper)
        cache.store(folder / key, key, drawing)
    return drawing


def _draw(folder: Path, source: str, ink: bytes, paper: bytes) -> Drawing:
    from datspace_site.drawings.plain_svg import in_colours, plain

    # Last, so that they win over the diagram's own, and an error's line is the owner's.
    given = f"{source}\n%%{{init: {json.dumps(_SETTINGS)}}}%%\n"
    try:
        svg = plain(native.run("mermaid_to_svg", given.encode()), _CSS)
    except ParseError:
        raise ValueError("it holds a character that SVG cannot") from None
    width, height = _frame(svg)
    files: dict[str, Path] = {}

    def publish(data: bytes) -> str:
        name = f"{sha256(data).hexdigest()[:16]}.svg"
        files[address := f"/assets/diagrams/{name}"] = cache.write(folder / name, data)
        return address

    on_screen = publish(in_colours(svg, ink, paper))
    on_paper = publish(in_colours(svg, b"\x00" * 3, b"\xff" * 3))
    description = ". ".join(filter(None, map(svg.findtext, ("title", "desc"))))
    return Drawing(on_screen, on_paper, width, height, description, files)


def _frame(svg: Element) -> tuple[int, int]:
    """Gives it a size, a margin, and a ground of its own, as a feed reader's may be any colour."""
    left, top, *sides = map(float, svg.get("viewBox", "0 0 0 0").split())
    if min(sides) <= 0:
        raise ValueError("it is empty")
    if max(sides) > MAX_SIDE:
        raise ValueError(f"it would be more than {MAX_SIDE:,} pixels across")
    width, height = (math.ceil(side) + 2 * _MARGIN for side in sides)
    corner = {"x": f"{left - _MARGIN:g}", "y": f"{top - _MARGIN:g}"}
    size = {"width": str(width), "height": str(height)}
    svg.attrib |= {**size, "viewBox": " ".join((corner | size).values())}
    svg.insert(0, Element("rect", {**corner, **size, "fill": _WHITE, "stroke": "none"}))
    return width, height
