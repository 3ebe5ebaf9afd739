"""The tuner's page, and the dial as other pages draw it."""

from typing import Any

from datspace_contract.content.work import HIGHEST_FREQUENCY, LOWEST_FREQUENCY, Station
from datspace_site.assets.glyph import glyph_of
from datspace_site.cv.page import person
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.masthead import home_title

_LOWEST, _HIGHEST = round(LOWEST_FREQUENCY * 10), round(HIGHEST_FREQUENCY * 10)


def write_tuner(builder: SiteBuilder) -> None:
    for path in ("/", "/io") if builder.site.home == "tuner" else ("/io",):
        builder.page(
            path,
            "tuner.html",
            title=home_title(builder.bundle),
            description=builder.site.description,
            glyph=builder.own_glyph,
            script="tuner/page.js",
            style="tuner/page.css",
            data={"stations": [signal(each) for each in live_stations(builder)], "needsTape": True},
            person=person(builder.bundle),
            ticks=range(_LOWEST, _HIGHEST + 1, 5),
            along=along,
        )


def live_stations(builder: SiteBuilder) -> list[Station]:
    return [station for station in builder.bundle.stations if station.status == "live"]


def along(tenths: float) -> str:
    """How far along the scale a frequency lies."""
    return f"{(tenths - _LOWEST) / (_HIGHEST - _LOWEST):.2%}"


def signal(station: Station) -> dict[str, Any]:
    """A station as the browser needs it. Frequencies are whole tenths, so they compare exactly."""
    return {
        "slug": station.slug,
        "title": station.title,
        "summary": station.summary,
        "tenths": round(station.frequency * 10),
        "seed": glyph_of(station.slug).seed.hex(),
    }
