"""Writes the static pages."""

from collections.abc import Callable
from pathlib import Path

from datspace_contract.content.site import Band
from datspace_contract.registry.definition import Misdefined
from datspace_site.addresses.files import publish_files
from datspace_site.addresses.moved import write_redirects
from datspace_site.addresses.served import Served, make_way_for_routes
from datspace_site.bands import ai, dev, fm, io, music, studio
from datspace_site.cv.fonts import Install
from datspace_site.cv.page import write_cv
from datspace_site.cv.publishing import PublicPdf
from datspace_site.loading.content import Content
from datspace_site.loading.extensions import within
from datspace_site.loading.reading import ContentError, Reader
from datspace_site.pages.blank import write_blank_pages
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.connect import write_connect_page
from datspace_site.pages.hosting import write_hosting
from datspace_site.pages.links import broken_links
from datspace_site.pages.lists import warn_of_namesakes

_BUILDERS: dict[Band, Callable[[SiteBuilder], None]] = {
    "io": io.build,
    "ai": ai.build,
    "dev": dev.build,
    "fm": fm.build,
    "music": music.build,
    "studio": studio.build,
}


def render_pages(
    content: Content,
    root: Path,
    last: SiteBuilder | None = None,
    address: str = "",
    install: Install | None = None,
) -> tuple[SiteBuilder, list[str]]:
    """The site, and the warnings. `root` holds `content/`, `node_modules/` and any `theme/`.

    `install` fetches a font that the CV needs.
    Raises ContentError for a broken link or theme, or an example that breaks its schema.
    """
    try:
        builder = SiteBuilder(content, root, last, address)
    except Misdefined as fault:
        raise ContentError([within(root, str(fault))]) from None
    pdf = PublicPdf(builder, install)
    with pdf.being_set():
        for band in builder.site.bands:
            _BUILDERS[band](builder)
    write_cv(builder)
    write_connect_page(builder)
    write_blank_pages(builder)
    write_hosting(builder)
    make_way_for_routes(builder)
    reader, served = Reader(root), Served(builder)
    warn_of_namesakes(builder, reader)
    publish_files(builder, served, reader)
    pdf.publish(served, reader)
    redirects = builder.redirects = write_redirects(builder, served, reader)
    if problems := [*reader.problems, *dict.fromkeys(broken_links(builder, served, redirects))]:
        raise ContentError(problems, reader.warnings)
    names = [name for kind in builder.network.kinds.values() for name in (kind.name, kind.title)]
    return builder, reader.warnings + builder.labels.warnings(root, names)
