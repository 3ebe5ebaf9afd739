"""The feeds and lists in a site's built output. Its templates may have put them anywhere."""

import re
from collections.abc import Container, Iterator

from datspace_importer.reading.lists import FEED, POSTS, tag_page
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source

_FEED = re.compile(r"<(rss|feed|rdf:RDF)[\s>]|jsonfeed\.org")
_TAG = re.compile(r"/(?:tags?|categor(?:y|ies))/([^/]+?)(?:/|\.html)")
_BY_NUMBER = re.compile(r"(/(blog|posts))?(/page/?\d+|/(19|20)\d\d(/\d\d){0,2})/")
_MAIN_FEED = re.compile(
    r"(/(feeds?|blog|posts))?/(feed|rss|atom|index|all)(\.(xml|atom|rss|json))+"
)
_START = 1000


def built_lists(source: Source, old: OldSite, pages: Container[str]) -> Iterator[tuple[str, str]]:
    """Each one's address, and ours. A rule is public, so none may name a draft's tag."""
    for file, path in source.under(old.built_folder).items():
        address = f"/{path}".removeprefix(old.base).removesuffix("index.html")
        if (tag := _TAG.match(address)) and tag_page(tag[1]) not in pages:
            continue
        if tag and tag[0] == address:
            yield address, tag_page(tag[1])
        elif _BY_NUMBER.fullmatch(address):
            yield address, POSTS
        elif _MAIN_FEED.fullmatch(address) and _FEED.search(source.peek(file, _START)):
            yield address, FEED
