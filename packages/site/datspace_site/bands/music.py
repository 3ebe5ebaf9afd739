"""A label's catalogue of twelve records, none of them pressed, whose sleeves can be played."""

from datspace_site.bands.records import NOTE_NAMES, record_of
from datspace_site.pages.builder import SiteBuilder

_RECORDS = 12


def build(builder: SiteBuilder) -> None:
    records = [record_of(f"{builder.site.catalogue}{n:03}") for n in range(1, _RECORDS + 1)]
    scores = [{"number": r.number, "key": r.key, "bpm": r.bpm, "rows": r.rows} for r in records]
    builder.page(
        "/music",
        "music.html",
        band="music",
        title="Twelve unpressed records",
        description="None of them exists yet, but every sleeve is its own score. Press one.",
        glyph=records[0].sleeve.name,
        script="music/page.js",
        style="music/page.css",
        data={"records": scores, "noteNames": NOTE_NAMES},
        records=records,
    )
