"""Two-colour pictures: the noise tile, favicons and Open Graph cards."""

import random
import struct
import zlib
from functools import cache
from io import BytesIO
from pathlib import Path

from PIL import Image

from datspace_site.assets.glyph import SIZE, Glyph, glyph_of
from datspace_site.assets.lettering import STRIDE, lettering, settable
from datspace_site.assets.palette import Palette

CARD_WIDTH, CARD_HEIGHT = 1200, 630
_ROW = STRIDE // 8
# Of a card, in pixels. The clearing is the height that has no static.
_CELL, _GLYPH_CELL, _MARGIN, _COLUMN, _CLEARING, _GAP = 6, 12, 64, 736, 534, 28
# A title takes the first size at which it needs no more than so many lines.
_TITLE_SIZES = ((80, 3), (64, 4), (48, 6))
_LONGEST = 400
_TILE, _BANK_WIDTH, _BANK_HEIGHT = 64, 256, (CARD_HEIGHT - _CLEARING) // _CELL
_ICON = 32


def noise_tile(palette: Palette) -> bytes:
    draw = random.Random(0)
    rows = [bytes(draw.random() < 0.19 for _ in range(_TILE)) for _ in range(_TILE)]
    pixels = b"".join(_line(row, 1).to_bytes(1 + _TILE // 8) for row in rows)
    return _png(pixels, _TILE, palette.ink, palette.paper)


def bank_tile(palette: Palette) -> bytes:
    """Static that thickens towards its foot, to repeat across the front page."""
    pixels = b"".join(_line(row, 1).to_bytes(1 + _BANK_WIDTH // 8) for row in _bank(_BANK_WIDTH))
    return _png(pixels, _BANK_WIDTH, palette.ink, palette.paper)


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


def card(name: str, palette: Palette, title: str, byline: str, fonts: Path) -> bytes:
    """A page's title and who it is by, beside the glyph of `name`, over a bank of static."""
    glyph, title, byline = glyph_of(name), settable(title[:_LONGEST]), settable(byline[:_LONGEST])
    rows = bytearray(_static())

    def put(picture: int, height: int, left: int, top: int) -> None:
        rows[top * _ROW : (top + height) * _ROW] = (picture >> 8 + left).to_bytes(height * _ROW)

    for size, most in _TITLE_SIZES:
        large = lettering(fonts, size, 600)
        if len(large.lines(title, _COLUMN)) <= most:
            break
    small = lettering(fonts, 48, 400)
    if len(small.lines(byline, _COLUMN)) > 1:
        small = lettering(fonts, 32, 400)
    lines = [(large, line) for line in large.cut(title, _COLUMN, most)]
    lines += [(small, line) for line in small.cut(byline, _COLUMN, 2)]
    top = (_CLEARING - sum(each.leading for each, _ in lines)) // 2
    for each, line in lines:
        put(each.picture(line), each.leading, _MARGIN, top + _GAP * (each is small))
        top += each.leading
    # The glyph's columns are whole bytes that no letter reaches.
    side = SIZE * _GLYPH_CELL
    left = 1 + (_MARGIN + _COLUMN + 48 if lines else (CARD_WIDTH - side) // 2) // 8
    at = (_CLEARING - side + _GAP) // 2 * _ROW + left
    pixels = b"".join(map(_glyph_rows, glyph.cells))
    for column in range(side // 8):
        rows[at + column : at + side * _ROW : _ROW] = pixels[column :: side // 8]
    return _png(rows, CARD_WIDTH, palette.of_hue(glyph.hue), palette.paper)


@cache
def _glyph_rows(cells: tuple[bool, ...]) -> bytes:
    return _line(bytes(cells), _GLYPH_CELL).to_bytes(SIZE * _GLYPH_CELL // 8) * _GLYPH_CELL


@cache
def _static() -> bytes:
    """The rows of an empty card."""
    rows = [bytes(_ROW)] * _CLEARING
    for cells in _bank(CARD_WIDTH // _CELL):
        # The filter "up" with no differences repeats a row, and is quick to compress.
        rows += [_line(cells, _CELL).to_bytes(_ROW), *[b"\2" + bytes(_ROW - 1)] * (_CELL - 1)]
    return b"".join(rows)


def _bank(width: int) -> list[bytes]:
    draw = random.Random(0)
    chances = [0.01 + 0.5 * (row / _BANK_HEIGHT) ** 2.5 for row in range(_BANK_HEIGHT)]
    return [bytes(draw.random() < chance for _ in range(width)) for chance in chances]


def _line(cells: bytes, scale: int) -> int:
    """A row of pixels as the bits of a number, `scale` of them to a cell."""
    return int(cells.replace(b"\0", b"0" * scale).replace(b"\1", b"1" * scale), 2)


def _png(rows: bytes | bytearray, width: int, ink: bytes, paper: bytes) -> bytes:
    """One bit a pixel, `ink` on `paper`. Each row starts with the byte that names its filter."""
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, len(rows) // (width // 8 + 1), 1, 3, 0, 0, 0),
        b"PLTE": paper + ink,
        b"IDAT": zlib.compress(rows, 1),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)
        for kind, data in chunks.items()
    )
