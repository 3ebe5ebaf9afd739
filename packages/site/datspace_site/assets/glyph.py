"""The 24×24 picture and the hue that a name hashes to. `static/glyph.js` is its twin."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from itertools import islice

SIZE = 24
_HALF = SIZE // 2
_WORD = 0xFFFFFFFF
_WARM_UP = 12
_MAX_TRIES = 16
_RUN = re.compile(b"\1+")

Cells = tuple[tuple[bool, ...], ...]
_MAJORITY = bytes(count >= 5 for count in range(256))


@dataclass(frozen=True)
class Glyph:
    name: str
    seed: bytes
    cells: Cells

    @property
    def hue(self) -> int:
        return int.from_bytes(self.seed[-3:]) % 360

    @property
    def colour(self) -> str:
        """As CSS: the site's accent if it has one, or else this hue."""
        return f"var(--accent,hsl({self.hue} 85% var(--lightness)))"

    @cached_property
    def path(self) -> str:
        """SVG path data, with one rectangle for each run of lit cells."""
        return "".join(["M0 0", *map(_row_path, self.cells)])


@cache
def _row_path(row: tuple[bool, ...]) -> str:
    """From the row's start to the next one's. Its steps are relative, so they repeat and compress.

    Rows are smooth and mirrored, so glyphs share most of them.
    """
    path, x = "", 0
    for run in _RUN.finditer(bytes(row)):
        path += f"m{run.start() - x} 0v1h{len(run[0])}v-1"  # A fill closes it.
        x = run.end()
    return f"{path}m{-x} 1"


@cache
def _row_of(lit: bytes) -> tuple[bool, ...]:
    return tuple(map(bool, lit))


@cache
def glyph_of(name: str) -> Glyph:
    seed = sha256(name.encode()).digest()
    draws = islice(_sfc32(*struct.unpack(">4I", seed[:16])), _WARM_UP, None)
    fill = 0.42 + 0.12 * next(draws)
    for _ in range(_MAX_TRIES):
        lit = bytes(map(fill.__gt__, islice(draws, SIZE * _HALF)))
        halves = [lit[at : at + _HALF] for at in range(0, len(lit), _HALF)]
        cells = _smooth(_smooth(tuple(half + half[::-1] for half in halves)))
        share = b"".join(cells).count(1) / SIZE**2
        if 0.3 <= share <= 0.6:
            break
        fill += 0.03 if share < 0.3 else -0.03
    return Glyph(name, seed, tuple(map(_row_of, cells)))


def _sfc32(a: int, b: int, c: int, d: int) -> Iterator[float]:
    while True:
        t = (a + b + d) & _WORD
        a, b, c, d = b ^ b >> 9, 9 * c & _WORD, ((c << 21 | c >> 11) + t) & _WORD, d + 1 & _WORD
        yield t / 2**32


def _smooth(cells: tuple[bytes, ...]) -> tuple[bytes, ...]:
    """Each cell sides with the majority of its 3×3 block."""
    # As one number with a byte for each cell, a shift adds every cell's neighbour at once.
    # An empty byte parts the rows.
    stride = SIZE + 1
    grid = int.from_bytes(b"\0".join(cells), "little")
    across = (grid << 8) + grid + (grid >> 8)
    blocks = (across << 8 * stride) + across + (across >> 8 * stride)
    lit = blocks.to_bytes(stride * (SIZE + 1), "little").translate(_MAJORITY)
    return tuple(lit[y * stride : y * stride + SIZE] for y in range(SIZE))
