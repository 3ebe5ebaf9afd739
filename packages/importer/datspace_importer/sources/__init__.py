"""One module for each generator. Each has `recognises(source)` and `read(source)`."""

from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source
from datspace_importer.sources import astro, hugo, jekyll, markdown, pelican


def read_site(source: Source) -> OldSite:
    for generator in (astro, pelican, hugo, jekyll):
        if generator.recognises(source):
            site: OldSite = generator.read(source)
            return site
    return markdown.read(source)
