"""The addresses of the feeds, numbered pages and archives that Jekyll's plugins made."""

from typing import Any

from datspace_importer.reading import values
from datspace_importer.reading.lists import FEED, POSTS, page_numbers, tag_page
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import rooted
from datspace_importer.sources.jekyll.permalinks import expand, slug_of

_ARCHIVES = {
    **{"year": "/:year/", "month": "/:year/:month/", "day": "/:year/:month/:day/"},
    **{"tag": "/tag/:name/", "category": "/category/:name/"},
}


def add_lists(site: OldSite) -> None:
    config, lists = site.params, site.lists
    posts = [d for d in site.documents if "_posts/" in d.file and d.is_public]
    lists[rooted(values.text(config, "feed.path") or "feed.xml")] = FEED
    for category in values.words(config, "feed.categories"):
        lists[f"/feed/{category}.xml"] = FEED
    pattern = values.text(config, "paginate_path") or "/page:num"
    pagers = [(pattern, values.number(config, "paginate"))]
    for document in site.documents:
        if values.flag(document.front, "pagination.enabled"):
            own = values.table(document.front, "pagination")
            shared = values.table(config, "pagination")
            ending = values.text(own, "permalink") or values.text(shared, "permalink")
            size = values.number(own, "per_page") or values.number(shared, "per_page") or 10
            pagers.append((document.address + (ending or "/page/:num/"), size))
    for pattern, size in pagers:
        for number in page_numbers(len(posts), size):
            lists[rooted(f"{pattern.replace(':num', str(number))}/")] = POSTS
    for post in posts:
        _add_archives(site, post)


def _add_archives(site: OldSite, post: Document) -> None:
    archives = values.get(site.params, "jekyll-archives")
    archives = values.get(archives, "posts") or archives
    enabled = values.words(archives, "enabled")
    plurals = {"tag": "tags", "category": "categories"}
    for kind, default in _ARCHIVES.items():
        plural = plurals.get(kind, kind)
        if plural not in enabled and enabled not in (["all"], ["true"]):
            continue
        pattern = values.text(archives, f"permalinks.{kind}", f"permalinks.{plural}") or default
        for term in terms_in(post.front, kind, plural) if kind in plurals else [""]:
            tokens = {"name": slug_of(term), "type": kind}
            address = expand(pattern, tokens, post.moment)
            site.lists[address] = tag_page(term) if term else POSTS


def terms_in(front: dict[str, Any], singular: str, plural: str) -> list[str]:
    """A page's tags or categories. Under the plural, text is a list that spaces divide."""
    one = values.words(values.items(front, singular))
    return one + values.words(front, plural, separator=None)
