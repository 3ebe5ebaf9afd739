"""A glyph's SVG path, as Chromium fills it."""

import pytest

from datspace_site.assets.glyph import glyph_of

pytestmark = pytest.mark.slow
FILLED = """paths => paths.map((path) => {
    const drawn = new OffscreenCanvas(24, 24).getContext("2d");
    drawn.fill(new Path2D(path));
    return [...drawn.getImageData(0, 0, 24, 24).data.filter((_, at) => at % 4 === 3)];
})"""


def test_a_path_fills_its_cells_and_no_other(visit):
    glyphs = [glyph_of(f"name-{number}") for number in range(20)]
    filled = visit("about:blank").evaluate(FILLED, [glyph.path for glyph in glyphs])
    assert filled == [[255 * cell for row in glyph.cells for cell in row] for glyph in glyphs]
