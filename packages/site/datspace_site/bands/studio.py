"""The studio band: one patch on the fm band's engine, with knobs. `fm/patch.js` is the patch."""

from typing import NamedTuple

from datspace_fm.shapes import SCALES
from datspace_site.frame import Frame
from datspace_site.synths.engine import publish_engine


class Knob(NamedTuple):
    name: str
    hint: str
    start: int
    low: int = 0
    high: int = 100
    names: tuple[str, ...] = ()


KNOBS = (
    Knob("tempo", "Beats a minute", 112, low=60, high=150),
    Knob("scale", "The tuning", SCALES.index("dorian"), high=len(SCALES) - 1, names=SCALES),
    Knob("drums", "From none, to a kick, to a kick and busy hats", 55),
    Knob("fold", "How hard the bass is folded", 35),
    Knob("notes", "How many notes the melody spreads over a bar", 5, high=13),
    Knob("metal", "From a pure melody to a clanging one", 30),
    Knob("mist", "A cloud of tiny grains", 40),
    Knob("space", "Echo and reverb", 45),
)
_LANES = {"melody": "ds_fm", "bass": "ds_fold", "hat": "ds_burst", "kick": "ds_kick"}


def build(frame: Frame) -> None:
    frame.page(
        "/studio",
        "studio.html",
        band="studio",
        title=frame.site.label("studio"),
        description="One patch and eight knobs. What you turn, only you hear, until you share it.",
        script="fm/studio.js",
        style="fm/page.css",
        wasm=True,
        data={"engine": publish_engine(frame)},
        knobs=KNOBS,
        lanes=_LANES,
    )
