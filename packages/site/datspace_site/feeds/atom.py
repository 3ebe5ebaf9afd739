"""The Atom feeds (RFC 4287) of the site and of each section: the newest dated entries, whole."""

import re
from itertools import islice
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, SubElement, tostring

from selectolax.lexbor import LexborHTMLParser

from datspace_contract.content.dates import start_of
from datspace_contract.content.page import PAGE
from datspace_contract.content.site import Site
from datspace_contract.hosting.feed import BLANK_ORIGIN, FEED_PATH, unfilled_path
from datspace_site.feeds.ids import FeedIds, moment_of
from datspace_site.feeds.published import ATOM, published_from
from datspace_site.loading.content import Content
from datspace_site.loading.items import Item
from datspace_site.markdown.maths.mathml import as_tex
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.entries import shows_cover
from datspace_site.pages.lists import newest_first

FEED_SIZE = 30
_ADDRESSES = ("href", "src", "poster", "cite")
# XML 1.0 has no way to write these, not even as references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CANDIDATE = re.compile(r"(^\s*|,\s+|(?<=\d[wx]),)(\S+?)(?=,?(\s|$))")


def feed_paths(site: Site) -> list[str]:
    return [FEED_PATH, *(f"/{folder}{FEED_PATH}" for folder in site.sections)]


def feeds_of(content: Content) -> dict[str, list[Item]]:
    """Each feed's entries, by its path. The site's has those of the sections too."""
    # A page such as /about is not news, even with a date.
    news = newest_first(
        item
        for item in content.listed
        if item.entry.date and item.entry.has_page and item.entry.kind != PAGE.name
    )
    feeds = {}
    for path in feed_paths(content.bundle.site):
        within = (item for item in news if item.entry.path.startswith(_list_of(path)))
        feeds[path] = list(islice(within, FEED_SIZE))
    return feeds


def write_feeds(builder: SiteBuilder) -> None:
    ids, site = FeedIds(builder.content, published_from(builder.root)), builder.site
    titles = {
        f"/{kind.folder}{FEED_PATH}": builder.labels.gettext(kind.title)
        for kind in builder.network.kinds.values()
    }
    for path, items in feeds_of(builder.content).items():
        title = site.name if path == FEED_PATH else f"{titles[path]} · {site.name}"
        text = _NOT_XML.sub("", tostring(_feed(builder, path, title, items, ids), "unicode"))
        name = path if builder.origin else unfilled_path(path)
        builder.write(name, f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n')


def _list_of(feed: str) -> str:
    return f"{feed.removesuffix(FEED_PATH)}/"


def _feed(builder: SiteBuilder, path: str, title: str, items: list[Item], ids: FeedIds) -> Element:
    site, origin = builder.site, builder.origin or BLANK_ORIGIN
    changed = max(map(_changed, items), key=start_of, default="1970")
    feed = Element("feed", {"xmlns": ATOM, "xml:lang": site.language})
    _add(feed, id=ids.of_feed(path), title=title, subtitle=site.description)
    _add(feed, updated=moment_of(changed), icon=f"{origin}/favicon.ico")
    _add(SubElement(feed, "author"), name=builder.bundle.profile.basics.name)
    SubElement(feed, "link", rel="self", type="application/atom+xml", href=origin + path)
    SubElement(feed, "link", rel="alternate", type="text/html", href=origin + _list_of(path))
    feed.extend([_entry(builder, item, ids.of(item), origin + item.entry.path) for item in items])
    return feed


def _entry(builder: SiteBuilder, item: Item, id: str, url: str) -> Element:
    entry, element = item.entry, Element("entry")
    _add(element, id=id, title=entry.title)
    _add(element, published=moment_of(entry.date), updated=moment_of(_changed(item)))
    _add(element, summary=entry.summary)
    SubElement(element, "link", rel="alternate", type="text/html", href=url)
    if item.canonical:
        SubElement(element, "link", rel="canonical", href=item.canonical)
    for tag in entry.tags:
        SubElement(element, "category", term=tag)
    html = builder.templates.render(
        "feed_entry.html", {"item": item, "shows_cover": shows_cover(item)}
    )
    SubElement(element, "content", type="html").text = _with_whole_addresses(as_tex(html), url)
    return element


def _add(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        if text:
            SubElement(parent, name).text = text


def _changed(item: Item) -> str:
    return max(filter(None, (item.entry.date, item.updated)), key=start_of)


def _with_whole_addresses(html: str, page: str) -> str:
    def whole(address: str) -> str:
        try:
            return urljoin(page, address)
        except ValueError:  # The link checker reports it, with its file.
            return address

    tree = LexborHTMLParser(f"<body>{html}")
    for for_print in tree.css(".diagram img[hidden]"):
        for_print.decompose()
    for name in _ADDRESSES:
        for node in tree.css(f"[{name}]"):
            node.attrs[name] = whole(node.attrs[name] or "")
    for node in tree.css("[srcset]"):
        candidates = node.attrs["srcset"] or ""
        node.attrs["srcset"] = _CANDIDATE.sub(lambda found: found[1] + whole(found[2]), candidates)
    body = tree.body.html if tree.body else None
    return (body or "").removeprefix("<body>").removesuffix("</body>").strip()
