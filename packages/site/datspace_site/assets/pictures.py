"""Two-colour pictures: the noise tile, favicons and Open Graph cards."""

import random
import struct
import zlib
from collections.abc import Sequence
from functools import cache
from io import BytesIO

from PIL import Image

from datspace_site.assets.glyph import SIZE, Glyph
from datspace_site.assets.palette import Palette

CARD_WIDTH, CARD_HEIGHT = 1200, 630
_CARD_CELL = 6
_CARD_GLYPH_CELL = 3
_TILE = 64
_ICON = 32


def noise_tile(palette: Palette) -> bytes:
    draw = random.Random(0)
    rows = [bytes(draw.random() < 0.19 for _ in range(_TILE)) for _ in range(_TILE)]
    return _png([_line(row, 1) for row in rows], _TILE, 1, palette.ink, palette.paper)


def favicon(glyph: Glyph, palette: Palette) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-4 -4 32 32" '
        f'shape-rendering="crispEdges"><path fill="#{palette.paper.hex()}" d="M-4-4h32v32H-4z"/>'
        f'<path fill="#{palette.of_hue(glyph.hue).hex()}" d="{glyph.path}"/></svg>'
    )


def icon_file(glyph: Glyph, palette: Palette) -> bytes:
    """`/favicon.ico`, which browsers and feed readers ask for whatever a page says."""
    icon, margin = Image.new("RGBA", (_ICON, _ICON), (*palette.paper, 255)), (_ICON - SIZE) // 2
    lit = Image.frombytes("1", (SIZE, SIZE), b"".join(map(bytes, glyph.cells)), "raw", "1;8")
    icon.paste((*palette.of_hue(glyph.hue), 255), (margin, margin), lit)
    icon.save(file := BytesIO(), "ICO", sizes=[icon.size])
    return file.getvalue()


def card(glyph: Glyph, palette: Palette) -> bytes:
    """The glyph in its hue, in a clearing in the static."""
    lines, width = list(_clearing()), CARD_WIDTH // _CARD_CELL
    side = SIZE * _CARD_GLYPH_CELL
    top, right = (len(lines) - side) // 2, (width - side) // 2 * _CARD_CELL
    for y, row in enumerate(glyph.cells):
        line = _line(bytes(row), _CARD_GLYPH_CELL * _CARD_CELL) << right
        for at in range(top + y * _CARD_GLYPH_CELL, top + (y + 1) * _CARD_GLYPH_CELL):
            lines[at] |= line
    return _png(lines, CARD_WIDTH, _CARD_CELL, palette.of_hue(glyph.hue), palette.paper)


@cache
def _clearing() -> list[int]:
    """Empty where the glyph stands."""
    draw, width = random.Random(0), CARD_WIDTH // _CARD_CELL
    chances = [max(0, abs(2 * x / width - 1) - 0.42) ** 2 * 1.3 for x in range(width)]
    rows = (bytes(draw.random() < p for p in chances) for _ in range(CARD_HEIGHT // _CARD_CELL))
    return [_line(row, _CARD_CELL) for row in rows]


def _line(cells: bytes, scale: int) -> int:
    """A row of pixels as the bits of a number, `scale` of them to a cell."""
    return int(cells.replace(b"\0", b"0" * scale).replace(b"\1", b"1" * scale), 2)


def _png(lines: Sequence[int], width: int, repeats: int, ink: bytes, paper: bytes) -> bytes:
    """One bit a pixel, `ink` on `paper`. The width must be a multiple of 8."""
    # The filter "up" with no differences repeats a line, and is quick to compress.
    repeated = (b"\2" + bytes(width // 8)) * (repeats - 1)
    pixels = b"".join(b"\0" + line.to_bytes(width // 8) + repeated for line in lines)
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, len(lines) * repeats, 1, 3, 0, 0, 0),
        b"PLTE": paper + ink,
        b"IDAT": packer.compress(pixels) + packer.flush(),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
        for kind, data in chunks.items()
    )
