"""The empty pages that the ai Worker fills: the console, and forms for visitors."""

from datspace_contract.hosting.blank_pages import CONSOLE_FRAME, SITE_FRAME, slot
from datspace_site.pages.builder import SiteBuilder


def write_blank_pages(builder: SiteBuilder) -> None:
    for path, folder in {SITE_FRAME: "served", CONSOLE_FRAME: "console"}.items():
        builder.page(
            path,
            f"{folder}.html",
            title=slot("title"),
            description=builder.site.description,
            glyph=builder.own_glyph,
            script=f"{folder}/page.js",
            style=f"{folder}/page.css",
            listed=False,
            slot=slot,
        )
