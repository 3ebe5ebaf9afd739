"""The empty pages that the ai Worker fills: the console, and forms for visitors."""

from datspace_contract.hosting.blank_pages import CONSOLE_FRAME, SITE_FRAME, labels_comment, slot
from datspace_site.labels.language import ENGLISH
from datspace_site.output import bytes_of
from datspace_site.pages.builder import SiteBuilder, file_of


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
            # The owner's console stays in English.
            data={"labels": None} if path == CONSOLE_FRAME else None,
            slot=slot,
        )
    if builder.labels is not ENGLISH:
        file, comment = file_of(SITE_FRAME), labels_comment(builder.labels.plain())
        builder.write(file, bytes_of(builder.files[file]) + comment.encode())
