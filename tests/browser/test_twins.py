"""What exists in both Python and JavaScript gives the same answers."""

from datetime import UTC, datetime, timedelta

import pytest

from datspace_contract.content.bundle import Clock
from datspace_contract.verifier.canonical import canonical
from datspace_site.assets.glyph import glyph_of
from datspace_site.bands.clock import bar_at

GENESIS = datetime(1973, 1, 1, tzinfo=UTC)


def test_glyphs_agree(modules):
    glyphs = [glyph_of(name) for name in ["datspace", *map(str, range(300))]]
    drawn = modules.evaluate(
        """async (seeds) => {
            const { glyphOf, hueOf } = await import("/glyph.js");
            return seeds.map((seed) => [glyphOf(seed).join(""), hueOf(seed)]);
        }""",
        [glyph.seed.hex() for glyph in glyphs],
    )
    assert drawn == [["".join("01"[c] for row in g.cells for c in row), g.hue] for g in glyphs]


@pytest.mark.parametrize(("bpm", "beats", "bar_after_a_day"), [(120, 4, 43_200), (97.5, 7, 20_057)])
def test_clocks_agree(modules, bpm, beats, bar_after_a_day):
    clock = Clock(genesis="1973-01-01T00:00:00Z", bpm=bpm, beatsPerBar=beats)
    offsets = [86_400_000, -1, 0, 1999, 2000, *range(1, 2 * 10**12, 10**10 + 7)]
    moments = [GENESIS + timedelta(milliseconds=offset) for offset in offsets]
    counted = modules.evaluate(
        """async ([times, clock]) => {
            const { barAt } = await import("/clock.js");
            return times.map((time) => barAt(time, clock));
        }""",
        [[round(moment.timestamp() * 1000) for moment in moments], clock.plain()],
    )
    assert counted == [bar_at(moment, clock) for moment in moments]
    assert counted[:3] == [bar_after_a_day, -1, 0]


def test_canonical_json_agrees(modules):
    value = {"b": [1.0, 1e21, 1e-7, None, {"z": 1, "y": 2}], "10": "\n\x7f€", "9": True}
    value |= {"\U0001f600": 1, "\ufb33": 2, "A": "\u2028"}
    script = 'async (value) => (await import("/verifier/chain.js")).canonical(value)'
    assert modules.evaluate(script, value) == canonical(value)
