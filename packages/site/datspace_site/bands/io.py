"""The tuner, and everything that can be read without it: entries, lists, feed, tape and 404."""

from datspace_site.feeds.atom import write_feeds
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.entries import write_entries
from datspace_site.pages.front import write_front
from datspace_site.pages.lists import STYLE, write_index, write_lists
from datspace_site.pages.tuner import live_stations, write_tuner


def build(builder: SiteBuilder) -> None:
    if builder.site.home == "profile":
        write_front(builder)
    write_tuner(builder)
    write_index(builder)
    write_entries(builder)
    write_lists(builder)
    write_feeds(builder)
    _ = builder.labels.gettext
    builder.page(
        "/tape",
        "tape.html",
        title=_("Tape"),
        description=_("The stations you have stopped at in this tab, in the order you found them."),
        script="io/tape-page.js",
        style=STYLE,
        data={"name": builder.site.name, "needsTape": True},
    )
    stations, description = live_stations(builder), _("Nothing is broadcast at this address.")
    if stations:
        description = _("Nothing is broadcast at this address. These are on the air.")
    builder.page(
        "/404",
        "missing.html",
        title=_("No signal"),
        description=description,
        style=STYLE,
        listed=False,
        stations=stations,
    )
