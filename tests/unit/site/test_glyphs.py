"""The glyph and the record that a name gives."""

import pytest

from datspace_site.assets.glyph import glyph_of
from datspace_site.bands.records import record_of


@pytest.mark.parametrize(
    ("name", "lit", "hue"),
    [
        ("datspace", 184, 88),
        ("harbour", 182, 11),
        ("night-ferry", 222, 165),
        ("orchard", 202, 7),
        ("bellows", 222, 61),
    ],
)
def test_known_glyphs(name, lit, hue):
    glyph = glyph_of(name)
    assert (sum(map(sum, glyph.cells)), glyph.hue) == (lit, hue)


def test_known_record():
    record = record_of("DSM001")
    assert (sum(map(sum, record.sleeve.cells)), record.key, record.bpm) == (186, "F lydian", 100)
    # The top row is one run of two cells from column 11: degree 4 of the second octave.
    assert record.sleeve.cells[0] == tuple(x in (11, 12) for x in range(24))
    assert record.rows[0] == [(53 + 12 + 7, 0.7)]
