"""A module or a folder for each generator, and how to tell which of them made a site."""

from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source
from datspace_importer.sources import astro, markdown, nextjs, pelican
from datspace_importer.sources.hugo import reader as hugo
from datspace_importer.sources.jekyll import reader as jekyll


def read_site(source: Source) -> OldSite:
    if config := source.first(*astro.CONFIGS):
        return astro.Reader(source, config).read()
    if nextjs.recognises(source):
        return nextjs.Reader(source).read()
    if source.first("pelicanconf.py"):
        return pelican.Reader(source).read()
    if hugo.recognises(source):
        return hugo.read(source)
    if source.first(*jekyll.CONFIGS) or source.under("_posts"):
        return jekyll.Reader(source).read()
    return markdown.read(source)
